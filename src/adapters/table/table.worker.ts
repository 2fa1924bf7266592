import { toFailure } from '../../core/failure.ts';
import { readTable } from './read-table.ts';
import type { writeWorkbook } from './write-workbook.ts';

const jobs = {
  readTable,
  listSheets: async (file: File) => (await import('../documents/office/sheets.ts')).listSheets(file),
  writeWorkbook: async (...given: Parameters<typeof writeWorkbook>) =>
    (await import('./write-workbook.ts')).writeWorkbook(...given),
};

export type TableJobs = typeof jobs;

self.addEventListener('message', ({ data: { job, given } }: MessageEvent<{ job: keyof TableJobs; given: never[] }>) => {
  (jobs[job] as (...given: never[]) => Promise<unknown>)(...given).then(
    (result) => self.postMessage({ result }),
    (error: unknown) => self.postMessage({ failure: toFailure(error) }),
  );
});
