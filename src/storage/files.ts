import type { FileStore } from '../core/files/file.ts';
import { holdFile, holdLoosely } from './file-holds.ts';
import { putNext, Table } from './table.ts';
import { write } from './transaction.ts';

/** A file's content, under its hash. Its name and type are in the values that refer to it. */
export interface ContentRecord {
  id: string;
  /** Not a Blob, which Safari cannot store in a private window. */
  bytes: Uint8Array<ArrayBuffer>;
  storedAt: number;
}

export const contents = new Table<ContentRecord>('files');

async function get(id: string): Promise<Blob | undefined> {
  const record = await contents.get(id);
  return record && new Blob([record.bytes]);
}

async function put(id: string, content: Blob): Promise<void> {
  const { granted, release } = holdFile(id);
  try {
    const [buffer] = await Promise.all([content.arrayBuffer(), granted]);
    await write([contents.name], async (transaction) => {
      const store = transaction(contents);
      // Without locks, it is the date that keeps other tabs from sweeping the file away.
      if (globalThis.navigator?.locks && (await store.has(id))) return;
      await putNext(store, { id, bytes: new Uint8Array(buffer), storedAt: Date.now() });
    });
  } finally {
    release();
  }
}

/** For a caller that takes a hold of its own as soon as a file is stored. */
export const unheldFiles: FileStore = { get, put };

/** A file that is put here stays at least until the tab's work is done. */
export const pageFiles: FileStore = { get, put: (id, content) => (holdLoosely(id), put(id, content)) };
