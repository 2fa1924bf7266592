import { userField } from '../../core/engine/state.ts';
import { FlowError, type Failure } from '../../core/failure.ts';
import type { Plan } from '../../core/flow/plan.ts';
import type { Field } from '../../core/flow/types.ts';
import { writtenResource } from '../../nodes/resources.ts';
import { errors } from './errors.ts';
import { isGrid, nameKey, type Table } from './table.ts';

/** What a flow takes from a row. */
export type RowTarget = Pick<Plan, 'fields' | 'startedBy' | 'flow'>;

/** For each of `fieldsOf` the flow, the index of its column, if it has one. */
export type Mapping = readonly (number | undefined)[];

/** By field, the name of a column to read in place of the field's own. */
type ChosenColumns = ReadonlyMap<string, string>;

/** A Chat trigger allows no field of this name. */
const message: Field = { name: 'message', type: 'text', required: true };

const user: Field = { name: userField, type: 'text' };

/** The trigger's fields, after the chat message if the flow takes one. A chat that keeps user state takes the user too. */
export function fieldsOf({ fields, startedBy, flow }: RowTarget): Field[] {
  if (startedBy !== 'chat') return fields;
  const lacksUser =
    !fields.some(({ name }) => name === userField) &&
    flow.nodes.some((node) => writtenResource(node, 'stateScope') === 'user');
  return [message, ...fields, ...(lacksUser ? [user] : [])];
}

/** The columns that bear a field's name: exactly if any does, else but for case and spaces. */
function columnsNamed({ columns }: Table, { name }: { name: string }): number[] {
  const having = (same: (column: string) => boolean): number[] =>
    columns.flatMap((column, index) => (same(column) ? index : []));
  const exact = having((column) => column === name);
  return exact.length > 0 ? exact : having((column) => nameKey(column) === nameKey(name));
}

/** Gives each field the one column of its name. */
export function suggestMapping(table: Table, flow: RowTarget): Mapping {
  return fieldsOf(flow).map((field) => {
    const [column, another] = columnsNamed(table, field);
    return another === undefined ? column : undefined;
  });
}

/** The first field that must have a column and has none. Without any column, every row would be the same run. */
export function unmappedField(flow: RowTarget, mapping: Mapping): Field | undefined {
  const fields = fieldsOf(flow);
  const needed = fields.find(
    (field, index) => mapping[index] === undefined && field.required && field.default === undefined,
  );
  return needed ?? (mapping.every((column) => column === undefined) ? fields[0] : undefined);
}

/** For each of `fieldsOf` the flow, the name of its column: the one `chosen` for it, or its own. */
export function wantedColumns(flow: RowTarget, chosen: ChosenColumns): { name: string }[] {
  return fieldsOf(flow).map(({ name }) => ({ name: chosen.get(name) ?? name }));
}

/** The mapping by name, for when nobody can be asked. Throws if it is incomplete or in doubt. */
export function mapByName(table: Table, flow: RowTarget, chosen: ChosenColumns = new Map()): Mapping {
  const { file } = table;
  const columns = table.columns.slice(0, 30).join(', ');
  const mapping = wantedColumns(flow, chosen).map((wanted) => {
    const [column, another] = columnsNamed(table, wanted);
    if (another !== undefined) throw new FlowError(errors.twoColumns({ file, field: wanted.name }));
    return column;
  });
  for (const [index, { name: field }] of fieldsOf(flow).entries()) {
    const column = chosen.get(field);
    if (column !== undefined && mapping[index] === undefined)
      throw new FlowError(errors.noChosenColumn({ file, column, field, columns }));
  }
  const missing = unmappedField(flow, mapping);
  if (missing) throw new FlowError(errors.noColumn({ file, field: missing.name, columns }));
  return mapping;
}

/** The unread columns that may hold a field's values: its name in another spelling, or a key that lines have in its place. */
export function doubtsAbout(table: Table, flow: RowTarget, mapping: Mapping): Failure[] {
  const { columns, rows } = table;
  const unread = [...columns.keys()].filter((column) => !mapping.includes(column));
  return fieldsOf(flow).flatMap(({ name: field }, index) => {
    const read = mapping[index];
    if (read === undefined) return [];
    const lacking = isGrid(table) ? [] : rows.filter(({ cells }) => cells[read] === undefined);
    return unread.flatMap((column) => {
      const names = { field, read: columns[read]!, other: columns[column]! };
      if (nameKey(names.other) === nameKey(names.read)) return errors.alikeColumn(names);
      const row = lacking.find(({ cells }) => cells[column] !== undefined);
      // A key that some line has beside the field's own is other data.
      const standsIn = row && !rows.some(({ cells }) => cells[read] !== undefined && cells[column] !== undefined);
      return standsIn ? errors.strayKey({ ...names, row: row.number }) : [];
    });
  });
}

/** Names the fields that no column fills, but for those `given` another way. Beside an unread column, one is often misspelt. */
export function unfilledFields(
  { columns }: Table,
  flow: RowTarget,
  mapping: Mapping,
  given: readonly string[] = [],
): Failure[] {
  const listed = (names: string[]): string => `"${names.slice(0, 30).join('", "')}"`;
  const unfilled = fieldsOf(flow).flatMap(({ name }, index) =>
    mapping[index] === undefined && !given.includes(name) ? name : [],
  );
  if (unfilled.length === 0) return [];
  const fields = listed(unfilled);
  const unread = columns.filter((name, column) => name && !mapping.includes(column));
  return [
    unread.length > 0 ? errors.unfilledBesideUnread({ fields, columns: listed(unread) }) : errors.unfilled({ fields }),
  ];
}

/** All that a user should hear before the rows run, where no form shows it. */
export function warningsAbout(table: Table, flow: RowTarget, mapping: Mapping, given?: readonly string[]): Failure[] {
  const { titles, sheet = '', sheets = [] } = table;
  const others = sheets.flatMap(({ name }) => (name === sheet ? [] : name));
  return [
    ...(others.length > 0 ? [errors.otherSheets({ sheet, others: others.join(', ') })] : []),
    ...(titles.length > 0 ? [errors.titles({ text: titles.join(' / ').slice(0, 200) })] : []),
    ...unfilledFields(table, flow, mapping, given),
    ...doubtsAbout(table, flow, mapping).slice(0, 10),
  ];
}
