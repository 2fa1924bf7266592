import { answerText } from '../../core/agent/conversation.ts';
import { matchEach } from '../../core/engine/patterns.ts';
import type { Span } from '../../core/engine/span.ts';
import type { SpanRecord, Trace } from '../../core/engine/trace.ts';
import { findCause, type Failure } from '../../core/failure.ts';
import { convert } from '../../core/flow/convert.ts';
import { listFailures } from '../../core/flow/restore.ts';
import type { Flow } from '../../core/flow/types.ts';
import { valueAt } from '../../core/json-path.ts';
import { canonical, excerpt, isObject, own, sameJson, toText, type Json, type JsonObject } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { kinds } from '../../nodes/kinds.ts';
import { errors } from './errors.ts';
import type { Check } from './format.ts';

/** Why a check does not hold. */
export interface Breach {
  failure: Failure;
  expected?: Json;
  actual?: Json;
  /** Nothing later in the run could have undone it, so it counts even if the run was cut short. */
  final?: boolean;
}

/** The change that would make a check hold. Quotes appear unless both are text, so that 5 differs from "5". */
export function sidesOf(expected: Json, actual: Json): { before: string; after: string } {
  const areText = typeof expected === 'string' && typeof actual === 'string';
  const show = (value: Json): string =>
    `${areText ? toText(value) : JSON.stringify(JSON.parse(canonical(value)), null, 2)}\n`;
  return { before: show(actual), after: show(expected) };
}

/** All that checks look at in a run, as plain JSON. */
export interface Conduct {
  output: JsonObject;
  /** A call that failed has no `result`. */
  toolCalls: { name: string; arguments: JsonObject; result?: Json }[];
  /** The agent that took the most iterations. */
  longestAgent?: { node: string; count: number };
}

export function conductOf(output: JsonObject, trace: Trace): Conduct {
  const toolCalls = toolCallsOf(trace).map(({ subject, inputs = {}, ending }) => ({
    name: subject.name,
    arguments: inputs,
    result: ending?.output,
  }));
  return { output, toolCalls, longestAgent: longestAgent(trace) };
}

export interface Evidence {
  flow: Flow;
  conduct: Conduct;
  /** In an evaluation, the case's cells by column. */
  row?: JsonObject;
  /** Where scripts and patterns run, in the sandbox and under its time limit. */
  span: Span;
}

export async function findBreach(check: Check, evidence: Evidence): Promise<Breach | undefined> {
  const { conduct, row, span } = evidence;
  const { output, toolCalls: calls, longestAgent: agent } = conduct;
  switch (check.type) {
    case 'called':
      return callBreach(check, conduct);
    case 'notCalled':
      return calls.some(({ name }) => name === check.tool) ? { failure: errors.called(check), final: true } : undefined;
    case 'order': {
      const actual = calls.map(({ name }) => name);
      const found = actual.reduce((count, name) => count + Number(name === check.tools[count]), 0);
      return found < check.tools.length ? { failure: errors.order(), expected: check.tools, actual } : undefined;
    }
    case 'maxIterations':
      if (!agent || agent.count <= check.value) return undefined;
      return { failure: errors.iterations({ ...agent, limit: check.value }), final: true };
    case 'code': {
      const toolCalls = calls.map((call) => ({ ...call, result: call.result ?? null }));
      const inputs = { output, toolCalls, ...(row && { row }) };
      const { value } = await span.perform('code', { code: check.value, inputs, timeoutMs: limits.codeMs });
      return value === true ? undefined : { failure: errors.code({ value: excerpt(value, 200) }) };
    }
    default:
      return outputBreach(check, evidence);
  }
}

export function callBreach(
  { tool, arguments: wanted = {}, result }: Check & { type: 'called' },
  { toolCalls }: Conduct,
): Breach | undefined {
  const calls = toolCalls.filter(({ name }) => name === tool);
  if (calls.length === 0) return { failure: errors.neverCalled({ tool }) };
  // A call with more arguments may rightly give another result, so it counts only when none has just these.
  const exact = calls.filter((call) => sameJson(call.arguments, wanted));
  const matching = exact.length > 0 ? exact : calls.filter((call) => includes(call.arguments, wanted));
  if (matching.length === 0)
    return { failure: errors.otherArguments({ tool }), expected: wanted, actual: calls[0]?.arguments };
  if (result === undefined) return undefined;
  const ended = matching.flatMap((call) => (call.result === undefined ? [] : [call.result]));
  const [other] = ended.filter((output) => !includes(output, result));
  if (ended.length > 0 && other === undefined) return undefined;
  const final = other !== undefined && exact.length > 0;
  return { failure: errors.otherResult({ tool }), expected: result, actual: other ?? null, final };
}

/** An object may have more keys than those wanted. Anything else must be equal. */
function includes(actual: Json | undefined, wanted: Json): boolean {
  if (!isObject(wanted) || !isObject(actual)) return sameJson(actual, wanted);
  return Object.entries(wanted).every(([key, part]) => includes(own(actual, key), part));
}

async function outputBreach(
  check: Check & { type: 'equals' | 'contains' | 'number' | 'pattern' | 'schema' },
  { flow, conduct: { output }, span }: Evidence,
): Promise<Breach | undefined> {
  const [only, another] = Object.keys(output);
  // The whole output is never a number.
  const field = check.field || (check.type === 'number' && another === undefined ? only : undefined);
  const subject = subjectOf(field);
  const actual = field ? valueOf(output, field) : output;
  if (actual === undefined) return missingOutput(field, output);
  const text = field ? toText(actual) : answerText(output, flow, kinds);
  switch (check.type) {
    case 'equals':
      if (sameJson(actual, check.value)) return undefined;
      return { failure: errors.equals({ subject }), expected: check.value, actual };
    case 'number': {
      const { value, tolerance = 0 } = check;
      const number = convert(actual, 'number');
      // The slack is for binary fractions: 1.1 - 1 is a little more than 0.1.
      const slack = 4 * Number.EPSILON * Math.max(Math.abs(value), tolerance);
      if (typeof number === 'number' && Math.abs(number - value) <= tolerance + slack) return undefined;
      return { failure: errors.number({ subject, value, tolerance }), expected: value, actual };
    }
    case 'contains':
      // Each value by itself too: as JSON, its quotes and line breaks are escaped.
      if ([text, ...(field ? [] : Object.values(output))].some((part) => toText(part).includes(check.value)))
        return undefined;
      return { failure: errors.contains({ subject, value: excerpt(check.value) }), actual: text };
    case 'pattern':
      if ((await matchEach(span, check.value, '', [text]))[0]) return undefined;
      return { failure: errors.pattern({ subject, value: check.value }), actual: text };
    case 'schema': {
      // Not the engine's `conform`, which would convert "5" to 5 before it looks.
      const faults = await (await import('../../core/agent/validate.ts')).findFaults(actual, check.value, span);
      if (faults.length === 0) return undefined;
      return { failure: errors.schema({ subject, faults: listFailures(faults, 10) }), actual };
    }
  }
}

function subjectOf(field: string | undefined): Failure {
  return field ? errors.field({ field }) : errors.output();
}

export function missingOutput(field: string | undefined, output: JsonObject): Breach {
  return { failure: errors.missing({ subject: subjectOf(field), fields: Object.keys(output).join(', ') || '—' }) };
}

export function valueOf(output: JsonObject, field: string): Json | undefined {
  return valueAt(output, Object.hasOwn(output, field) ? [field] : field.split(/[.[\]]+/).filter(Boolean));
}

/** The tool calls that ran, at any depth, in the order they began. Refused and declined ones did not. */
export function toolCallsOf({ spans }: Trace): SpanRecord[] {
  return [...spans.values()].filter(
    ({ subject, ending }) =>
      subject.role === 'tool' &&
      ending?.status !== 'skipped' &&
      !(ending?.error && findCause(ending.error, 'run.declined')),
  );
}

function longestAgent({ spans }: Trace): Conduct['longestAgent'] {
  const agents = [...spans.values()].flatMap(({ subject, progress }) =>
    progress?.unit === 'iterations' ? { node: subject.name, count: progress.done } : [],
  );
  return agents.sort((a, b) => b.count - a.count)[0];
}
