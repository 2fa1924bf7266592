import { FlowError } from '../../core/failure.ts';
import { decodeText, isBinary } from '../encodings.ts';
import { readDelimited } from './delimited.ts';
import { errors } from './errors.ts';
import { readJsonLines } from './json-lines.ts';
import type { Table } from './table.ts';

const mostMegabytes = 200;

/** Refuses by name and size alone, so that a caller need not read the file first. */
export function checkTableFile(file: string, bytes: number): void {
  if (/\.(xls[xmb]?|ods|numbers|et)$/i.test(file)) throw new FlowError(errors.workbook({ file }));
  if (bytes > mostMegabytes * 2 ** 20) throw new FlowError(errors.tooLarge({ file, limit: mostMegabytes }));
}

/** Reads CSV, TSV or JSON Lines. The names of `fields` help to tell the header from a title above it. */
export function readTable(
  bytes: ArrayBuffer | Uint8Array,
  file: string,
  encoding: string,
  fields: readonly { name: string }[],
): Table {
  checkTableFile(file, bytes.byteLength);
  if (isBinary(bytes)) throw new FlowError(errors.notTable({ file }));
  const decoded = decodeText(bytes, encoding);
  if (decoded.text === undefined) throw new FlowError(errors.encoding({ file, encoding: decoded.label }));
  // A table copied from a chat comes inside a code fence. Its lines stay, empty, so that rows keep their numbers.
  const text = decoded.text.replace(/^\s*```\w*(?=\n)(.*\n)```\s*$/s, '$1');
  const nul = text.indexOf('\0');
  if (nul >= 0) throw new FlowError(errors.nul({ file, line: text.slice(0, nul).split('\n').length }));
  const isJson = /\.(jsonl?|ndjson)$/i.test(file) || /^\s*\{\s*"/.test(text);
  const names = fields.map(({ name }) => name);
  const table = isJson ? readJsonLines(text, file) : readDelimited(text, file, names);
  if (table.rows.length === 0) throw new FlowError(errors.noRows({ file }));
  return table;
}
