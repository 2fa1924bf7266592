import { nameKey } from './table.ts';

/** How many rows from the top are enough to find a table's header. */
export const sampleRows = 60;
const mostTitles = 20;

/** A row's length without the empty cells at its end. */
export function extentOf(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => cell.trim() !== '') + 1;
}

/** Gives a function that counts the cells of a row that bear one of these names. */
export function nameCounter(names: readonly string[]): (cells: string[]) => number {
  const keys = new Set(names.map(nameKey));
  return (cells) => cells.filter((cell) => keys.has(nameKey(cell.replaceAll('"', '')))).length;
}

/** The index of the header among a table's first rows. Those above it are titles. */
export function findHeader(rows: string[][], known: (cells: string[]) => number): number {
  const extents = rows.map(extentOf);
  const filled = extents.filter(Boolean).sort((a, b) => a - b);
  const usual = filled[filled.length >> 1] ?? 0;
  // Rows may outgrow the header by mistake, so it is enough for it to be more than half as wide.
  const first = extents.findIndex((extent) => extent > usual / 2);
  // What stands above the header is left out, so it must not look like data: a value can equal a field's name.
  const scores = rows.slice(0, mostTitles).map((cells, index) => {
    const count = known(cells);
    const own = extentOf(cells);
    const isPlain = count > 1 || count === own;
    const width = isPlain ? own : Math.min(usual, own);
    const wideAbove = extents.slice(0, index).filter((extent) => extent > 0 && extent >= width).length;
    return wideAbove <= (isPlain ? 1 : 0) ? count : 0;
  });
  const best = Math.max(0, ...scores);
  if (best > 0) return scores.indexOf(best);
  // Notes such as "Exported: today" can be that wide too, but then an empty row parts them from the table.
  const firstFull = extents.findIndex((extent) => extent >= usual);
  const followsNotes = firstFull < mostTitles && extents[firstFull - 1] === 0 && !rows[firstFull]?.some(isNumeric);
  return followsNotes ? firstFull : Math.max(first, 0);
}

function isNumeric(cell: string): boolean {
  return /^[\d.,\s-]*\d$/.test(cell);
}
