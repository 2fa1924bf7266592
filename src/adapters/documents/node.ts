import { Worker } from 'node:worker_threads';
import script from './node-worker.ts?thread-files';
import { createReader } from './reader.ts';

export const reader = createReader(
  () => {
    // The parent's flags, such as --input-type, would change how the script is read.
    const worker = new Worker(script, { eval: typeof script === 'string', execArgv: [], workerData: import.meta.url });
    let fail: (reason: unknown) => void = () => {};
    worker.on('error', (error) => fail(error)).on('exit', (code) => fail(code));
    return {
      ask: (job) =>
        new Promise((resolve, reject) => {
          fail = reject;
          worker.once('message', resolve).postMessage(job);
          // While a job is under way, its time limit keeps the process alive.
          worker.unref();
        }),
      end: () => void worker.terminate(),
    };
  },
  // The build puts every chunk of the library and the command in one folder, beside the page's.
  () => new URL(/* @vite-ignore */ '../page/', import.meta.url).href,
);
