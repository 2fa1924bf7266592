import { createContext } from 'react';
import type { FileValue } from '../../core/files/file.ts';

/** Where the components of this folder keep and find a file's bytes. */
export interface Access {
  /** Rejects with the reason if the file is refused. */
  add: (file: File) => Promise<FileValue>;
  /** Undefined if the bytes are gone. */
  read: (file: FileValue) => Promise<Blob | undefined>;
  /** Keeps the bytes from being deleted, until the function that it gives is called. */
  hold?: (file: Pick<FileValue, 'id'>) => () => void;
  /** One page of a PDF as a JPEG picture. Rejects if there is no such page. Without it, a PDF has no preview. */
  drawPage?: (pdf: File, page: number, signal: AbortSignal) => Promise<Blob>;
}

export const FileAccess = createContext<Access>({
  add: () => Promise.reject(new Error('FileAccess is not provided.')),
  read: async () => undefined,
});
