import { rootSpan, stepSpan } from '../../core/engine/events.ts';
import type { Approval } from '../../core/engine/host.ts';
import type { RunOptions } from '../../core/engine/run.ts';
import type { SpanRecord, Trace } from '../../core/engine/trace.ts';
import { reachableFrom } from '../../core/flow/graph.ts';
import { groupsAround, outerStepsBehind } from '../../core/flow/groups.ts';
import { type Plan, type PlanNode } from '../../core/flow/plan.ts';
import type { Flow, FlowFile } from '../../core/flow/types.ts';
import type { Json } from '../../core/json.ts';
import { isSettled, isWithin, lineage, stepOf, succeeded, withoutTries, type Entry } from './entry.ts';
import type { GuardOptions } from './guard.ts';

export type Part =
  | { kind: 'changed' | 'resume' }
  | { kind: 'upTo'; nodeId: string }
  /** `span` picks one call of a tool or a loop's body, or a step inside the subflow that the node runs. */
  | { kind: 'from'; nodeId: string; span?: string };

/** Outputs that a run was given instead of working them out: steps' pins, and tool results edited in a fork. */
export type Known = [span: string, output: Json][];

/** What to run, and what to take from an earlier run. */
export type ReusePlan = Pick<RunOptions, 'known' | 'only'> & Pick<GuardOptions, 'reuses' | 'isFresh' | 'standing'>;

/** The run that another builds on. */
export interface Base {
  file: FlowFile;
  trace: Trace;
  recording: { entries: readonly Entry[]; known?: Known; only?: string[]; standing?: string[] };
}

export function isStepSpan(span: string): boolean {
  return span === stepSpan(stepOf(span));
}

/** Resume and Re-run go on with a run, so they keep its scope and edits. The others go by the flow as it is. */
export function continuesRun({ kind }: Part): boolean {
  return kind === 'resume' || kind === 'from';
}

/**
 * What changed is never worked out from the flow: a request that equals a recorded one gets its answer,
 * and any edit that matters changes a request.
 */
export function planPart(plan: Plan, part: Part, base: Base | undefined, pins: ReadonlyMap<string, Json>): ReusePlan {
  const targets = 'nodeId' in part ? outerStepsBehind(plan.node(part.nodeId)) : [];
  const targetIds = idsOf(targets);
  const mustRun = idsOf(
    reachableFrom('nodeId' in part ? [plan.node(part.nodeId)] : [], ({ callers, group }) =>
      group ? [group, ...callers] : callers,
    ),
  );
  const pinned = bySpan([...pins].filter(([nodeId]) => !mustRun.has(nodeId)));
  if (!base) return { known: pinned, only: part.kind === 'upTo' ? withAllBefore(targets) : undefined };

  if (!continuesRun(part)) {
    const fresh = new Set(targets.map(spanOf));
    const isFresh = (span: string): boolean => lineage(withoutTries(span)).some((key) => fresh.has(key));
    const isSound = soundIn(base, () => true);
    return {
      known: pinned,
      only: part.kind === 'upTo' ? withAllBefore(targets) : undefined,
      isFresh,
      reuses: (entry) => succeeded(entry) && !isDeclined(entry) && isSound(entry) && !isFresh(entry.span),
    };
  }

  const { known = [], only, standing = [] } = base.recording;
  const starts = part.kind === 'from' ? startsOf(plan, part, base.trace) : [];
  const isFresh = atOrAfter(starts, plan, base);
  // Resume also tries again the steps whose failure the flow handled.
  const isSound = soundIn(base, (nodeId) => part.kind === 'resume' || isCulprit(nodeId, base.trace));
  const edits = known.filter(([span]) => !isStepSpan(span));
  const leading = starts.flatMap((key) => iterationsUpTo(key, base.trace));
  const keepsScope = only && [...targetIds].every((id) => only.includes(id));
  return {
    known: new Map([...pinned, ...edits.filter(([span]) => !isFresh(span))]),
    only: keepsScope ? withAllBefore(only.flatMap((id) => plan.byId.get(id) ?? [])) : undefined,
    standing: new Set([...standing, ...leading].filter((span) => !isFresh(span))),
    isFresh,
    reuses: (entry) => isSound(entry) && !isFresh(entry.span),
  };
}

/** All that came before that iteration of the agent stands as it was. From there on, its model is asked anew. */
export function planFork(base: Base, agentSpan: string, iteration: number): ReusePlan {
  const { known = [], only, standing = [] } = base.recording;
  const isLater = (span: string): boolean => iterationOf(span, agentSpan) >= iteration;
  const keys = [...base.trace.spans.keys()];
  const cut = keys.findIndex(isLater);
  // An agent that never came to that iteration is forked at its end.
  const begun = new Set(keys.slice(0, cut < 0 ? keys.findLastIndex((key) => isWithin(key, agentSpan)) + 1 : cut));
  const begunNodes = new Set(
    [...begun].map((key) => base.trace.spans.get(key)).map((span) => span?.inMain && span.subject.nodeId),
  );
  const isSound = soundIn(base, (nodeId) => !begun.has(stepSpan(nodeId)) || isCulprit(nodeId, base.trace));
  const earlier = Array.from({ length: iteration - 1 }, (_, index) => `${agentSpan}/${index + 1}`);
  const isAsked = ({ effect, span }: Entry): boolean => effect === 'model' && isLater(span);
  return {
    // An edit beside or after the agent holds for as long as the model's call that it answers is reused.
    known: new Map(known.filter(([span]) => (isStepSpan(span) ? begunNodes.has(stepOf(span)) : !isLater(span)))),
    only: only && new Set(only),
    standing: new Set([...standing.filter((span) => !isLater(span)), ...earlier]),
    reuses: (entry) => isSound(entry) && !isAsked(entry) && (succeeded(entry) || !isLater(entry.span)),
  };
}

/**
 * Whether an entry can be played back. A failure that the run got past can: it is part of how the run went on.
 * In the failed steps that `isRetried` picks, nothing can where the failure arose, since a reply that came but
 * was of no use, such as a cut one, would only fail again.
 */
function soundIn({ trace, recording }: Base, isRetried: (nodeId: string) => boolean): (entry: Entry) => boolean {
  const failedIn = (key: string): string[] =>
    trace.spans.get(key)?.children.filter((child) => trace.spans.get(child)?.ending?.status === 'failed') ?? [];
  const stepsIn = (key: string): string[] =>
    trace.spans.get(key)?.children.filter((child) => key === rootSpan || trace.spans.get(child)?.subject.member) ?? [];
  const retried = [...reachableFrom([rootSpan], stepsIn)].filter(
    (key) => key !== rootSpan && trace.spans.get(key)?.ending?.status === 'failed' && isRetried(stepOf(key)),
  );
  const failing = reachableFrom(retried, failedIn);
  const own = new Set(recording.entries);
  // Playing back the tries that failed before one succeeded would only repeat their waits.
  const lastOf = new Map(recording.entries.map((entry) => [`${entry.effect} ${entry.span}`, entry]));
  return (entry) => {
    const { effect, span, changes } = entry;
    if (succeeded(entry)) return !failing.has(span) || failedIn(span).length > 0;
    const last = lastOf.get(`${effect} ${span}`);
    const { status = 'cancelled' } = trace.spans.get(span)?.ending ?? {};
    if (!last || failing.has(span) || status === 'cancelled') return false;
    return isSettled(entry) && own.has(entry) && (changes !== undefined || !succeeded(last));
  };
}

function isCulprit(nodeId: string, { spans }: Trace): boolean {
  const error = spans.get(rootSpan)?.ending?.error;
  return error !== undefined && 'nodeId' in error && error.nodeId === nodeId;
}

function isDeclined({ effect, response }: Entry): boolean {
  return effect === 'approve' && !(response as Approval).approved;
}

/** The spans at which a Re-run begins. A node that the run never called begins with the steps that can call it. */
function startsOf(plan: Plan, { nodeId, span }: { nodeId: string; span?: string }, { spans }: Trace): string[] {
  if (span) return [span];
  const node = plan.node(nodeId);
  const calls =
    node.step && !node.group ? [] : [...spans.values()].filter((each) => each.inMain && each.subject.nodeId === nodeId);
  return calls.length > 0 ? calls.map(({ key }) => key) : outerStepsBehind(node).map(spanOf);
}

/** Whether a span is one of `starts` or waits for one: a later iteration or step, but not a call or item beside it. */
function atOrAfter(starts: string[], plan: Plan, { trace, file }: Base): (span: string) => boolean {
  const steps = [...new Set(starts.map(stepOf))].flatMap((id) => plan.byId.get(id)?.after ?? []);
  const roots = new Set([...starts, ...[...idsOf(reachableFrom(steps, ({ after }) => after))].map(stepSpan)]);
  /** By the span of an agent or a Repeat: the last iteration or round that is not after a start. */
  const lastKept = new Map<string, number>();
  for (const key of new Set(starts.flatMap(lineage))) {
    const span = trace.spans.get(key);
    if (!span?.parent) continue;
    const { role } = span.subject;
    const isInTurn = role === 'iteration' || trace.spans.get(span.parent)?.progress?.unit === 'rounds';
    if (isInTurn)
      lastKept.set(span.parent, Math.min(iterationOf(key, span.parent), lastKept.get(span.parent) ?? Infinity));
    if (role !== 'step' || span.parent === rootSpan) continue;
    const flows = span.inMain
      ? [plan.flow]
      : file.flows.filter(({ id, published }) => published && id === span.subject.flowId);
    for (const later of laterBeside(span, flows)) roots.add(later);
  }
  return (span) =>
    lineage(span).some((key) => roots.has(key) || iterationOf(span, key) > (lastKept.get(key) ?? Infinity));
}

/** The steps that follow one in the same run of a subflow or a group. */
function laterBeside({ key, parent, subject: { nodeId = '' } }: SpanRecord, flows: Flow[]): string[] {
  const edges = flows.flatMap((flow) => flow.edges);
  const next = (id: string): string[] => edges.filter(({ from }) => from === id).map(({ to }) => to);
  const retry = /~\d+$/.exec(key)?.[0] ?? '';
  return [...reachableFrom(next(nodeId), next)].map((id) => `${parent}/${id}${retry}`);
}

/** The number of the agent's iteration that a span lies in, or NaN. */
function iterationOf(span: string, agentSpan: string): number {
  return isWithin(span, agentSpan) ? Number.parseInt(span.slice(agentSpan.length + 1)) : Number.NaN;
}

/** Of each agent around a span, the iterations that led to it. */
function iterationsUpTo(key: string, { spans }: Trace): string[] {
  return lineage(key).flatMap((each) => {
    const span = spans.get(each);
    const siblings = span?.subject.role === 'iteration' ? (spans.get(span.parent ?? '')?.children ?? []) : [];
    return siblings.slice(0, siblings.indexOf(each) + 1);
  });
}

/** Steps' outputs by node id, as a run takes them. */
export function bySpan(outputs: Iterable<[nodeId: string, output: Json]>): Map<string, Json> {
  return new Map(Array.from(outputs, ([nodeId, output]) => [stepSpan(nodeId), output]));
}

function idsOf(nodes: Iterable<PlanNode>): Set<string> {
  return new Set(Array.from(nodes, ({ node }) => node.id));
}

/** The span of a step that no call lies around. */
function spanOf(step: PlanNode): string {
  return stepSpan(
    [step, ...groupsAround(step)]
      .map(({ node }) => node.id)
      .reverse()
      .join('/'),
  );
}

/** A group around one of the steps runs only as far as that step. Any other runs whole. */
function withAllBefore(steps: PlanNode[]): Set<string> {
  const around = new Set(steps.flatMap(groupsAround));
  const members = (step: PlanNode): PlanNode[] => (step.kind?.uses === 'members' && !around.has(step) ? step.uses : []);
  return idsOf(reachableFrom([...steps, ...around], (step) => [...step.before, ...members(step)]));
}

/**
 * Of an earlier run's unused entries, those worth keeping with a new one: its changes, and the steps that did not run.
 * A run that `endedEarly` also keeps the rest of the steps that it began, since Resume may yet come to them.
 */
export function carryOver(
  unused: readonly Entry[],
  entries: readonly Entry[],
  { reuses, known }: ReusePlan = {},
  endedEarly = false,
): Entry[] {
  const ran = new Set(entries.map(({ span }) => stepOf(span)));
  const isAhead = ({ span }: Entry): boolean =>
    !ran.has(stepOf(span)) || (endedEarly && !lineage(span).some((key) => known?.has(key)));
  return unused.filter((entry) => entry.changes || (isAhead(entry) && (reuses?.(entry) ?? true)));
}

export type Repeats = Record<'model' | 'http' | 'change', number>;

/** How many of a run's requests a plan sends again if it comes that far, even though nothing was edited. */
export function repeatsOf({ recording }: Base, { known, only, reuses, isFresh }: ReusePlan): Repeats {
  const spans = { model: new Set<string>(), http: new Set<string>(), change: new Set<string>() };
  // Of a request that was retried, the last try counts.
  for (const entry of recording.entries) {
    const { effect, span, changes } = entry;
    const sort = changes ? 'change' : effect;
    if (sort !== 'change' && sort !== 'model' && sort !== 'http') continue;
    const isLeftOut = (only && !only.has(stepOf(span))) || lineage(span).some((key) => known?.has(key));
    const isReused = reuses?.(entry) || (changes && succeeded(entry) && !isFresh?.(span));
    spans[sort][isLeftOut || isReused ? 'delete' : 'add'](span);
  }
  return { model: spans.model.size, http: spans.http.size, change: spans.change.size };
}
