import * as z from 'zod/mini';
import { nameKey, type Table } from '../../adapters/table/table.ts';
import { FlowError, type Failure } from '../../core/failure.ts';
import type { Plans } from '../../core/flow/plans.ts';
import { describeIssue, json, jsonObject, whole } from '../../core/flow/shape.ts';
import { describeUnknownKey, unknownKeys } from '../../core/flow/unknown-keys.ts';
import { own, type JsonObject } from '../../core/json.ts';
import { outputNames } from '../rows.ts';
import { check } from '../tests/format.ts';
import { errors } from './errors.ts';

const text = z.string().check(z.minLength(1));
const field = z.optional(z.string());

const rowCheck = z.discriminatedUnion('type', [
  ...check.def.options,
  z.object({ type: z.literal('judge'), field, rubric: text, connection: z.optional(text), model: z.optional(text) }),
]);

const stub = z.object({
  /** A tool's name, or the id of a step. */
  name: text,
  /** An HTTP response's body, an MCP tool's result, or the fields that answer a question. */
  result: json,
  status: z.optional(whole(200, 599)),
});

const evaluation = z.object({
  /** Where the cases come from, and who labelled them. */
  description: z.optional(z.string()),
  /** As written, with `{{row.COLUMN}}` in any place. `readCheck` validates one once its cells are filled in. */
  checks: z._default(z.array(jsonObject), []),
  stubs: z._default(z.array(stub), []),
  /** Each by column. */
  cases: z._default(z.array(jsonObject), []),
});

export type RowCheck = z.infer<typeof rowCheck>;
export type Stub = z.infer<typeof stub>;
export type Evaluation = z.infer<typeof evaluation>;

/** A misspelt key is refused too, or less would be checked than the file says. */
function read<T>(schema: z.ZodMiniType<T>, data: JsonObject, wrap = (cause: Failure) => cause): T {
  const { data: parsed, error } = schema.safeParse(data);
  if (error) throw new FlowError(wrap(describeIssue(error.issues[0]!, data)));
  const [unknown] = unknownKeys(schema, data);
  if (unknown) throw new FlowError(wrap(describeUnknownKey(unknown)));
  return parsed;
}

/** Validates a flow's `evaluation`. */
export function readEvaluation(data: JsonObject = {}): Evaluation {
  return read(evaluation, data, (cause) => errors.damaged({ cause }));
}

export function readCheck(data: JsonObject): RowCheck {
  return read(rowCheck, data);
}

export function tableOf(cases: readonly JsonObject[], file = 'cases'): Table {
  const columns = [...new Set(cases.flatMap(Object.keys))];
  const rows = cases.map((each, index) => ({
    number: index + 1,
    cells: columns.map((column) => own(each, column) ?? null),
  }));
  return { file, columns, rows, titles: [] };
}

/** How a check or a stub names a column. */
export function cellOf(column: string): string {
  return /^[\p{L}_][\p{L}\p{N}_]*$/u.test(column) ? `{{row.${column}}}` : `{{row[${JSON.stringify(column)}]}}`;
}

const expectation = /expected|expect|groundtruth|reference|correct|gold|target|label|预期|期望|标准|正确/;

/** An `equals` check for each column that is named like `expected` or `expected_category`, if its output is plain. */
export function suggestRowChecks(columns: readonly string[], plans: Plans): JsonObject[] {
  const outputs = outputNames(plans);
  return columns.flatMap((column) => {
    const rest = nameKey(column).replace(expectation, '');
    if (rest === nameKey(column) || plans.main.fields.some(({ name }) => name === column)) return [];
    const isGeneral = outputs.length === 1 && /^(?:answer|output|result|value|答案|输出|结果|值)?$/.test(rest);
    const field = outputs.find((name) => isGeneral || nameKey(name) === rest);
    return field === undefined ? [] : { type: 'equals', field, value: cellOf(column) };
  });
}
