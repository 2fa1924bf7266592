import { FlowError } from '../../core/failure.ts';
import { limits } from '../../core/limits.ts';
import { errors as readErrors } from '../documents/errors.ts';
import type { Encoding } from '../encodings.ts';
import { errors } from './errors.ts';
import type { IndexJob, IndexProgress, IndexReport, IndexResult, IndexSource } from './index.worker.ts';

export type IndexOptions = {
  encoding?: Encoding;
  signal?: AbortSignal;
  onProgress?: (progress: IndexProgress) => void;
};

/** Reads and indexes one file off the main thread. Cancelling ends the worker, so it is immediate at any stage. */
export async function indexInWorker(source: IndexSource, options: IndexOptions = {}): Promise<IndexResult> {
  const { encoding = 'utf-8', signal, onProgress } = options;
  signal?.throwIfAborted();
  const worker = new Worker(new URL('./index.worker.ts', import.meta.url), { type: 'module' });
  const listening = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    return await new Promise((resolve, reject) => {
      signal?.addEventListener('abort', () => reject(signal.reason), { signal: listening.signal });
      const tooSlow = readErrors.tooSlow({ file: source.name, minutes: limits.readingMs / 60_000 });
      timer = setTimeout(() => reject(new FlowError(tooSlow)), limits.readingMs);
      worker.addEventListener('error', () => reject(new FlowError(errors.worker({ file: source.name }))));
      worker.addEventListener('message', ({ data }: MessageEvent<IndexReport>) => {
        if (data.progress?.stage === 'indexing') clearTimeout(timer);
        if (data.progress) onProgress?.(data.progress);
        if (data.result) resolve(data.result);
        if (data.failure) reject(new FlowError(data.failure));
      });
      worker.postMessage({ source, encoding, base: document.baseURI } satisfies IndexJob);
    });
  } finally {
    clearTimeout(timer);
    listening.abort();
    worker.terminate();
  }
}
