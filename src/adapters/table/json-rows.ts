import { stringify } from 'lossless-json';
import { FlowError, toFailure } from '../../core/failure.ts';
import { checkFinite } from '../../core/flow/shape.ts';
import { isObject, tryParseJson, type Json, parseWithNumbers } from '../../core/json.ts';
import { errors } from './errors.ts';
import { addRow, nameKey, type Row, type Table } from './table.ts';

/** Finds every number that might not be written back as it stands, and spares most lines a second reading. */
const oddNumber = /[:,[]\s*(?:-0|-?[\d.]+[eE]|-?\d+\.\d*0\s*[,}]|-?[\d.]{16}|0\.0{6})/;

/** Reads JSON Lines or a list of objects. The columns are the keys of all, in the order that they first appear. */
export function readJsonRows(text: string, file: string, add = addRow): Table {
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

  for (const [index, source] of linesOf(text, file).entries()) {
    if (!source.trim()) continue;
    const line = tryParseJson(source);
    if (!isObject(line)) throw new FlowError(errors.notAnObject({ file, row: index + 1 }));
    const cells: Json[] = [];
    for (const [name, value] of Object.entries(line)) cells[columnOf(name, line)] = value;
    const row: Row = { number: index + 1, cells };
    if (oddNumber.test(source)) {
      try {
        checkFinite(line);
      } catch (error) {
        throw new FlowError(errors.inLine({ file, row: row.number, cause: toFailure(error) }));
      }
      row.spellings = [];
      const written = parseWithNumbers(source) as object;
      for (const [name, value] of Object.entries(written))
        if (typeof value === 'object' && value !== null) row.spellings[columnOf(name, line)] = stringify(value)!;
    }
    add(table, row);
  }
  return table;
}

/** Each object's JSON, with its numbers spelled as in the file. */
function linesOf(text: string, file: string): string[] {
  // No line of JSON Lines is a list, or a brace alone.
  if (!/^\s*(?:\[|\{\s*\n)/.test(text)) return text.split('\n');
  let list: unknown;
  try {
    list = parseWithNumbers(text);
  } catch (error) {
    throw new FlowError(errors.badJson({ file, cause: toFailure(error) }));
  }
  if (!Array.isArray(list)) throw new FlowError(errors.notAList({ file }));
  return list.map((item, index) => {
    const source = stringify(item);
    if (source?.startsWith('{')) return source;
    throw new FlowError(errors.itemNotAnObject({ file, item: index + 1, example: '{"name": "Ada"}' }));
  });
}
