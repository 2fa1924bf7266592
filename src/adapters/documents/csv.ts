import { toText } from '../../core/json.ts';
import { readDelimited } from '../table/delimited.ts';
import type { Chunk } from './chunks.ts';

/** One section a row, headed by its first cell. Every cell carries its column's name, so a row reads on its own. */
export function csvSections(source: string, file: string): Chunk[] {
  // A batch's limit on rows does not apply: a document is limited by its size.
  const { titles, columns, rows } = readDelimited(source, file, [], (table, row) => table.rows.push(row));
  const sections = rows.map((row) => {
    const cells = row.cells.map((cell) => toText(cell).trim());
    const lines = cells.flatMap((cell, index) => (cell ? (columns[index] ? `${columns[index]}: ${cell}` : cell) : []));
    return { text: lines.join('\n'), heading: cells.find(Boolean)?.slice(0, 60) };
  });
  return titles.length > 0 ? [{ text: titles.join('\n') }, ...sections] : sections;
}
