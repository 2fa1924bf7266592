import Papa from 'papaparse';
import { rowBinder, type Conventions } from '../../adapters/table/bind-rows.ts';
import { fieldsOf, type Mapping } from '../../adapters/table/mapping.ts';
import { freeName, isGrid, nameKey, type Table } from '../../adapters/table/table.ts';
import { cached } from '../../core/cached.ts';
import { toJson, triggerInputs } from '../../core/engine/start.ts';
import { givenUser, userField } from '../../core/engine/state.ts';
import { findCause, FlowError } from '../../core/failure.ts';
import type { Plan } from '../../core/flow/plan.ts';
import type { Flow } from '../../core/flow/types.ts';
import { own, sameJson, toText, type Json, type JsonObject } from '../../core/json.ts';
import { countMarks } from '../../core/references/redactions.ts';
import { defineMessages } from '../../i18n/messages.ts';
import { filesColumn, isChatColumn, turnsCell, turnsColumn } from '../../runtime/evaluation/chat-case.ts';
import { cellOf, readEvaluation, suggestRowChecks, type Evaluation } from '../../runtime/evaluation/format.ts';
import type { Start } from '../../runtime/recording/entry.ts';
import { outputNames } from '../../runtime/rows.ts';
import { turnsInReach } from '../../runtime/runs/recent-turns.ts';
import { currentProgram } from '../analysis.ts';
import { currentFlow, edit } from '../document.ts';
import { notify } from '../notices.ts';
import { loadRun } from '../runs/history.ts';
import { stillDeclared } from '../runs/launch.ts';
import { errors } from './errors.ts';
import { openEvaluation } from './setup.ts';

const t = defineMessages({
  added: ['Added as case {number}.', '已添加为第 {number} 个用例。'],
  known: ['This is case {number} already.', '这已经是第 {number} 个用例。'],
  expected: ['It expects this answer: correct that if it is wrong.', '此回答已作为预期结果，如有误请修改。'],
  withTurns: ['It keeps the turns before it.', '之前的对话也一并保留。'],
  show: ['Show', '查看'],
  leftOut: ['Rows that were left out, as they are no cases: {rows}.', '以下行无法作为用例，已略过：{rows}。'],
});

const read = new WeakMap<JsonObject, Evaluation>();
const none: JsonObject = {};

/** Throws if it is damaged. It stays the same object until it is edited. */
export function evaluationOf({ evaluation = none }: Flow): Evaluation {
  return cached(read, evaluation, () => readEvaluation(evaluation));
}

export function editEvaluation(changes: Partial<Evaluation>, burst?: string): void {
  const next = { ...evaluationOf(currentFlow()), ...changes };
  // Reading it again would go through every case at each keystroke.
  read.set(next as JsonObject, next);
  edit((flow) => void Object.assign(flow, { evaluation: next }), burst);
}

/** A column for each output, named so that a check is suggested for it. */
export function expectedColumns(): string[] {
  const outputs = outputNames(currentProgram());
  return outputs.length > 1 ? outputs.map((name) => `expected_${name}`) : ['expected'];
}

/** The flow's fields, then the cases' other columns. A field takes the column that bears its name in any spelling. */
export function columnsOf(cases: readonly JsonObject[]): string[] {
  const used = [...new Set(cases.flatMap(Object.keys))];
  const fields = fieldsOf(currentProgram().main).map(
    ({ name }) => used.find((column) => nameKey(column) === nameKey(name)) ?? name,
  );
  return [...new Set([...fields, ...(cases.length > 0 ? used : expectedColumns())])];
}

/** Without `to`, the column is removed. */
export function withColumnRenamed(cases: JsonObject[], from: string, to?: string): JsonObject[] {
  return cases.map((each) =>
    Object.fromEntries(
      Object.entries(each).flatMap(([name, cell]) => (name !== from ? [[name, cell]] : to ? [[to, cell]] : [])),
    ),
  );
}

/** The checks and stubs that read the column follow it. */
export function renameColumn(from: string, to: string): void {
  const { cases, checks, stubs } = evaluationOf(currentFlow());
  const inJson = (column: string): string => JSON.stringify(cellOf(column)).slice(1, -1);
  const readers = JSON.stringify({ checks, stubs }).replaceAll(inJson(from), () => inJson(to));
  editEvaluation({ ...(JSON.parse(readers) as Partial<Evaluation>), cases: withColumnRenamed(cases, from, to) });
}

/** Adds a table's rows. A mapped column takes its field's name and type, so the command needs no mapping. */
export function addTable(table: Table, mapping: Mapping, conventions: Conventions): void {
  const plan = currentProgram().main;
  const fields = fieldsOf(plan).map(({ name }) => name);
  const bind = rowBinder(table, plan, mapping, conventions);
  const taken = new Set(fields);
  const columns = [
    ...fields.flatMap((name, index) => (mapping[index] === undefined ? [] : { name, at: mapping[index] })),
    ...table.columns.flatMap((name, at) =>
      mapping.includes(at) ? [] : { name: freeName(name || `column ${at + 1}`, taken), at },
    ),
  ];
  const leftOut: number[] = [];
  const added = table.rows.flatMap((row) => {
    const start = bind(row);
    // A bad cell is kept, to be mended in the grid. A line of totals, or one with too many cells, would look sound there.
    if (row.uncalculated?.length || (start.error && !findCause(start.error, 'table.inCell'))) {
      leftOut.push(row.number);
      return [];
    }
    const bound: JsonObject = start.error ? {} : { message: start.message ?? null, ...start.inputs };
    const cells = columns.map(({ name, at }): [string, Json] => {
      const cell = row.cells[at] ?? null;
      return [name, cell === null || (cell === '' && isGrid(table)) ? null : (own(bound, name) ?? cell)];
    });
    return [Object.fromEntries(cells)];
  });
  editEvaluation({ cases: [...evaluationOf(currentFlow()).cases, ...added] });
  if (leftOut.length > 0) notify(t('leftOut', { rows: leftOut.slice(0, 20).join(', ') }), { tone: 'warning' });
}

/**
 * The cases after cells from a spreadsheet were pasted at a place. If their first line names a column, it is a header:
 * the other lines are added at the end, by name.
 */
export function withPasted(cases: readonly JsonObject[], text: string, row: number, column: number): JsonObject[] {
  const lines = Papa.parse<string[]>(text.replace(/\r?\n$/, ''), { delimiter: '\t' }).data;
  const columns = columnsOf(cases);
  const named = (cell: string): string | undefined => columns.find((name) => nameKey(name) === nameKey(cell));
  const header = lines.length > 1 && lines[0]?.some(named) ? lines.shift() : undefined;
  const width = lines.reduce((most, { length }) => Math.max(most, length), 0);
  const taken = new Set<string>();
  const names = Array.from({ length: width }, (_, at) => {
    const title = header?.[at]?.trim();
    const name = header ? title && (named(title) ?? title) : columns[column + at];
    return freeName(name || `column ${column + at + 1}`, taken);
  });
  const next = [...cases];
  const from = header ? cases.length : row;
  for (const [index, cells] of lines.entries())
    next[from + index] = {
      ...next[from + index],
      ...Object.fromEntries(names.map((name, at) => [name, cells[at] || null])),
    };
  return next;
}

/** A run's start by column, with null where it has nothing. The first of `columns` are those of the fields. */
function cellsOf(start: Start, plan: Plan, columns: string[]): [string, Json][] {
  const { message, files, conversation } = start;
  const inputs = stillDeclared(start.inputs);
  const given: Partial<JsonObject> =
    plan.startedBy === 'chat'
      ? { [filesColumn]: files, ...inputs, message, [userField]: givenUser(inputs, conversation) }
      : triggerInputs(plan, inputs, message, files);
  const earlier = conversation && turnsCell(conversation);
  // A flow that only happened to be run from the chat may have no use for them.
  const recalls = conversation && (plan.startedBy === 'chat' || turnsInReach(plan, conversation).length > 0);
  const chat = { [filesColumn]: files, [turnsColumn]: recalls || earlier?.some(({ state }) => state) ? earlier : [] };
  return [
    ...fieldsOf(plan).map(({ name, default: usual }, index): [string, Json] => [
      columns[index] ?? name,
      own(given, name) ?? usual ?? null,
    ]),
    ...Object.entries(chat)
      .filter(([column]) => isChatColumn(plan, column))
      .map(([column, list]): [string, Json] => [column, list?.length ? toJson(list) : null]),
  ];
}

/** Adds what a run or a chat turn started with, and its answer in the columns that expect one. */
export async function addRunAsCase(runId: string): Promise<void> {
  const run = await loadRun(runId);
  if (!run || run.file.flows[0].id !== currentFlow().id) throw new FlowError(errors.runGone());
  const { start, lostSecret } = run.recording;
  if (start.startIsRedacted || (lostSecret && countMarks(start.conversation) > 0))
    throw new FlowError(errors.notACase());
  const { cases } = evaluationOf(currentFlow());
  const columns = columnsOf(cases);
  const program = currentProgram();
  const asked = cellsOf(start, program.main, columns);
  if (asked.every(([, value]) => value === null)) throw new FlowError(errors.noInput());
  const action = { label: t('show'), onSelect: () => openEvaluation('setup') };
  const same = cases.findIndex((each) => asked.every(([name, value]) => sameJson(own(each, name) ?? null, value)));
  if (same >= 0) return void notify(t('known', { number: same + 1 }), { action });
  const filled = asked.filter(([, value]) => value !== null);

  const output = run.result?.status === 'succeeded' ? run.result.output : {};
  const expected = columns.flatMap((column): [string, Json][] => {
    const [check] = suggestRowChecks([column], program);
    const value = check ? own(output, toText(check.field)) : undefined;
    return value === undefined ? [] : [[column, value]];
  });
  editEvaluation({
    cases: [...cases, Object.fromEntries([...columns.map((name) => [name, null]), ...filled, ...expected])],
  });
  const said = [
    t('added', { number: cases.length + 1 }),
    expected.length > 0 && t('expected'),
    filled.some(([name]) => name === turnsColumn) && t('withTurns'),
  ];
  notify(said.filter(Boolean).join(' '), { tone: 'success', action });
}
