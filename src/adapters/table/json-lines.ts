import { FlowError } from '../../core/failure.ts';
import { isObject, tryParseJson, type Json } from '../../core/json.ts';
import { errors } from './errors.ts';
import { addRow, nameKey, type Table } from './table.ts';

/** The columns are the keys of all lines, in the order that they first appear. */
export function readJsonLines(text: string, file: string): Table {
  const table: Table = { file, columns: [], rows: [], titles: [] };
  const byName = new Map<string, number>();
  const byKey = new Map<string, number>();

  /** Another spelling of a key is the same column, unless one line has both. */
  function columnOf(name: string, line: object): number {
    const known = byName.get(name);
    if (known !== undefined) return known;
    const alike = byKey.get(nameKey(name));
    if (alike !== undefined && !Object.hasOwn(line, table.columns[alike]!)) return alike;
    const column = table.columns.push(name) - 1;
    byName.set(name, column);
    byKey.set(nameKey(name), column);
    return column;
  }

  for (const [index, source] of text.split('\n').entries()) {
    if (!source.trim()) continue;
    const line = tryParseJson(source);
    if (!isObject(line)) throw new FlowError(errors.notAnObject({ file, row: index + 1 }));
    const cells: Json[] = [];
    for (const [name, value] of Object.entries(line)) cells[columnOf(name, line)] = value;
    addRow(table, { number: index + 1, cells });
  }
  return table;
}
