import { FlowError } from '../../core/failure.ts';
import type { Json } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { errors } from './errors.ts';

export interface Row {
  /** Its place in the file as a spreadsheet numbers it, counting the header and empty rows. */
  number: number;
  /** By column, and as written. Only JSON and workbooks have cells that are not text. */
  cells: Json[];
  /** By column, the numbers that reading would respell, such as `1.10` or `25%`, and JSON's lists and objects beside them. */
  spellings?: string[];
  /** The columns where a workbook has a formula without its result. */
  uncalculated?: number[];
}

export interface Table {
  file: string;
  columns: string[];
  rows: Row[];
  /** Only delimited text has one. */
  separator?: string;
  /** For a workbook: the sheet that was read, and all that could be. */
  sheet?: string;
  sheets?: { name: string; hidden: boolean }[];
  /** What stood above the header, a row each. */
  titles: string[];
}

/** What is left of a name without case, spaces and joining marks: `Order ID` and `order_id` both name `orderId`. */
export function nameKey(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_\-\p{Cf}]/gu, '');
}

/** Whether it is laid out in cells, as JSON is not. In a grid, a blank cell is no value. */
export function isGrid({ separator, sheet }: Table): boolean {
  return (separator ?? sheet) !== undefined;
}

/** The name, numbered as in `text (2)` if it is taken. It is taken from then on. */
export function freeName(name: string, taken: Set<string>): string {
  let free = name;
  for (let count = 2; taken.has(free); count++) free = `${name} (${count})`;
  taken.add(free);
  return free;
}

/** Excel's own limit. */
const mostColumns = 16_384;

/** Refuses a table the moment it grows past a limit. */
export function addRow({ file, columns, rows }: Table, row: Row): void {
  if (rows.push(row) > limits.items)
    throw new FlowError(errors.tooManyRows({ file, limit: limits.items.toLocaleString('en') }));
  if (columns.length > mostColumns) throw new FlowError(errors.tooManyColumns({ file, limit: mostColumns }));
}
