import { reachableFrom } from '../graph.ts';
import { isGroup } from '../groups.ts';
import type { Plan, PlanNode } from '../plan.ts';
import type { Flow } from '../types.ts';

/** For each node that is only ever called, the nearest caller, which it is docked under. */
export function findHomes({ nodes }: Plan): Map<PlanNode, PlanNode> {
  const standsAlone = ({ step, callers, incoming, outgoing }: PlanNode): boolean =>
    step || callers.length === 0 || incoming.length + outgoing.length > 0;
  const homes = new Map<PlanNode, PlanNode>();
  const callers = nodes.filter((node) => node.uses.length > 0 && standsAlone(node));
  for (const caller of callers) {
    for (const used of isGroup(caller) ? [] : caller.uses) {
      if (standsAlone(used) || homes.has(used)) continue;
      homes.set(used, caller);
      callers.push(used);
    }
  }
  return homes;
}

/** These nodes, their members and all that is docked under them. Ids that the flow lacks are left out. */
export function withDocked(plan: Plan, ids: Iterable<string>): Set<PlanNode> {
  const homes = findHomes(plan);
  const chosen = [...ids].flatMap((id) => plan.byId.get(id) ?? []);
  return reachableFrom(chosen, (caller) => caller.uses.filter((used) => isGroup(caller) || homes.has(used)));
}

/** The flow without these nodes, their edges, and the docked nodes that nothing else uses. */
export function withoutNodes(plan: Plan, ids: readonly string[]): Pick<Flow, 'nodes' | 'edges'> {
  const named = new Set(ids);
  const removed = withDocked(plan, ids);
  const kept = reachableFrom(
    plan.nodes.filter((planNode) => !removed.has(planNode)),
    (caller) => caller.uses.filter((used) => !named.has(used.node.id) && !(isGroup(caller) && !removed.has(caller))),
  );
  const stays = (id: string): boolean => kept.has(plan.node(id));
  return {
    nodes: plan.flow.nodes
      .filter(({ id }) => stays(id))
      .map((node) => (node.uses.every(stays) ? node : { ...node, uses: node.uses.filter(stays) })),
    edges: plan.flow.edges.filter(({ from, to }) => stays(from) && stays(to)),
  };
}
