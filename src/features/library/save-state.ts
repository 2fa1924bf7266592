import { create } from 'zustand';
import type { Failure } from '../../core/failure.ts';

interface SaveState {
  /** Closing the tab now would lose work. */
  unsaved: boolean;
  /** Why saving failed, until it works again. */
  failure: Failure | undefined;
}

export const useSaveState = create<SaveState>(() => ({ unsaved: false, failure: undefined }));
