import Papa from 'papaparse';
import { own, toText, type JsonObject } from '../../core/json.ts';
import type { Row } from './table.ts';

export interface ResultRow extends Pick<Row, 'cells'> {
  output?: JsonObject;
  error?: string;
}

/** What a spreadsheet would take for a formula. A plain negative number is none. Calc skips a NUL before one. */
const formula = /^(?!-\d[\d.,]*(?:e[+-]?\d+)?$)(?:[\t\r]|[\s\p{Cf}\p{Cc}]*[=+\-@＝＋－＠])/iu;

/** The original columns, then each output field and the error. */
export function writeCsv(columns: readonly string[], rows: readonly ResultRow[]): string {
  const names = new Set<string>();
  for (const { output } of rows) for (const name in output) names.add(name);
  const { header, lines } = csvLayout(columns, rows, [...names]);
  return header + lines(rows);
}

/** For writing a table's results as they come, where the names of the outputs are known beforehand. */
export function csvLayout(
  columns: readonly string[],
  table: readonly Pick<Row, 'cells'>[],
  outputs: readonly string[],
): { header: string; lines: (rows: readonly ResultRow[]) => string } {
  // A row with more cells than the header keeps them all, under columns without a name.
  const width = table.reduce((most, { cells }) => Math.max(most, cells.length), columns.length);
  const padded = (cells: Row['cells']): string[] => Array.from({ length: width }, (_, index) => toText(cells[index]));
  const header = padded([...columns]);
  const taken = new Set(header);
  for (const name of [...outputs, 'error']) {
    let free = name;
    for (let count = 2; taken.has(free); count++) free = `${name} (${count})`;
    taken.add(free);
    header.push(free);
  }
  const cellsOf = ({ cells, output = {}, error = '' }: ResultRow): string[] => [
    ...padded(cells),
    ...outputs.map((name) => toText(own(output, name))),
    error,
  ];
  // Excel needs the byte-order mark to read UTF-8.
  return { header: `\uFEFF${unparse([header])}`, lines: (rows) => unparse(rows.map(cellsOf)) };
}

function unparse(rows: string[][]): string {
  // A program that also splits at semicolons or tabs must not find a cell of its own inside one of ours.
  const quotes = (cell: string): boolean => /[;\t]/.test(cell);
  return `${Papa.unparse(rows, { escapeFormulae: formula, quotes })}\r\n`;
}
