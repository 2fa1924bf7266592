import { toast } from '../../ui/overlays/toast.tsx';
import { loadRun } from '../../workspace/runs/history.ts';
import { openOverlay } from '../editor/index.ts';
import { t } from './messages.ts';

export async function compareRuns(earlierId: string, laterId: string): Promise<void> {
  const [left, right] = await Promise.all([loadRun(earlierId), loadRun(laterId)]);
  if (!left || !right) return void toast(t('gone'), { tone: 'warning' });
  await openOverlay(async () => (await import('./compare-dialog.tsx')).CompareDialog, { left, right });
}
