import { createStore } from 'zustand/vanilla';
import type { Failure } from '../../core/failure.ts';
import { createPreference } from '../../storage/preferences.ts';
import type { FolderSync, Issue } from './sync.ts';

interface FolderState {
  name: string;
  by: 'command' | 'browser';
  /** Unset while the folder is out of reach. */
  sync?: FolderSync;
  /** Why nothing is read or written now. */
  outage?: Failure;
  /** Asks the browser for access again, which it allows only on a click. */
  unlock?: () => Promise<void>;
  issues: Issue[];
}

/** Undefined while no folder is linked. */
export const folderStore = createStore<FolderState | undefined>(() => undefined);

/** The folder that was linked last. `picked` is its id, unless the command served it. */
export const lastFolder = createPreference<{ name?: string; picked?: string }>('folder', {});
