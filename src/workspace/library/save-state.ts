import { createStore } from 'zustand/vanilla';
import type { Failure } from '../../core/failure.ts';
import { isAnythingRunning } from '../runs/store.ts';

interface SaveState {
  /** Closing the tab now would lose work. */
  unsaved: boolean;
  /** Why saving failed, until it works again. */
  failure: Failure | undefined;
}

export const saveStateStore = createStore<SaveState>(() => ({ unsaved: false, failure: undefined }));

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
