import { FlowError, type Failure } from '../../failure.ts';
import { reachableFrom } from '../graph.ts';
import type { Plan, PlanEdge, PlanNode } from '../plan.ts';
import { withDocked } from './docking.ts';
import { errors } from './errors.ts';
import { Guards, type Guard } from './guards.ts';

/** A part of a flow that can be replaced by one node without changing what runs. */
export interface Cut {
  inside: Set<PlanNode>;
  /** The steps inside, in file order. */
  steps: PlanNode[];
  /** Those that no edge leads to, or one from outside. */
  entries: PlanNode[];
  entering: PlanEdge[];
  leaving: PlanEdge[];
  /** When the part runs, and how the node in its place must join its edges for that. */
  guard: Guard | undefined;
  join: 'any' | 'all' | undefined;
  guards: Guards;
}

function refuse(failure: Failure): never {
  throw new FlowError(failure);
}

export function isExtractable({ step, kind }: PlanNode): boolean {
  return step && !kind?.trigger && !kind?.ending;
}

/** Throws with the reason if these nodes cannot be taken out as one. */
export function findCut(plan: Plan, ids: readonly string[]): Cut {
  const chosen = new Set(ids);
  const steps = plan.nodes.filter((planNode) => chosen.has(planNode.node.id) && isExtractable(planNode));
  const [firstStep] = steps;
  if (!firstStep) refuse(errors.extractNothing());
  const inside = withDocked(
    plan,
    steps.map(({ node }) => node.id),
  );
  checkWhole(plan, inside);
  const entering = steps.flatMap(({ incoming }) => incoming.filter(({ from }) => !inside.has(from)));
  const leaving = steps.flatMap(({ outgoing }) => outgoing.filter(({ to }) => !inside.has(to)));
  const merger = [...entering, ...leaving].find(({ to }) => to.kind?.merging)?.to;
  if (merger) refuse(errors.extractJoin({ node: merger.node.name }));

  const guards = new Guards(plan);
  const entries = steps.filter(
    ({ incoming }) => incoming.length === 0 || incoming.some(({ from }) => !inside.has(from)),
  );
  const [first = firstStep] = entries;
  // A single entry hands its own edges and its way of joining them to the new node.
  const single = entries.length === 1;
  const guard = single ? guards.ofNode(first) : guards.ofEdges(entering);
  const misfit = ({ node, incoming }: PlanNode, fromInside: boolean): boolean => {
    const edges = incoming.filter(({ from }) => inside.has(from) === fromInside);
    return !guard || guards.ofEdges(edges, node.join) !== guard;
  };
  const followers = new Set(leaving.map(({ to }) => to));
  const odd =
    entries.find((entry) => !single && misfit(entry, false)) ??
    [...followers].find((to) => !to.step || misfit(to, true));
  if (odd) refuse(errors.extractBranch({ node: odd.node.name }));
  return { inside, steps, entries, entering, leaving, guard, join: single ? first.node.join : undefined, guards };
}

function checkWhole(plan: Plan, inside: Set<PlanNode>): void {
  for (const caller of plan.nodes) {
    const used = caller.uses.find((other) => inside.has(other) !== inside.has(caller));
    if (used) refuse(errors.extractShared({ caller: caller.node.name, node: used.node.name }));
  }
  const upstream = reachableFrom(inside, ({ before }) => before);
  const gap = [...reachableFrom(inside, ({ after }) => after)].find(
    (planNode) => upstream.has(planNode) && !inside.has(planNode),
  );
  if (gap) refuse(errors.extractGap({ node: gap.node.name }));
}
