import Papa from 'papaparse';
import { FlowError } from '../../core/failure.ts';
import { errors } from './errors.ts';
import { extentOf, findLayout } from './header.ts';
import { addRow, type Table } from './table.ts';

export function readDelimited(written: string, file: string, names: readonly string[], add = addRow): Table {
  const { separator, header } = findLayout(written, names);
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
      if (extent === 0) return;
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
