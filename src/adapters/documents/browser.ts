import { createReader } from './reader.ts';

export const reader = createReader(
  () => {
    const worker = new Worker(new URL('./browser-worker.ts', import.meta.url), { type: 'module' });
    return {
      ask: (job) =>
        new Promise((resolve, reject) => {
          worker.onmessage = ({ data }) => 'outcome' in data && resolve(data.outcome);
          worker.onerror = reject;
          worker.postMessage({ job });
        }),
      end: () => worker.terminate(),
    };
  },
  () => document.baseURI,
);
