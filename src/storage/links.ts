import { Table } from './table.ts';

/** How a flow and its files stood when they last agreed. Whichever side differs from this has changed. */
export interface Link {
  /** The flow's. */
  id: string;
  /** The id of the folder. */
  folder: string;
  /** By path. Empty if the flow has no files yet, or no more. */
  files: Record<string, { stamp: string; digest: string }>;
  /** What `markOf` gave for the flow's record. Empty if the flow has yet to be written. */
  mark: string;
  versions: number[];
  /** Digests of what looks like a secret and may be written, as the user has said. */
  kept?: string[];
}

export const links = new Table<Link>('links');

/** The folders that the user has picked in this browser. */
export const pickedFolders = new Table<{ id: string; handle: FileSystemDirectoryHandle }>('folders');
