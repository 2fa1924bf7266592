import { utils, write, type CellObject } from '@e965/xlsx';
import { FlowError } from '../../core/failure.ts';
import { toText, type Json } from '../../core/json.ts';
import { errors } from './errors.ts';
import { resultGrid, type ResultRow } from './results.ts';
import type { Table } from './table.ts';

/** Excel's limit on the text of a cell. */
const mostCharacters = 32_767;

/** An xlsx file of the original columns, then each output field and the error. Text stays text, whatever it starts with. */
export function writeWorkbook(
  { columns, sheet }: Pick<Table, 'columns' | 'sheet'>,
  rows: readonly ResultRow[],
): Uint8Array<ArrayBuffer> {
  const grid = resultGrid(columns, rows);
  const cells = grid.map((values, row) =>
    values.map((value, column) => {
      if (toText(value).length > mostCharacters)
        throw new FlowError(errors.longCell({ row: row + 1, column: toText(grid[0]?.[column]).slice(0, 80) }));
      const wasInWorkbook = sheet !== undefined && row > 0 && column < columns.length;
      return (wasInWorkbook && dateCell(value)) || cellOf(value);
    }),
  );
  const book = utils.book_new(utils.aoa_to_sheet(cells, { dense: true }), 'Results');
  return new Uint8Array(write(book, { type: 'array', bookSST: true, compression: true }) as ArrayBuffer);
}

function cellOf(value: Json): CellObject | undefined {
  if (value === null || value === '') return undefined;
  if (typeof value === 'boolean') return { t: 'b', v: value };
  // A spreadsheet shows a whole number of 12 digits as 1.23E+11 unless told otherwise, and rounds one of 16.
  if (typeof value === 'number' && !Number.isInteger(value)) return { t: 'n', v: value };
  if (typeof value === 'number' && Math.abs(value) < 1e15) return { t: 'n', v: value, z: '0' };
  // In the file, _x0041_ stands for "A". The text format keeps a cell text when someone edits it.
  const text = toText(value).replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_');
  return { t: 's', v: text, z: text.length < 255 ? '@' : undefined };
}

/** A date that was read from a workbook goes back as a date. */
function dateCell(value: Json): CellObject | undefined {
  if (typeof value !== 'string' || !/^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d)?$/.test(value)) return undefined;
  const hasTime = value.includes('T');
  const time = new Date(hasTime ? `${value}Z` : value);
  const serial = time.getTime() / 86_400_000 + 25_569;
  if (!(serial > 60) || !time.toISOString().startsWith(value)) return undefined;
  return { t: 'n', v: serial, z: hasTime ? 'yyyy-mm-dd hh:mm:ss' : 'yyyy-mm-dd' };
}
