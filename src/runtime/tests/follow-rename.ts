import type { Plan } from '../../core/flow/plan.ts';
import type { Flow } from '../../core/flow/types.ts';
import { withKeyRenamed } from '../../core/json-path.ts';
import { isObject, listOf, objectOf, type Json, type JsonObject } from '../../core/json.ts';

function mapped(list: Json | undefined, change: (item: JsonObject) => JsonObject): Json | undefined {
  return Array.isArray(list) ? list.map((item) => (isObject(item) ? change(item) : item)) : list;
}

/** A copy with the keys that it has changed. Tests are edited as they are written, as one may be damaged. */
function changed(record: JsonObject, changes: Record<string, Json | undefined>): JsonObject {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, changes[key] ?? value]));
}

/** The flow of `after`, with its tests and evaluation using the new name of the field or output that was renamed since `before`. */
export function withTestsFollowing(before: Plan, after: Plan, from: string, to: string): Flow {
  const { flow } = after;
  const takes = ({ fields }: Plan): boolean => fields.some(({ name }) => name === from);
  const gives = ({ endingNodes }: Plan): boolean => endingNodes.some(({ node }) => Object.hasOwn(node.inputs, from));
  const [isField, isOutput] = [takes(before) && !takes(after), gives(before) && !gives(after)];
  if (!isField && !isOutput) return flow;
  const rename = (value: Json | undefined): Json | undefined =>
    isObject(value) ? withKeyRenamed(value, from, to) : value;

  function followOutput(check: JsonObject): JsonObject {
    const { type, field, value } = check;
    if (typeof field !== 'string') return type === 'equals' ? changed(check, { value: rename(value) }) : check;
    const rest = field.slice(from.length);
    return field.startsWith(from) && /^(?:$|[.[])/.test(rest) ? { ...check, field: to + rest } : check;
  }

  function follow(turn: JsonObject): JsonObject {
    return isField
      ? changed(turn, { inputs: rename(turn.inputs), defaults: rename(turn.defaults) })
      : changed(turn, { checks: mapped(turn.checks, followOutput) });
  }

  /** A case's column fills the field of its name, and checks and stubs may read it too. */
  function followField(evaluation: JsonObject): JsonObject {
    const { cases, ...rest } = evaluation;
    const isFree = listOf(cases).every((each) => !Object.hasOwn(objectOf(each), to));
    if (!isFree || !listOf(cases).some((each) => Object.hasOwn(objectOf(each), from))) return evaluation;
    const spellings = [`row.${from}`, `row[${JSON.stringify(from)}]`, `row['${from}']`];
    const renamed = (all: string, cell: string): string => (spellings.includes(cell) ? `{{row.${to}}}` : all);
    const reworded = (_key: string, value: unknown): unknown =>
      typeof value === 'string' ? value.replace(/\{\{\s*(row[.[].*?)\s*\}\}/g, renamed) : value;
    return {
      ...(JSON.parse(JSON.stringify(rest), reworded) as JsonObject),
      cases: listOf(cases).map((each) => rename(each) ?? each),
    };
  }

  const { tests, evaluation } = flow;
  return {
    ...flow,
    ...(tests && { tests: tests.map((test) => changed(test, { turns: mapped(test.turns, follow) })) }),
    ...(evaluation && { evaluation: isField ? followField(evaluation) : follow(evaluation) }),
  };
}
