import { rootSpan, stepSpan } from '../../core/engine/events.ts';
import type { RunOptions } from '../../core/engine/run.ts';
import type { Trace } from '../../core/engine/trace.ts';
import { reachableFrom } from '../../core/flow/graph.ts';
import { stepsBehind, type Plan, type PlanNode } from '../../core/flow/plan.ts';
import type { Json } from '../../core/json.ts';
import { isWithin, succeeded, type Entry } from './entry.ts';
import type { GuardOptions } from './guard.ts';

export type Part = { kind: 'changed' | 'resume' } | { kind: 'node' | 'upTo' | 'from'; nodeId: string };

/** Outputs that a run was given instead of working them out. */
export type Known = [span: string, output: Json][];

/** What to run, and what to take from an earlier run. */
export type ReusePlan = Pick<RunOptions, 'known' | 'only'> & Pick<GuardOptions, 'reuses' | 'isFresh' | 'past'>;

/** The step of the main flow that a span lies in. */
function stepOf(span: string): string | undefined {
  return span.split('/', 2)[1];
}

/**
 * What changed is never worked out from the flow: a request that equals a recorded one gets its answer,
 * and any edit that matters changes a request.
 */
export function planPart(plan: Plan, part: Part, earlier: Trace, pins: ReadonlyMap<string, Json>): ReusePlan {
  const known = bySpan(pins);
  if (!('nodeId' in part)) {
    const failing = reachableFrom(part.kind === 'resume' ? [rootSpan] : [], (key) =>
      earlier.spans.get(key)!.children.filter((child) => earlier.spans.get(child)!.ending?.status === 'failed'),
    );
    // A failure that the run got past is part of how it came to where it is resumed.
    const gotPast = (span: string): boolean => !!earlier.spans.get(span)?.exchanges.length && !failing.has(span);
    return { known, reuses: (entry) => succeeded(entry) || (part.kind === 'resume' && gotPast(entry.span)) };
  }

  const targets = stepsBehind(plan.node(part.nodeId));
  const downstream = reachableFrom(targets, ({ after }) => after);
  const fresh = idsOf(part.kind === 'from' ? downstream : targets);
  for (const id of idsOf(targets)) known.delete(stepSpan(id));
  if (part.kind !== 'upTo') {
    const quoted = stepsWithQuotedTools(plan);
    for (const step of plan.nodes) {
      const span = earlier.spans.get(stepSpan(step.node.id));
      // A trigger costs nothing to run again, and its output may hold a whole conversation.
      const isKept = step.step && !step.kind?.trigger && !downstream.has(step) && !quoted.has(step);
      if (isKept && span?.ending?.status === 'succeeded' && !known.has(span.key))
        known.set(span.key, span.ending.output ?? null);
    }
  }
  return {
    known,
    only: part.kind === 'from' ? undefined : idsOf(reachableFrom(targets, ({ before }) => before)),
    reuses: succeeded,
    isFresh: (span) => fresh.has(stepOf(span) ?? ''),
  };
}

/** Steps' outputs by node id, as a run takes them. */
export function bySpan(outputs: Iterable<[nodeId: string, output: Json]>): Map<string, Json> {
  return new Map(Array.from(outputs, ([nodeId, output]) => [stepSpan(nodeId), output]));
}

function idsOf(nodes: Iterable<PlanNode>): Set<string> {
  return new Set(Array.from(nodes, ({ node }) => node.id));
}

/** Their own output is not enough for what reads their tools' outputs, so they go through their recorded calls. */
function stepsWithQuotedTools(plan: Plan): Set<PlanNode> {
  const sources = plan.nodes.flatMap(({ references }) =>
    references.flatMap(({ reference }) => plan.nodeOf(reference) ?? []),
  );
  return new Set([...new Set(sources)].filter(({ step }) => !step).flatMap(stepsBehind));
}

/** All that began before that iteration of the agent stands as it was. From there on, its model is asked anew. */
export function planFork(
  { entries, known = [], trace }: { entries: readonly Entry[]; known?: Known; trace: Trace },
  agentSpan: string,
  iteration: number,
  results: ReadonlyMap<string, Json>,
): ReusePlan {
  const isLater = (span: string): boolean =>
    isWithin(span, agentSpan) && Number.parseInt(span.slice(agentSpan.length + 1)) >= iteration;
  /** An agent that never came to that iteration is forked at its end. */
  function before<T>(list: readonly T[], spanOf: (item: T) => string): T[] {
    const cut = list.findIndex((item) => isLater(spanOf(item)));
    return list.slice(0, cut < 0 ? list.findLastIndex((item) => isWithin(spanOf(item), agentSpan)) + 1 : cut);
  }
  const past = new Set(before(entries, ({ span }) => span));
  const begun = new Set(before([...trace.spans.keys()], (key) => key));
  return {
    past,
    known: new Map([...known.filter(([span]) => begun.has(span)), ...results]),
    reuses: (entry) => past.has(entry) || (succeeded(entry) && !(entry.effect === 'model' && isLater(entry.span))),
  };
}

/** Of an earlier run's unused entries, those worth keeping with a new one: its changes, and the steps that did not run. */
export function carryOver(unused: readonly Entry[], entries: readonly Entry[]): Entry[] {
  const ran = new Set(entries.map(({ span }) => stepOf(span)));
  return unused.filter(({ span, changes }) => changes || !ran.has(stepOf(span)));
}
