import type { KnowledgeChunk } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import { errors } from './errors.ts';
import type { IndexedFile } from './indexed-file.ts';
import type { Query } from './search.ts';

/** A worker has a copy of one list of files, and ends once the page has let go of that list. */
const workers = new WeakMap<IndexedFile[], Worker>();
const unused = new FinalizationRegistry((worker: Worker) => worker.terminate());

function startWorker(files: IndexedFile[]): Worker {
  const worker = new Worker(new URL('./search.worker.ts', import.meta.url), { type: 'module' });
  worker.postMessage(files);
  workers.set(files, worker);
  unused.register(files, worker);
  return worker;
}

/** `search`, off the main thread. Pass the same list while the files are the same, so that they are copied only once. */
export async function searchInWorker(files: IndexedFile[], query: Query): Promise<KnowledgeChunk[]> {
  const worker = workers.get(files) ?? startWorker(files);
  const { port1, port2 } = new MessageChannel();
  const listening = new AbortController();
  try {
    return await new Promise((resolve, reject) => {
      const fail = (): void => {
        workers.delete(files);
        reject(new FlowError(errors.searchWorker()));
      };
      worker.addEventListener('error', fail, { signal: listening.signal });
      port1.onmessage = ({ data }: MessageEvent<KnowledgeChunk[]>) => resolve(data);
      worker.postMessage(query, [port2]);
    });
  } finally {
    listening.abort();
    port1.close();
  }
}
