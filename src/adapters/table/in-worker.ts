import { FlowError, type Failure } from '../../core/failure.ts';
import { errors } from './errors.ts';
import type { TableJobs } from './table.worker.ts';

/** Reads or writes a table off the main thread, since a large one takes seconds. */
export async function inTableWorker<Job extends keyof TableJobs>(
  job: Job,
  ...given: Parameters<TableJobs[Job]>
): Promise<Awaited<ReturnType<TableJobs[Job]>>> {
  type Result = Awaited<ReturnType<TableJobs[Job]>>;
  const worker = new Worker(new URL('./table.worker.ts', import.meta.url), { type: 'module' });
  try {
    return await new Promise<Result>((resolve, reject) => {
      worker.addEventListener('error', () => reject(new FlowError(errors.worker())));
      worker.addEventListener('message', ({ data }: MessageEvent<{ result: Result; failure?: Failure }>) =>
        data.failure ? reject(new FlowError(data.failure)) : resolve(data.result),
      );
      worker.postMessage({ job, given });
    });
  } finally {
    worker.terminate();
  }
}
