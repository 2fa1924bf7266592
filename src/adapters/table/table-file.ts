import { FlowError } from '../../core/failure.ts';
import { limits } from '../../core/limits.ts';
import { errors } from './errors.ts';

const mostMegabytes = 200;

export function isWorkbook(file: string): boolean {
  return /\.xls[xm]$/i.test(file);
}

/** Refuses by name and size alone, so that a caller need not read the file first. */
export function checkTableFile(file: string, bytes: number): void {
  if (/\.(xlsb?|ods|numbers|et)$/i.test(file)) throw new FlowError(errors.workbook({ file }));
  const limit = isWorkbook(file) ? limits.fileBytes / 2 ** 20 : mostMegabytes;
  if (bytes > limit * 2 ** 20) throw new FlowError(errors.tooLarge({ file, limit }));
}
