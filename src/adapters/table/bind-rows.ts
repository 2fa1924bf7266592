import { userField } from '../../core/engine/state.ts';
import { FlowError, toFailure, type Failure } from '../../core/failure.ts';
import { takesFiles, type FileValue } from '../../core/files/file.ts';
import { bindField, isAbsent } from '../../core/flow/fields.ts';
import type { Field } from '../../core/flow/types.ts';
import { bareIntegersIn, takesJsonText } from '../../core/integers.ts';
import { toText, type Json, type JsonObject } from '../../core/json.ts';
import type { DateOrder } from './dates.ts';
import { errors } from './errors.ts';
import { fieldsOf, mapByName, type Mapping, type RowTarget } from './mapping.ts';
import type { DecimalMark } from './numbers.ts';
import { dateSpeller, numberSpeller, tidy } from './spellings.ts';
import { isGrid, type Row, type Table } from './table.ts';

/** What a run starts with, or why the row cannot be run. */
export type BoundRow =
  { inputs: JsonObject; message?: string; files?: FileValue[]; error?: undefined } | { error: Failure };

/** The user's word on what a file leaves ambiguous. */
export interface Conventions {
  decimalMark?: DecimalMark;
  dateOrder?: DateOrder;
}

const yes = /^(?:true|t|yes|y|on|1|是|真|对|wahr|ja|vrai|oui|verdadero|s[ií]|[✓✔√])$/i;
const no = /^(?:false|f|no|n|off|0|否|假|错|falsch|nein|faux|non|falso|[✗✘×])$/i;

/** Gives a function from a row to what its run starts with. A blank cell is absent. */
export function rowBinder(
  table: Table,
  flow: RowTarget,
  mapping: Mapping = mapByName(table, flow),
  { decimalMark, dateOrder }: Conventions = {},
): (row: Row) => BoundRow {
  const mapped = fieldsOf(flow).flatMap((field, index) =>
    mapping[index] === undefined ? [] : { field, column: mapping[index] },
  );
  const numberColumns = mapped.filter(({ field }) => field.type === 'number').map(({ column }) => column);
  const spellNumber = numberSpeller(table, numberColumns, decimalMark);
  const spellDate = dateSpeller(table, dateOrder);
  const total = totalRow(table);

  function read(cell: Json | undefined, { type }: Field, column: number): Json | undefined {
    if (typeof cell === 'number' && type === 'boolean') return read(String(cell), { name: '', type }, column);
    if (typeof cell !== 'string') return cell;
    // ="00123" is how exports keep Excel from dropping the zeros.
    const text = table.separator ? cell.replace(/^="([^"]*)"$/, '$1') : cell;
    if (type === 'text') return text === '' && isGrid(table) ? undefined : text;
    if (type === 'array' || type === 'object') return text;
    // Most cells are plain already, and need not go through the patterns for other spellings.
    if (type === 'number' ? /^\d+(?:\.\d\d?)?$/.test(text) : type === 'datetime' && /^\d{4}-\d\d-\d\d$/.test(text))
      return text;
    if (type === 'number') return spellNumber(text, column);
    if (type === 'datetime') return spellDate(text, column);
    const plain = tidy(text);
    return yes.test(plain) || (!no.test(plain) && plain);
  }

  return ({ number: row, cells, spellings, uncalculated }) => {
    const { columns } = table;
    if (cells.length > columns.length)
      return { error: errors.extraCells({ row, count: cells.length, columns: columns.length }) };
    if (row === total?.number) return { error: errors.summary({ row, value: toText(cells.find(Boolean)) }) };
    const values: [string, Json][] = [];
    for (const { field, column } of mapped) {
      try {
        if (uncalculated?.includes(column))
          throw new FlowError(errors.uncalculated({ formula: toText(cells[column]) }));
        const isSpelled = typeof cells[column] === 'object' ? takesJsonText(field) : field.type === 'text';
        const cell = read((isSpelled ? spellings?.[column] : undefined) ?? cells[column], field, column);
        if (takesFiles(field) && isPath(cell)) throw new FlowError(errors.path({ value: toText(cells[column]) }));
        const value = bindField(field, cell, flow.flow.name);
        // Passed on as the row's own, a default would give every row without a user the same user's state.
        if (field.name === userField && isAbsent(cell, field)) continue;
        // Only the text tells which large integers were written as numbers.
        const staysText = takesJsonText(field) && typeof cell === 'string' && bareIntegersIn(cell).length > 0;
        values.push([field.name, staysText ? cell : value]);
      } catch (error) {
        if (!(error instanceof FlowError)) throw error;
        return { error: errors.inCell({ row, column: columns[column]!, cause: toFailure(error) }) };
      }
    }
    const inputs = Object.fromEntries(values.filter(([, value]) => value !== null));
    if (flow.startedBy !== 'chat') return { inputs };
    const { message, ...fields } = inputs;
    return { inputs: fields, message: message as string };
  };
}

/** Only the command opens a path, and only in a table that its user names: a flow's cases may be a stranger's. */
const isPath = (cell: Json | undefined): boolean =>
  [cell].flat().some((each) => typeof each === 'string' && each.trim() !== '' && !/^\s*(?:\[\s*)?[{\]]/.test(each));

/** A last row that opens with a word for a sum, and lacks a cell that every other row has. */
function totalRow(table: Table): Row | undefined {
  const { rows, columns } = table;
  const last = rows.at(-1);
  const label = toText(last?.cells.find(Boolean));
  if (
    !last ||
    !isGrid(table) ||
    rows.length < 2 ||
    !/^(?:(?:grand |sub)?totals?|sum|合计|总计|小计)[:：]?$/i.test(label)
  )
    return undefined;
  const othersHave = (column: number): boolean => rows.every((row) => row === last || toText(row.cells[column]));
  // A label that is merged across columns stands in each of them.
  const lacks = (column: number): boolean =>
    !toText(last.cells[column]) || (last.cells[column - 1] === label && last.cells[column] === label);
  return columns.some((_name, column) => lacks(column) && othersHave(column)) ? last : undefined;
}
