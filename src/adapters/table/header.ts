import Papa from 'papaparse';
import { nameKey } from './table.ts';

export interface Layout {
  separator: string;
  /** The header's row, from 0. */
  header: number;
}

/** The last is in no file. It reads one column whose cells hold commas. */
const separators = [',', ';', '\t', '|', '\x1f'];
const sampleRows = 60;
const mostTitles = 20;

/** A row's length without the empty cells at its end. */
export function extentOf(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => cell.trim() !== '') + 1;
}

/** The separator and the header that make the most of a text: most known names, then the most even rows, then most columns. */
export function findLayout(text: string, names: readonly string[]): Layout {
  const keys = new Set(names.map(nameKey));
  const known = (cells: string[]): number => cells.filter((cell) => keys.has(nameKey(cell.replaceAll('"', '')))).length;
  const sample = text.slice(0, 2 ** 20);
  const readings = separators.map((separator) => {
    const rows = Papa.parse<string[]>(sample, { delimiter: separator, newline: '\n', preview: sampleRows }).data;
    const header = findHeader(rows, known);
    const { [header]: cells = [] } = rows;
    const body = rows.slice(header + 1).filter(extentOf);
    const width = extentOf(cells);
    const fitting = body.filter((row) => extentOf(row) <= cells.length && row.length >= width).length;
    // One column fits anything, so it wins only where no separator gives mostly even rows.
    const evenness = cells.length > 1 ? fitting / (body.length || 1) : separator === '\x1f' ? 0.45 : 0;
    const splitsFirstRow = cells.length > 1 && rows.findIndex(extentOf) === header;
    return { separator, header, named: known(cells), evenness: evenness + (splitsFirstRow ? 0.5 : 0), width };
  });
  return readings.reduce((a, b) => ((b.named - a.named || b.evenness - a.evenness || b.width - a.width) > 0 ? b : a));
}

function findHeader(rows: string[][], known: (cells: string[]) => number): number {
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
  return best > 0 ? scores.indexOf(best) : Math.max(first, 0);
}
