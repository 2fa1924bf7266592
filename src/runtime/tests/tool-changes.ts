import { sameButRedacted } from '../../adapters/secrets/records.ts';
import type { ToolMessage } from '../../core/agent/message.ts';
import type { CodeResponse, ModelRequest } from '../../core/engine/host.ts';
import { findRefusal } from '../../core/engine/retry.ts';
import type { SpanRecord, Trace } from '../../core/engine/trace.ts';
import type { Json } from '../../core/json.ts';
import { lineage, placeOf, type Entry } from '../recording/entry.ts';
import { Tape, type Clean } from '../recording/tape.ts';
import { toolCallsOf, type Breach } from './checks.ts';
import { errors } from './errors.ts';
import type { RanTurn } from './turns.ts';

/**
 * The tools that now do something else for the same call, in a turn from `walkThrough`. That changes later requests,
 * just as an edited prompt does, but it is a fault until the user says otherwise.
 */
export function changedTools(ran: RanTurn, clean: Clean): Breach[] {
  for (const find of [changedResults, changedScripts, () => newlyThrowing(ran)]) {
    const found = find(ran, clean);
    if (found.length > 0) return found;
  }
  return [];
}

/** Compares what the model is told now with what it was told. Tests of every version hold that. */
function changedResults({ turn, entries, trace }: RanTurn, clean: Clean): Breach[] {
  const tape = new Tape(turn.entries);
  // A call that is refused, because the tool or a parameter has a new name, tells nothing of the tool's code.
  const ran = new Set(toolCallsOf(trace).map(({ subject }) => subject.name));
  return entries
    .filter(({ effect }) => effect === 'model')
    .flatMap((entry) => {
      const recorded = tape.take(tape.at(entry));
      const before = recorded ? latestResults(recorded) : [];
      return latestResults(entry).flatMap(({ callId, name, content }, place): Breach[] => {
        const [was, actual] = [before[place], clean(content)];
        if (was?.callId !== callId || !ran.has(name) || sameButRedacted(was.content, actual)) return [];
        return [{ failure: errors.toolChanged({ tool: name }), expected: was.content, actual }];
      });
    });
}

function latestResults({ request }: Entry): ToolMessage[] {
  const { messages = [] } = request as Partial<ModelRequest>;
  const since = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  return since.filter((message) => message.role === 'tool');
}

/** The edited scripts inside a tool, such as a subflow, which give another value and so make it send something else. */
function changedScripts({ turn, entries, trace }: RanTurn, clean: Clean): Breach[] {
  const tape = new Tape(turn.entries, clean);
  const sendsOther = new Set<SpanRecord | undefined>();
  for (const { key: span, exchanges } of trace.spans.values()) {
    for (const { effect, request } of exchanges) {
      const call = { span, effect, request: request ?? {} } as Entry;
      if (effect !== 'code' && !tape.take(tape.match(call) ?? tape.matchRedacted(call)))
        sendsOther.add(outermostCall(trace, span));
    }
  }
  return entries.flatMap((entry): Breach[] => {
    const call = entry.effect === 'code' ? outermostCall(trace, entry.span) : undefined;
    const was = call && sendsOther.has(call) && tape.take(tape.at(entry));
    if (!call || !was || sameButRedacted(was.request.code, entry.request.code)) return [];
    const [expected, actual] = [outcomeOf(was), clean(outcomeOf(entry))];
    if (sameButRedacted(expected, actual)) return [];
    const node = trace.spans.get(entry.span)?.subject.name ?? '';
    return [{ failure: errors.scriptChanged({ tool: call.subject.name, node }), expected, actual }];
  });
}

function outermostCall({ spans }: Trace, span: string): SpanRecord | undefined {
  return lineage(span)
    .map((key) => spans.get(key))
    .findLast((each) => each?.subject.role === 'tool');
}

function outcomeOf({ response, error }: Entry): Json {
  return error ? error.message : ((response as CodeResponse | undefined)?.value ?? null);
}

/**
 * Scripts that fail where they did not, and which the flow goes on past. A recording keeps every script that failed.
 * A live model may make the same call at another step, so there only the node counts.
 */
export function newlyThrowing({ turn, entries, trace }: RanTurn, isLive = false): Breach[] {
  const keyOf = (span: string): string => (isLive ? placeOf(span).join('/') : span);
  const failedBefore = new Set(turn.entries.filter(({ error }) => error).map(({ span }) => keyOf(span)));
  return entries.flatMap(({ effect, span, error: cause }) => {
    const node = trace.spans.get(span)?.subject.name ?? '';
    return effect === 'code' && cause && !failedBefore.has(keyOf(span))
      ? { failure: errors.nodeFailed({ node, cause }) }
      : [];
  });
}

/** The failures that a run went on past, as an agent does when a tool fails. The run's status hides them. */
export function hiddenFailures({ spans }: Trace): Breach[] {
  return [...spans.values()].flatMap(({ subject, ending, parent }) => {
    const cause = ending?.status === 'failed' && !spans.get(parent ?? '')?.ending?.error && ending.error;
    return cause && !findRefusal(cause) ? { failure: errors.nodeFailed({ node: subject.name, cause }) } : [];
  });
}
