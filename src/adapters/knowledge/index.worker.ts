import { FlowError, toFailure, type Failure } from '../../core/failure.ts';
import { toChunks, type Chunk } from '../documents/chunks.ts';
import { scannedPages } from '../documents/document.ts';
import { errors } from '../documents/errors.ts';
import { readDocument } from '../documents/read-document.ts';
import type { Encoding } from '../encodings.ts';
import { indexFile, type IndexedFile } from './indexed-file.ts';

/** A file from disk, or one that came already cut into chunks in a flow file. */
export type IndexSource = File | { name: string; chunks: Chunk[] };
export type IndexJob = { source: IndexSource; encoding: Encoding; base: string };
/** Reading counts pages, and only for a PDF. Indexing counts chunks. */
export type IndexProgress = { stage: 'reading' | 'indexing'; done: number; total: number };
export type IndexResult = { file: IndexedFile };
export type IndexReport = { progress?: IndexProgress; result?: IndexResult; failure?: Failure };

function report(message: IndexReport): void {
  self.postMessage(message);
}

async function index({ source, encoding, base }: IndexJob): Promise<IndexResult> {
  const onPage = (done: number, total: number): void => report({ progress: { stage: 'reading', done, total } });
  const reading = source instanceof File ? await readDocument(source, { encoding, base, onPage }) : undefined;
  const chunks = reading ? toChunks(reading) : 'chunks' in source ? source.chunks : [];
  if (reading && chunks.length === 0)
    throw new FlowError((scannedPages(reading).length > 0 ? errors.scanned : errors.empty)({ file: source.name }));
  const onChunk = (done: number): void => report({ progress: { stage: 'indexing', done, total: chunks.length } });
  return { file: { ...indexFile(source.name, chunks, onChunk), unread: reading?.unread } };
}

self.addEventListener('message', ({ data }: MessageEvent<IndexJob>) => {
  index(data).then(
    (result) => report({ result }),
    (error: unknown) => report({ failure: toFailure(error) }),
  );
});
