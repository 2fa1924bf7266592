import Papa from 'papaparse';
import { toText, type Json } from '../../core/json.ts';
import { resultGrid, resultLayout, type ResultRow } from './results.ts';
import type { Row } from './table.ts';

/** Excel needs it to read UTF-8. */
const byteOrderMark = '\uFEFF';

/** What a spreadsheet would take for a formula. A plain negative number is none. Calc skips a NUL before one. */
const formula = /^(?!-\d[\d.,]*(?:e[+-]?\d+)?$)(?:[\t\r]|[\s\p{Cf}\p{Cc}]*[=+\-@＝＋－＠])/iu;

/** The original columns, then each output field and the error. */
export function writeCsv(columns: readonly string[], rows: readonly ResultRow[]): string {
  return byteOrderMark + unparse(resultGrid(columns, rows));
}

/** For writing a table's results as they come, where the names of the outputs are known beforehand. */
export function csvLayout(
  columns: readonly string[],
  table: readonly Pick<Row, 'cells'>[],
  outputs: readonly string[],
  spends: boolean,
): { header: string; lines: (rows: readonly ResultRow[]) => string } {
  const { header, cellsOf } = resultLayout(columns, table, outputs, spends);
  return { header: byteOrderMark + unparse([header]), lines: (rows) => unparse(rows.map(cellsOf)) };
}

function unparse(values: Json[][]): string {
  const rows = values.map((cells) => cells.map(toText));
  // A program that also splits at semicolons or tabs must not find a cell of its own inside one of ours.
  const quotes = (cell: string): boolean => /[;\t]/.test(cell);
  return `${Papa.unparse(rows, { escapeFormulae: formula, quotes })}\r\n`;
}
