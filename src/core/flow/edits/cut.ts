import { FlowError, type Failure } from '../../failure.ts';
import { reachableFrom } from '../graph.ts';
import { isGroup } from '../groups.ts';
import type { Plan, PlanEdge, PlanNode } from '../plan.ts';
import { withDocked } from './docking.ts';
import { errors } from './errors.ts';
import { portsOf } from './ports.ts';

/** A part of a flow that can be replaced by one node without changing what runs. */
export interface Cut {
  inside: Set<PlanNode>;
  /** The steps inside, in file order, without the members of groups there. */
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

export function refuse(failure: Failure): never {
  throw new FlowError(failure);
}

export function isExtractable({ step, kind }: PlanNode): boolean {
  return step && !kind?.trigger && !kind?.ending;
}

/** Throws with the reason if these nodes cannot be taken out as one. */
export function findCut(plan: Plan, ids: readonly string[]): Cut {
  const chosen = new Set(ids.flatMap((id) => plan.byId.get(id) ?? []).filter(isExtractable));
  const held = withDocked(
    plan,
    [...chosen].flatMap((step) =>
      step.uses.filter((used) => used.group === step || !used.step).map(({ node }) => node.id),
    ),
  );
  const steps = plan.nodes.filter((planNode) => chosen.has(planNode) && !(planNode.group && held.has(planNode)));
  const [firstStep] = steps;
  if (!firstStep) refuse(errors.extractNothing());
  const stranger = steps.find(({ group }) => group !== firstStep.group);
  if (stranger) refuse(errors.extractApart({ first: firstStep.node.name, second: stranger.node.name }));
  const stepIds = steps.map(({ node }) => node.id);
  const inside = withDocked(plan, stepIds);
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
    const used = isGroup(caller) ? undefined : caller.uses.find((other) => inside.has(other) !== inside.has(caller));
    if (used) refuse(errors.extractShared({ caller: caller.node.name, node: used.node.name }));
  }
  const upstream = reachableFrom(inside, ({ before }) => before);
  const gap = [...reachableFrom(inside, ({ after }) => after)].find(
    (planNode) => upstream.has(planNode) && !inside.has(planNode),
  );
  if (gap) refuse(errors.extractGap({ node: gap.node.name }));
}

/** When something runs: always, when a node takes a port, or (with no port) just when that node runs. */
export type Guard = 'always' | { node: PlanNode; port?: string | null };

/** Works out, without running a flow, which of its steps and edges are sure to be live together: they share a guard. */
export class Guards {
  private readonly ofNodes = new Map<PlanNode, Guard>();
  private readonly ofPorts = new Map<PlanNode, Map<string | undefined, Guard>>();

  constructor(plan: Plan) {
    for (const node of plan.order) {
      const guard = this.ofEdges(node.incoming, node.node.join) ?? { node };
      const ports = portsOf(node);
      this.ofNodes.set(node, guard);
      this.ofPorts.set(
        node,
        new Map(ports.map((port) => [port, ports.length === 1 ? guard : { node, port: port ?? null }])),
      );
    }
  }

  ofNode(node: PlanNode): Guard | undefined {
    return this.ofNodes.get(node);
  }

  /** The guard of a node with these incoming edges, if it is one that something else has too. */
  ofEdges(edges: readonly Pick<PlanEdge, 'from' | 'port'>[], join: 'any' | 'all' = 'any'): Guard | undefined {
    const guards = new Set(edges.map(({ from, port }) => this.ofPorts.get(from)?.get(port)));
    if (join === 'all') guards.delete('always');
    else this.rejoin(guards);
    if (guards.size === 0 || guards.has('always')) return 'always';
    return guards.size === 1 ? [...guards][0] : undefined;
  }

  /** Any of all the ports of a node is as good as the node itself. */
  private rejoin(guards: Set<Guard | undefined>): void {
    for (const guard of guards) {
      if (typeof guard !== 'object' || guard.port === undefined) continue;
      const siblings = [...this.ofPorts.get(guard.node)!.values()];
      if (!siblings.every((sibling) => guards.has(sibling))) continue;
      for (const sibling of siblings) guards.delete(sibling);
      guards.add(this.ofNodes.get(guard.node));
    }
  }
}
