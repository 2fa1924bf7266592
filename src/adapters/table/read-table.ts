import { FlowError, toFailure } from '../../core/failure.ts';
import { isBinary } from '../../core/files/media-types.ts';
import { decodeText } from '../encodings.ts';
import { readDelimited } from './delimited.ts';
import { errors } from './errors.ts';
import { nameCounter } from './header.ts';
import { readJsonRows } from './json-rows.ts';
import { checkTableFile, isWorkbook } from './table-file.ts';
import type { Table } from './table.ts';
import type { Sheet } from './workbook.ts';

export interface TableOptions {
  /** Of a text file without a byte order mark. Default: UTF-8. */
  encoding?: string;
  /** Of a workbook. Default: the first visible one with a field's column, or else with rows. */
  sheet?: string;
}

/** Reads xlsx, CSV, TSV, JSON Lines or a JSON list. The names of `fields` help to tell the header from a title above it. */
export async function readTable(
  bytes: Uint8Array,
  file: string,
  fields: readonly { name: string }[],
  { encoding = 'utf-8', sheet }: TableOptions = {},
): Promise<Table> {
  checkTableFile(file, bytes.byteLength);
  if (isWorkbook(file)) return readSheet(bytes, file, fields, sheet);
  if (sheet !== undefined) throw new FlowError(errors.noSheets({ file }));
  return readTextTable(bytes, file, encoding, fields);
}

async function readSheet(
  bytes: Uint8Array,
  file: string,
  fields: readonly { name: string }[],
  chosen: string | undefined,
): Promise<Table> {
  const sheets = await (await import('./workbook.ts')).readWorkbook(new File([bytes as Uint8Array<ArrayBuffer>], file));
  const names = fields.map(({ name }) => name);
  const candidates = sheets.filter(({ name, hidden }) => (chosen === undefined ? !hidden : name === chosen));
  if (candidates.length === 0 && sheets.length > 0 && chosen !== undefined)
    throw new FlowError(errors.noSheet({ file, sheet: chosen, sheets: sheets.map(({ name }) => name).join(', ') }));
  const choices = sheets.map(({ name, hidden }) => ({ name, hidden }));
  const known = nameCounter(names);
  function tableOf({ name: sheet, toTable }: Sheet): Table {
    try {
      return toTable(names);
    } catch (error) {
      const others = sheets.flatMap(({ name }) => (name === sheet ? [] : name)).join(', ');
      throw others ? new FlowError(errors.inSheet({ cause: toFailure(error), sheet, others })) : error;
    }
  }
  let first: Table | undefined;
  // A cover sheet often stands before the table.
  for (const sheet of candidates) {
    const table = { ...tableOf(sheet), sheets: choices };
    if (table.rows.length === 0) continue;
    if (known(table.columns) > 0) return table;
    first ??= table;
  }
  if (!first) throw new FlowError(errors.noRows({ file }));
  return first;
}

export function readTextTable(
  bytes: Uint8Array,
  file: string,
  encoding: string,
  fields: readonly { name: string }[],
): Table {
  if (isBinary(bytes)) throw new FlowError(errors.notTable({ file }));
  const decoded = decodeText(bytes, encoding);
  if (decoded.text === undefined) throw new FlowError(errors.encoding({ file, encoding: decoded.label }));
  // A table copied from a chat comes inside a code fence. Its lines stay, empty, so that rows keep their numbers.
  const text = decoded.text.replace(/^\s*```\w*(?=\n)(.*\n)```\s*$/s, '$1');
  const nul = text.indexOf('\0');
  if (nul >= 0) throw new FlowError(errors.nul({ file, line: text.slice(0, nul).split('\n').length }));
  const isJson = /\.(jsonl?|ndjson)$/i.test(file) || /^\s*(?:\[\s*)?\{\s*"/.test(text);
  const names = fields.map(({ name }) => name);
  const table = isJson ? readJsonRows(text, file) : readDelimited(text, file, names);
  if (table.rows.length === 0) throw new FlowError(errors.noRows({ file }));
  return table;
}
