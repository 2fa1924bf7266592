import { FlowError } from '../../core/failure.ts';
import { restoreFile, serializeFile } from '../../core/flow/restore.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { limits } from '../../core/limits.ts';
import { errors } from './errors.ts';

const fits = (text: string): boolean => new Blob([text]).size <= limits.fileBytes;

/** A file's text, which `readFlowFile` opens as it was. Throws rather than give one that it would refuse. */
export function exportText(file: FlowFile, { indent = true } = {}): string {
  restoreFile(file);
  const indented = markDoubles(serializeFile(file));
  if (indent && fits(indented)) return indented;
  // Indentation can be most of a file. No JSON string holds a line break, or a quote straight after a letter.
  const compact = indented.replace(/\n *|(?<=\w":) /g, '');
  if (fits(compact)) return compact;
  throw new FlowError(errors.tooLargeToExport({ limit: limits.fileBytes / 2 ** 20 }));
}

/** Indented JSON that `parseJson` reads as it was. */
export function exportJson(value: unknown): string {
  return markDoubles(`${JSON.stringify(value, null, 2)}\n`);
}

/** Written as bare digits, a very large number would be read back as text. In indented JSON, each ends its line. */
function markDoubles(indented: string): string {
  return indented.replace(/ -?\d{16,}(?=,?\n)/g, (digits) => (Number.isSafeInteger(+digits) ? digits : `${digits}.0`));
}
