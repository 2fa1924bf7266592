import { createStore } from 'zustand/vanilla';
import type { Failure } from '../../core/failure.ts';

interface SaveState {
  /** Closing the tab now would lose work. */
  unsaved: boolean;
  /** Why saving failed, until it works again. */
  failure: Failure | undefined;
}

export const saveStateStore = createStore<SaveState>(() => ({ unsaved: false, failure: undefined }));
