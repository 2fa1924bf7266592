import Papa from 'papaparse';
import { FlowError } from '../../core/failure.ts';
import type { Chunk } from './chunks.ts';
import { errors } from './errors.ts';

/** One section a row, headed by its first cell. Every cell carries its column's name, so a row reads on its own. */
export function csvSections(source: string, file: string): Chunk[] {
  const { data, errors: faults } = Papa.parse<string[]>(source, { skipEmptyLines: 'greedy' });
  const fault = faults.find(({ type }) => type === 'Quotes');
  if (fault) throw new FlowError(errors.quotes({ file, row: (fault.row ?? 0) + 1 }));
  const [columns = [], ...rows] = data.map((row) => row.map((cell) => cell.trim()));
  return rows.map((row) => ({
    text: row.flatMap((cell, index) => (cell ? (columns[index] ? `${columns[index]}: ${cell}` : cell) : [])).join('\n'),
    heading: row.find(Boolean)?.slice(0, 60),
  }));
}
