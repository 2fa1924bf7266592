// How a table writes its numbers and dates. A cell that is ambiguous alone is read like the others in its column.
import { cached } from '../../core/cached.ts';
import { isoDate, onlyOrder, type DateOrder } from './dates.ts';
import { onlyMark, plainNumber, readingsOf, type DecimalMark } from './numbers.ts';
import type { Table } from './table.ts';

export type Rows = Pick<Table, 'rows' | 'separator'>;

/** Gives a cell's text in its plain spelling. Throws if it stays ambiguous. */
export type Respell = (text: string, column: number) => string;

/** `columns` are those that hold numbers. */
export function numberSpeller(table: Rows, columns: number[], chosen: DecimalMark | undefined): Respell {
  const pointIsUsual = usesPoint(table, columns);
  const markOf = settledByColumn(table, onlyMark);
  return (text, column) => plainNumber(tidy(text), () => chosen ?? markOf(column), pointIsUsual);
}

export function dateSpeller(table: Rows, chosen: DateOrder | undefined): Respell {
  const orderOf = settledByColumn(table, onlyOrder);
  return (text, column) => isoDate(tidy(text), () => chosen ?? orderOf(column));
}

/** Gives the one way that a column's unambiguous cells are written, if they agree. A column is looked at when first asked for. */
function settledByColumn<Way>(
  { rows }: Rows,
  wayOf: (text: string) => Way | undefined,
): (column: number) => Way | undefined {
  const found = new Map<number, Way[]>();
  return (column) => {
    const [way, another] = cached(found, column, () => {
      const texts = rows.map(({ cells }) => cells[column]).filter((cell) => typeof cell === 'string');
      return [...new Set(texts.map((text) => wayOf(tidy(text))))].filter((each) => each !== undefined);
    });
    return another === undefined ? way : undefined;
  };
}

/** Without full-width forms, and without space at its ends. */
export function tidy(text: string): string {
  return text.replace(/[！-～]/g, (character) => character.normalize('NFKC')).trim();
}

/** Whether `1.234` is plainly a fraction. A decimal comma casts doubt on that, as do the semicolons that go with one. */
function usesPoint({ rows, separator }: Rows, columns: number[]): boolean {
  let seen = false;
  for (const column of columns) {
    for (const { cells } of rows) {
      const cell = cells[column];
      if (typeof cell !== 'string' || (!cell.includes(',') && (seen || !cell.includes('.')))) continue;
      const { '.': point, ',': comma } = readingsOf(cell);
      if (point === undefined && comma !== undefined) return false;
      seen ||= comma === undefined && point !== undefined;
    }
  }
  return seen || separator !== ';';
}
