import { waitingRuns } from '../../storage/waiting.ts';
import { attempt } from '../../workspace/notices.ts';
import { openOverlay } from '../editor/index.ts';

/** Opens the form of a waiting run or row in a dialog. */
export function openWaiting(id: string): void {
  void openOverlay(async () => (await import('./waiting-dialog.tsx')).WaitingDialog, { id });
}

/** A turn has its form in the chat. */
export function showWaiting(id: string): void {
  attempt(async () => {
    const [record, { turnOf }] = await Promise.all([waitingRuns.get(id), import('../../workspace/chat/transcript.ts')]);
    if (record && !(await turnOf(record))) openWaiting(id);
  });
}
