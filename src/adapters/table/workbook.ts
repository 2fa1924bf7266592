import { read, SSF, type CellObject, type Range, type WorkSheet } from '@e965/xlsx';
import JSZip from 'jszip';
import { FlowError } from '../../core/failure.ts';
import { toText } from '../../core/json.ts';
import { openArchive } from '../documents/archive.ts';
import { errors } from './errors.ts';
import { findHeader, nameCounter, sampleRows } from './header.ts';
import { addRow, type Row, type Table } from './table.ts';

export interface Sheet {
  name: string;
  hidden: boolean;
  /** The `names` help to tell the header from a title above it. */
  toTable: (names: readonly string[], add?: typeof addRow) => Table;
}

interface Cell {
  value: string | number | boolean;
  /** A number as its format shows it, such as `25%`. */
  shown?: string;
  /** A formula that was saved without its result. `value` is then the formula. */
  uncalculated?: boolean;
}

/** By row and column, with holes where there is nothing. */
type Grid = (Cell | undefined)[][];

/** Rows times columns. One stray cell far from the others must not fill the memory with empty ones. */
const mostCells = 10_000_000;

/** The sheets of an xlsx file that hold anything, in the order of their tabs. */
export async function readWorkbook(source: File): Promise<Sheet[]> {
  const file = source.name;
  try {
    const options = { type: 'array', dense: true, cellNF: true, cellHTML: false, sheetStubs: true } as const;
    const { SheetNames, Sheets, Workbook } = read(await prepared(source), options);
    return SheetNames.flatMap((name, index) => {
      const sheet = Sheets[name];
      // The library passes over a sheet that it cannot parse.
      if (!sheet) throw new FlowError(errors.damagedWorkbook({ file }));
      // For a sheet that is one chart, it gives the chart's figures, which are another sheet's.
      if (sheet['!type'] === 'chart') return [];
      const grid = gridOf(sheet, Boolean(Workbook?.WBProps?.date1904));
      if (grid.length === 0) return [];
      const toTable: Sheet['toTable'] = (names, add = addRow) =>
        tableOf({ file, sheet: name, columns: [], rows: [], titles: [] }, grid, sheet['!merges'] ?? [], names, add);
      return { name, hidden: Boolean(Workbook?.Sheets?.[index]?.Hidden), toTable };
    });
  } catch (error) {
    throw error instanceof FlowError ? error : new FlowError(errors.damagedWorkbook({ file }));
  }
}

/** The workbook's XML, unpacked within the limit on archives, with what the library would misread put right. */
async function prepared(file: File): Promise<Uint8Array> {
  const archive = await openArchive(file);
  const plain = new JSZip();
  for (const name of archive.names.filter((each) => /\.(xml|rels)$/i.test(each))) {
    const xml = await archive.text(name);
    const isSheet = /worksheets\/[^/]+$/.test(name);
    // The library reads a sheet that is cut short as an empty one.
    if (isSheet && !/(?:worksheet>|<(?:\w+:)?worksheet[^<>]*\/>)\s*$/.test(xml.slice(-2000)))
      throw new Error(`${name} is cut short.`);
    const repaired = isSheet ? withLongIdsAsText(xml) : name.endsWith('styles.xml') ? withAsianDates(xml) : xml;
    plain.file(name, new TextEncoder().encode(repaired));
  }
  return plain.generateAsync({ type: 'uint8array' });
}

/** A double would round a whole number of 16 digits or more. */
function withLongIdsAsText(sheet: string): string {
  if (!/v>-?\d{16,}</.test(sheet)) return sheet;
  return sheet.replace(/<((?:\w+:)?c)( [^<>]*)?>(?=<(?:\w+:)?v>-?\d{16,}<)/g, (_cell, tag: string, attributes = '') => {
    return `<${tag}${String(attributes).replace(/ t="\w+"/, '')} t="str">`;
  });
}

/** Chinese, Japanese and Korean Excel have date formats that a file names by number alone. 22 is the usual one. */
function withAsianDates(styles: string): string {
  return styles.replace(/(?<=[<:]xf [^<>]{0,200})numFmtId="(?:2[7-9]|3[0-6]|5[0-8])"/g, (format) =>
    new RegExp(`numFmt [^<>]*${format}`).test(styles) ? format : 'numFmtId="22"',
  );
}

function gridOf(sheet: WorkSheet, date1904: boolean): Grid {
  const grid: Grid = [];
  (sheet['!data'] as CellObject[][] | undefined)?.forEach((cells, row) =>
    cells.forEach((written, column) => {
      const cell = cellOf(written, date1904);
      if (cell && cell.value !== '') (grid[row] ??= [])[column] = cell;
    }),
  );
  return grid;
}

function cellOf(
  { t: type, v: value, w: shown, z: format = 'General', f }: CellObject,
  date1904: boolean,
): Cell | undefined {
  if (type === 'z' || value === undefined) return f ? { value: `=${f}`, uncalculated: true } : undefined;
  if (type === 'e') return { value: shown ?? '#N/A' };
  if (value instanceof Date) return { value: value.toISOString() };
  if (typeof value !== 'number')
    return { value: typeof value === 'string' ? value.replace(/\r\n?/g, '\n').trim() : value };
  // [h]:mm is a duration, and no time of day.
  if (format !== 'General' && SSF.is_date(format))
    return { value: (!/\[[hms]+\]/i.test(String(format)) && isoOf(value, date1904)) || shown || value };
  // A spreadsheet keeps 15 digits. The rest is noise, as in 0.30000000000000004.
  const number = Number.isInteger(value) ? value : Number(value.toPrecision(15));
  if (Math.abs(number) > Number.MAX_SAFE_INTEGER && Math.abs(number) < 1e21) return { value: String(number) };
  // Zeros in front make it an id, such as a postcode.
  if (shown && /^0\d+$/.test(shown) && Number(shown) === number) return { value: shown };
  return format === 'General' || !shown || /\dE[+-]\d/.test(shown)
    ? { value: number }
    : { value: number, shown: shown.trim() };
}

/** A serial number as a date, a time of day, or both. A workbook has no time zone. */
function isoOf(serial: number, date1904: boolean): string | undefined {
  if (serial < 0 || serial > 2_958_465) return undefined;
  // Excel counts a 29 February 1900, which never was.
  const daysTo1970 = date1904 ? 24_107 : serial < 60 ? 25_568 : 25_569;
  const iso = new Date(Math.round((serial - daysTo1970) * 86_400) * 1000).toISOString().slice(0, 19);
  return serial < 1 ? iso.slice(11) : iso.replace('T00:00:00', '');
}

function tableOf(table: Table, grid: Grid, merges: Range[], names: readonly string[], add: typeof addRow): Table {
  const filled = Object.keys(grid).map(Number);
  const width = grid.reduce((most, cells) => Math.max(most, cells.length), 0);
  if (filled.length * width > mostCells)
    throw new FlowError(errors.tooManyCells({ file: table.file, limit: mostCells.toLocaleString('en') }));
  const left = grid.reduce((least, cells) => Math.min(least, cells.findIndex(Boolean)), width);
  const cellsOf = (from: Grid, row: number): (Cell | undefined)[] => Array.from(from[row]?.slice(left) ?? []);
  const textsOf = (from: Grid, row: number): string[] =>
    cellsOf(from, row).map((cell) => (cell?.shown ?? toText(cell?.value)).trim());

  // Before merged cells are filled in, or a title across the table would look like its header.
  const [top = 0] = filled;
  const sample = Array.from({ length: sampleRows }, (_, index) => textsOf(grid, top + index));
  const withoutIndents = sample.map((texts) => (texts.filter(Boolean).length === 1 ? texts.filter(Boolean) : texts));
  const header = top + findHeader(withoutIndents, nameCounter(names));
  const whole = withMergesFilled(grid, merges, width);
  const lastHeader = hasSubheadings(grid, merges, header) ? header + 1 : header;
  const [upper, lower] = [textsOf(whole, header), textsOf(whole, lastHeader)];
  table.titles = sample.slice(0, header - top).flatMap((texts) => texts.filter(Boolean).join(' ') || []);
  table.columns = Array.from({ length: width - left }, (_, column) =>
    [...new Set([upper[column], lower[column]])].filter(Boolean).join(' '),
  );

  for (const index of filled.filter((row) => row > lastHeader)) {
    const cells = cellsOf(whole, index);
    const repeatsHeader =
      cells.length > 1 && table.columns.every((name, column) => name === (cells[column]?.value ?? ''));
    if (repeatsHeader) continue;
    const row: Row = { number: index + 1, cells: cells.map((cell) => cell?.value ?? '') };
    cells.forEach((cell, column) => {
      if (cell?.shown) (row.spellings ??= [])[column] = cell.shown;
      if (cell?.uncalculated) (row.uncalculated ??= []).push(column);
    });
    add(table, row);
  }
  return table;
}

/** A merged cell's value stands under each of its columns, in each of its rows that holds anything. */
function withMergesFilled(grid: Grid, merges: Range[], width: number): Grid {
  const whole = grid.map((cells) => cells.slice());
  for (const { s: start, e: end } of merges) {
    const cell = grid[start.r]?.[start.c];
    if (!cell) continue;
    whole.slice(start.r, end.r + 1).forEach((cells) => {
      for (let column = start.c; column <= Math.min(end.c, width - 1); column++) cells[column] = cell;
    });
  }
  return whole;
}

/** Whether the header has two levels, as "2027" merged above "Net" and "Gross" with nothing under the other names. */
function hasSubheadings(grid: Grid, merges: Range[], header: number): boolean {
  const groups = merges.filter(({ s, e }) => s.r === header && e.r === header && e.c > s.c);
  const isGrouped = (column: number): boolean => groups.some(({ s, e }) => s.c <= column && column <= e.c);
  const below = grid[header + 1];
  const isSubheading = (cell: Cell | undefined, column: number): boolean =>
    typeof cell?.value === 'string' && (isGrouped(column) || !grid[header]?.[column]);
  return groups.length > 0 && below !== undefined && below.every(isSubheading);
}
