import { FlowError } from '../../core/failure.ts';
import type { Json } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { errors } from './errors.ts';

export interface Row {
  /** Its place in the file as a spreadsheet numbers it, counting the header and empty rows. */
  number: number;
  /** By column, and as written. Only JSON Lines has cells that are not text. */
  cells: Json[];
  /** By column, the numbers of JSON Lines that reading would respell, such as `1.10`, and the lists and objects beside them. */
  spellings?: string[];
}

export interface Table {
  file: string;
  columns: string[];
  rows: Row[];
  /** Unset for JSON Lines. */
  separator?: string;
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

/** Excel's own limit. */
const mostColumns = 16_384;

/** Refuses a table the moment it grows past a limit. */
export function addRow({ file, columns, rows }: Table, row: Row): void {
  if (rows.push(row) > limits.items)
    throw new FlowError(errors.tooManyRows({ file, limit: limits.items.toLocaleString('en') }));
  if (columns.length > mostColumns) throw new FlowError(errors.tooManyColumns({ file, limit: mostColumns }));
}
