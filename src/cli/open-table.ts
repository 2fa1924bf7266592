import { access, constants, readFile, stat } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { isEncoding } from '../adapters/encodings.ts';
import { replaceFile } from '../adapters/store/replace-file.ts';
import { rowBinder, type BoundRow, type Conventions } from '../adapters/table/bind-rows.ts';
import {
  warningsAbout,
  fieldsOf,
  mapByName,
  suggestMapping,
  wantedColumns,
  type RowTarget,
} from '../adapters/table/mapping.ts';
import { readTable } from '../adapters/table/read-table.ts';
import type { ResultRow } from '../adapters/table/results.ts';
import { checkTableFile } from '../adapters/table/table-file.ts';
import type { Table, Row } from '../adapters/table/table.ts';
import { toFailure } from '../core/failure.ts';
import { takesFiles } from '../core/files/file.ts';
import type { Plan } from '../core/flow/plan.ts';
import type { Field } from '../core/flow/types.ts';
import { own, type JsonObject } from '../core/json.ts';
import { openFields } from './attachments.ts';
import { withPathInErrors } from './files.ts';
import { parseColumns, type Flags } from './options.ts';
import { report } from './terminal.ts';

export interface OpenTable {
  bytes: Uint8Array;
  table: Table;
  /** Gives what a row's run starts with. */
  startOf: (row: Row) => BoundRow;
}

/** `defaults` fill the fields that a row leaves blank or has no column for. `readers` are all the flows that read the table. */
export async function openTable(
  plan: Plan,
  path: string,
  defaults: JsonObject,
  flags: Flags,
  readers = [plan],
): Promise<OpenTable> {
  const { encoding = 'utf-8', message: [message] = [] } = flags;
  if (!isEncoding(encoding))
    throw new Error(`--encoding needs a name such as gb18030, windows-1252 or utf-16le, but got "${encoding}".`);
  const chosen = parseColumns(flags, readers.flatMap(fieldsOf));
  const fields = plan.startedBy === 'chat' ? fieldsOf(plan).slice(1) : plan.fields;
  const target: RowTarget = {
    flow: plan.flow,
    startedBy: message === undefined ? plan.startedBy : 'person',
    fields: fields.map((field) => {
      const fallback = own(defaults, field.name) ?? field.default;
      // A cell holds a path.
      if (takesFiles(field)) return { name: field.name, type: 'text', required: field.required && !fallback };
      return { ...field, default: fallback };
    }),
  };
  const bytes = await withPathInErrors(path, async () => {
    checkTableFile(basename(path), (await stat(path)).size);
    return readFile(path);
  });
  const table = await readTable(bytes, basename(path), wantedColumns(target, chosen), { encoding, sheet: flags.sheet });
  const mapping = mapByName(table, target, chosen);
  const bind = rowBinder(table, target, mapping, conventionsOf(flags));
  const fixedMessage = plan.startedBy === 'chat' ? message : undefined;
  if (fixedMessage !== undefined && (chosen.has('message') || suggestMapping(table, plan)[0] !== undefined))
    report(
      `Warning: every row gets the text of --message, not that of its column "${chosen.get('message') ?? 'message'}".`,
    );
  for (const warning of warningsAbout(table, target, mapping, Object.keys(defaults)))
    report(`Warning: ${warning.message}`);
  const withFiles = new Map<Row, BoundRow>();
  for (const row of fields.some(takesFiles) ? table.rows : [])
    withFiles.set(row, await openCells(bind(row), fields, dirname(path), row.number));
  const startOf = (row: Row): BoundRow => {
    const start = withFiles.get(row) ?? bind(row);
    return start.error ? start : { inputs: { ...defaults, ...start.inputs }, message: start.message ?? fixedMessage };
  };
  return { bytes, table, startOf };
}

/** A path in a cell starts from the table's folder. One that cannot be read fails only its row. */
async function openCells(start: BoundRow, fields: Field[], folder: string, row: number): Promise<BoundRow> {
  if (start.error) return start;
  try {
    return { ...start, inputs: await openFields(fields, start.inputs, folder) };
  } catch (error) {
    return { error: toFailure(new Error(`Row ${row}: ${toFailure(error).message}`)) };
  }
}

/** Before any row runs, so that a slip in the path costs nothing. */
export async function checkExport({ export: path, rows = '' }: Flags): Promise<void> {
  if (path === undefined) return;
  if (!/\.xlsx$/i.test(path))
    throw new Error(`--export needs a name that ends in .xlsx, but got "${path}". CSV is printed.`);
  if (resolve(path) === resolve(rows))
    throw new Error('--export would replace the table of --rows. Give it another name.');
  await withPathInErrors(dirname(path), () => access(dirname(path), constants.W_OK));
}

export async function exportWorkbook(path: string, table: Table, rows: ResultRow[]): Promise<void> {
  const { writeWorkbook } = await import('../adapters/table/write-workbook.ts');
  await withPathInErrors(path, () => replaceFile(path, writeWorkbook(table, rows)));
}

export function conventionsOf(flags: Flags): Conventions {
  function choice<const T>(flag: 'decimal-mark' | 'date-order', meanings: Record<string, T>): T | undefined {
    const given = flags[flag];
    if (given === undefined || Object.hasOwn(meanings, given)) return given === undefined ? given : meanings[given];
    throw new Error(`--${flag} needs ${Object.keys(meanings).join(' or ')}, but got "${given}".`);
  }
  return {
    decimalMark: choice('decimal-mark', { point: '.', comma: ',' }),
    dateOrder: choice('date-order', { 'day-first': 'dayFirst', 'month-first': 'monthFirst' }),
  };
}
