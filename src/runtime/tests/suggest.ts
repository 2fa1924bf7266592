import type { SpanRecord, Trace } from '../../core/engine/trace.ts';
import { canonical, type JsonObject } from '../../core/json.ts';
import { callBreach, conductOf, toolCallsOf } from './checks.ts';
import type { Check } from './format.ts';

const mostCalls = 6;
/** Each is compared with all the others. */
const mostLookedAt = 100;

/** Checks that hold for a run: its outputs, and its first tool calls. */
export function suggestChecks(output: JsonObject, trace: Trace): Check[] {
  const outputs = Object.entries(output).map(([field, value]): Check => ({ type: 'equals', field, value }));
  const conduct = conductOf(output, trace);
  const calls = toolCallsOf(trace)
    .slice(0, mostLookedAt)
    .map((call): Check => {
      const check = { type: 'called', tool: call.subject.name, arguments: call.inputs } as const;
      const withResult = { ...check, result: call.ending?.output };
      // Another call with the same arguments may have had its result edited, or have failed.
      return isRepeatable(call) && !callBreach(withResult, conduct) ? withResult : check;
    });
  return [...outputs, ...[...new Map(calls.map((call) => [canonical(call), call])).values()].slice(0, mostCalls)];
}

/** Only a script that reads neither the clock nor chance is sure to give the same again. */
function isRepeatable({ exchanges, ending }: SpanRecord): boolean {
  const [only, ...others] = exchanges;
  // An edited result has no exchange, and is just what the user wants the tool to give.
  if (!only) return ending?.given === true;
  if (others.length > 0 || only.effect !== 'code' || !only.response) return false;
  const { seed = [], times = [] } = only.response.entropy ?? {};
  return seed.length + times.length === 0;
}
