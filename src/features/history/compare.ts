import { toast } from '../../ui/overlays/toast.tsx';
import { openOverlay } from '../editor/overlays.tsx';
import { loadRun } from '../runs/actions.ts';
import { t } from '../runs/debugger-messages.ts';

export async function compareRuns(earlierId: string, laterId: string): Promise<void> {
  const [left, right] = await Promise.all([loadRun(earlierId), loadRun(laterId)]);
  if (!left || !right) return void toast(t('gone'), { tone: 'warning' });
  await openOverlay(async () => (await import('./compare-dialog.tsx')).CompareDialog, { left, right });
}
