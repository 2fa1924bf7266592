import { isAnythingRunning } from '../runs/store.ts';
import { saveStateStore } from './save-state.ts';

let underWay = 0;

/** Does work that a reload would cut off, so that the browser asks first. */
export async function uninterrupted<T>(work: () => Promise<T>): Promise<T> {
  underWay++;
  try {
    return await work();
  } finally {
    underWay--;
  }
}

/** Whether leaving the page now would lose an edit, or cut off a run, a batch, an import or a restore. */
export function wouldLoseWork(): boolean {
  return saveStateStore.getState().unsaved || isAnythingRunning() || underWay > 0;
}
