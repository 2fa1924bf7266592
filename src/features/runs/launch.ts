import { showDrawer } from '../editor/view.ts';
import { startRun } from './start.ts';

export async function launch(_askForInputs: boolean): Promise<void> {
  await startRun({ onStart: () => showDrawer('trace') });
}
