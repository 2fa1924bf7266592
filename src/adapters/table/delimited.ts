import Papa from 'papaparse';
import { FlowError } from '../../core/failure.ts';
import { errors } from './errors.ts';
import { extentOf, findHeader, nameCounter, sampleRows } from './header.ts';
import { addRow, type Table } from './table.ts';

export function readDelimited(written: string, file: string, names: readonly string[], add = addRow): Table {
  const { separator, header, stated } = findLayout(written, names);
  // The parser takes a cell as quoted only if the quote comes first. Inside a quoted cell this pattern cannot occur.
  const text = written.replace(new RegExp(`([${separator}]) +(?="(?! *[${separator}\\n]| *$|"))`, 'g'), '$1');
  const table: Table = { file, columns: [], rows: [], separator, titles: [] };
  let number = 0;
  let start = 0;

  Papa.parse<string[]>(text, {
    delimiter: separator,
    newline: '\n',
    step({ data, errors: faults, meta: { cursor } }) {
      const source = text.slice(start, (start = cursor));
      number++;
      if (faults.length > 0) throw new FlowError(errors.quotes({ file, row: number }));
      const extent = extentOf(data);
      if (extent === 0 || (stated && number === 1)) return;
      const cells = data.slice(0, extent).map((cell) => unpadded(cell, source));
      if (number <= header) table.titles.push(cells.filter(Boolean).join(' '));
      else if (number === header + 1) table.columns = data.map((cell) => cell.trim());
      // Files that were joined end to end repeat their header.
      else if (
        extent === 1 ||
        extent !== extentOf(table.columns) ||
        cells.some((cell, index) => cell !== table.columns[index])
      )
        add(table, { number, cells });
    },
  });
  const used = table.rows.reduce((most, { cells }) => Math.max(most, cells.length), extentOf(table.columns));
  return { ...table, columns: table.columns.slice(0, used) };
}

/** Spaces around a cell count only inside quotes. */
function unpadded(cell: string, source: string): string {
  const trimmed = cell.trim();
  return trimmed === cell || source.includes(`"${cell.replaceAll('"', '""')}"`) ? cell : trimmed;
}

interface Layout {
  separator: string;
  /** The header's row, from 0. */
  header: number;
  /** The first line names the separator. */
  stated: boolean;
}

/** The last is in no file. It reads one column whose cells hold commas. */
const separators = [',', ';', '\t', '|', '\x1f'];

/** The separator and the header that make the most of a text: most known names, then the most even rows, then most columns. */
function findLayout(text: string, names: readonly string[]): Layout {
  const known = nameCounter(names);
  const sample = text.slice(0, 2 ** 20);
  // Excel takes the separator from a first line such as `sep=;`.
  const stated = /^"?sep=([,;\t|])"?\n/i.exec(text)?.[1];
  const readings = (stated ? [stated] : separators).map((separator) => {
    const rows = Papa.parse<string[]>(sample, { delimiter: separator, newline: '\n', preview: sampleRows }).data;
    if (stated) rows[0] = [];
    const header = findHeader(rows, known);
    const { [header]: cells = [] } = rows;
    const body = rows.slice(header + 1).filter(extentOf);
    const width = extentOf(cells);
    const fitting = body.filter((row) => extentOf(row) <= cells.length && row.length >= width).length;
    // One column fits anything, so it wins only where no separator gives mostly even rows.
    const evenness = cells.length > 1 ? fitting / (body.length || 1) : separator === '\x1f' ? 0.45 : 0;
    const splitsFirstRow = cells.length > 1 && rows.findIndex(extentOf) === header;
    return {
      separator,
      header,
      stated: Boolean(stated),
      named: known(cells),
      evenness: evenness + (splitsFirstRow ? 0.5 : 0),
      width,
    };
  });
  return readings.reduce((a, b) => ((b.named - a.named || b.evenness - a.evenness || b.width - a.width) > 0 ? b : a));
}
