import { doJob, type Job } from './jobs.ts';

// Messages are wrapped, because pdf.js posts its own when it finds itself in a worker.
self.addEventListener('message', ({ data }: MessageEvent<{ job: Job }>) => {
  const create = (width: number, height: number): OffscreenCanvas => new OffscreenCanvas(width, height);
  void doJob(data.job, () => create).then((outcome) => self.postMessage({ outcome }));
});
