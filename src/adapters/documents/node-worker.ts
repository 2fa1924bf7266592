import { createRequire } from 'node:module';
import { parentPort, workerData } from 'node:worker_threads';
import { FlowError } from '../../core/failure.ts';
import { errors } from './errors.ts';
import { doJob, type Job } from './jobs.ts';
import type { CreateCanvas } from './pdf/images.ts';

/** From source this script has no place on disk, so the optional package is looked for from the module that started it. */
function loadCanvas(file: string): CreateCanvas {
  try {
    const { createCanvas, DOMMatrix, Path2D } = createRequire(workerData)('@napi-rs/canvas');
    Object.assign(globalThis, { DOMMatrix, Path2D });
    return createCanvas;
  } catch {
    throw new FlowError(errors.noCanvas({ file }));
  }
}

parentPort?.on('message', (job: Job) => {
  void doJob(job, () => loadCanvas(job.name)).then((outcome) => parentPort?.postMessage(outcome));
});
