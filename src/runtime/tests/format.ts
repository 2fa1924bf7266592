import * as z from 'zod/mini';
import type { Conversation, Turn } from '../../core/agent/conversation.ts';
import { FlowError, toFailure, type Failure } from '../../core/failure.ts';
import { describeIssue, json, jsonObject, whole } from '../../core/flow/shape.ts';
import { describeUnknownKey, unknownKeys } from '../../core/flow/unknown-keys.ts';
import { isObject, toText, type JsonObject } from '../../core/json.ts';
import type { Entry } from '../recording/entry.ts';
import { packedRun, packRuns } from '../recording/pack.ts';
import { errors } from './errors.ts';

/** A path into the flow's output, such as `order.items[0]`. Unset for all of it. */
const field = z.optional(z.string());
const text = z.string().check(z.minLength(1));

export const check = z.discriminatedUnion('type', [
  z.object({ type: z.literal('equals'), field, value: json }),
  z.object({ type: z.literal('contains'), field, value: text }),
  z.object({ type: z.literal('number'), field, value: z.number(), tolerance: z.optional(z.number().check(z.gte(0))) }),
  z.object({ type: z.literal('pattern'), field, value: text }),
  z.object({ type: z.literal('schema'), field, value: jsonObject }),
  z.object({ type: z.literal('code'), value: text }),
  z.object({ type: z.literal('called'), tool: text, arguments: z.optional(jsonObject), result: z.optional(json) }),
  z.object({ type: z.literal('notCalled'), tool: text }),
  z.object({ type: z.literal('order'), tools: z.array(text).check(z.minLength(1)) }),
  z.object({ type: z.literal('maxIterations'), value: whole(1) }),
]);

const isTurn = (value: unknown): boolean =>
  isObject(value) && typeof value.message === 'string' && isObject(value.memory);

const turn = z.extend(packedRun, {
  /** The turns just before it that failed or were stopped. They do not run, but are part of what was said. */
  unanswered: z.optional(z.array(z.custom<Turn>(isTurn))),
  /** Pinned outputs and edited results, by span. They stand in for their nodes. */
  known: z.optional(jsonObject),
  /** The ids of the only steps to run. */
  only: z.optional(z.array(z.string())),
  checks: z._default(z.array(check), []),
});

const flowTest = z.object({
  id: z.string(),
  name: text,
  /** What had been said before the first turn. */
  conversation: z.optional(z.custom<Conversation>((value) => isObject(value) && Array.isArray(value.turns))),
  turns: z.array(turn).check(z.minLength(1)),
});

export type Check = z.infer<typeof check>;
export type FlowTest = z.infer<typeof flowTest>;
export type RecordedTurn = Omit<FlowTest['turns'][number], 'entries'> & { entries: Entry[] };

/** Validates one of a flow's `tests`. */
export function readTest(data: JsonObject, index: number): FlowTest {
  const { data: test, error } = flowTest.safeParse(data);
  if (error) throw new FlowError(errors.damaged({ number: index + 1, cause: describeIssue(error.issues[0]!, data) }));
  // A misspelt key would check less than the test says. What was recorded has a format of its own.
  const unknown = unknownKeys(flowTest, data).find(({ at }) => at[2] !== 'entries');
  if (unknown) throw new FlowError(errors.damaged({ number: index + 1, cause: describeUnknownKey(unknown) }));
  return test;
}

/** One of a flow's `tests` as it stands in the file, with what it says or why it cannot be read. */
export type SavedTest = { key: string; data: JsonObject } & (
  { test: FlowTest; fault?: undefined } | { test?: undefined; fault: Failure }
);

export function readTests(tests: readonly JsonObject[] = []): SavedTest[] {
  return withKeys(tests).map(({ key, data }, index) => {
    try {
      return { key, data, test: readTest(data, index) };
    } catch (error) {
      return { key, data, fault: toFailure(error) };
    }
  });
}

/** A test's key is its id. In a file that was edited by hand it may have none, or share one: then its name counts. */
export function withKeys(tests: readonly JsonObject[] = []): { key: string; data: JsonObject }[] {
  const taken = new Set<string>();
  return tests.map((data) => {
    let key = toText(data.id);
    for (let copy = 1; !key || taken.has(key); copy++) key = `${toText(data.name)} ${copy}`;
    taken.add(key);
    return { key, data };
  });
}

/** A flow's file never holds a provider's address, which a model's failure may name. */
export function packTurns(turns: readonly RecordedTurn[]): FlowTest['turns'] {
  const withoutAddress = (message: string): string => message.replace(/https?:\/\/\S+/g, '[address]');
  const withPlainFailure = (entry: Entry): Entry => {
    if (entry.effect !== 'model' || !entry.error) return entry;
    // A node's `retry.statuses` goes by the status.
    const { status } = entry.error.values;
    const values: Failure['values'] = typeof status === 'number' ? { status } : {};
    return { ...entry, error: { code: 'unexpected', values, message: entry.error.message } };
  };
  let text = JSON.stringify(packRuns(turns.map((turn) => ({ ...turn, entries: turn.entries.map(withPlainFailure) }))));
  // A flow that goes on past the failure may quote it in requests and outputs, as text or inside JSON text.
  const quoted = (message: string): string => JSON.stringify(message).slice(1, -1);
  for (const { effect, error } of turns.flatMap(({ entries }) => entries)) {
    if (effect !== 'model' || !error) continue;
    const [was, now] = [quoted(error.message), quoted(withoutAddress(error.message))];
    text = text.replaceAll(was, () => now).replaceAll(quoted(was), () => quoted(now));
  }
  return JSON.parse(text) as FlowTest['turns'];
}
