import { createContext } from 'react';
import type { FileValue } from '../../core/files/file.ts';

/** Where the components of this folder keep and find a file's bytes. */
export interface Access {
  /** Rejects with the reason if the file is refused. */
  add: (file: File) => Promise<FileValue>;
  /** Undefined if the bytes are gone. */
  read: (file: FileValue) => Promise<Blob | undefined>;
}

export const FileAccess = createContext<Access>({
  add: () => Promise.reject(new Error('FileAccess is not provided.')),
  read: async () => undefined,
});
