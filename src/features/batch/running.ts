import { create } from 'zustand';
import { attempt } from '../editor/report.ts';

// In the tab's own storage, so that a reload goes on with them but a visit next week spends nothing unasked.
const key = 'tabloom.runningBatches';

function inSession<T>(access: (storage: Storage) => T): T | undefined {
  try {
    return access(sessionStorage);
  } catch {
    return undefined;
  }
}

/** The ids of the batches that this tab is running. */
export const useRunningBatches = create<readonly string[]>(() => []);
useRunningBatches.subscribe((ids) => inSession((storage) => storage.setItem(key, ids.join(' '))));

/** Goes on with the batches that a reload cut off. */
export function resumeBatches(): void {
  const cutOff = inSession((storage) => storage.getItem(key)?.split(' ').filter(Boolean)) ?? [];
  for (const id of cutOff) attempt(async () => (await import('./run-batch.ts')).resumeBatch(id));
}
