import { createStore } from 'zustand/vanilla';
import { tryStorage } from '../../storage/preferences.ts';
import { attempt } from '../notices.ts';

// In the tab's own storage, so that a reload goes on with them but a visit next week spends nothing unasked.
const key = 'tabloom.runningBatches';

/** The ids of the batches that this tab is running. */
export const runningBatchesStore = createStore<readonly string[]>(() => []);
runningBatchesStore.subscribe((ids) => tryStorage(() => sessionStorage.setItem(key, ids.join(' '))));

/** Goes on with the batches that a reload cut off. */
export function resumeBatches(): void {
  const cutOff = tryStorage(() => sessionStorage.getItem(key)?.split(' ').filter(Boolean)) ?? [];
  for (const id of cutOff) attempt(async () => (await import('./resume.ts')).resumeBatch(id));
}
