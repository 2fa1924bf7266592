import { reachableFrom } from '../graph.ts';
import type { Plan, PlanNode } from '../plan.ts';

/** For each node that is only ever called, the nearest caller, which it is docked under. */
export function findHomes({ nodes }: Plan): Map<PlanNode, PlanNode> {
  const standsAlone = ({ step, callers, incoming, outgoing }: PlanNode): boolean =>
    step || callers.length === 0 || incoming.length + outgoing.length > 0;
  const homes = new Map<PlanNode, PlanNode>();
  const callers = nodes.filter((node) => node.uses.length > 0 && standsAlone(node));
  for (const caller of callers) {
    for (const used of caller.uses) {
      if (standsAlone(used) || homes.has(used)) continue;
      homes.set(used, caller);
      callers.push(used);
    }
  }
  return homes;
}

/** These nodes and all that is docked under them. Ids that the flow lacks are left out. */
export function withDocked(plan: Plan, ids: Iterable<string>): Set<PlanNode> {
  const homes = findHomes(plan);
  const chosen = [...ids].flatMap((id) => plan.byId.get(id) ?? []);
  return reachableFrom(chosen, ({ uses }) => uses.filter((used) => homes.has(used)));
}
