import { reachableFrom } from '../graph.ts';
import type { Plan } from '../plan.ts';
import type { Flow } from '../types.ts';
import { withDocked } from './docking.ts';

/** The flow without these nodes, their edges, and the docked nodes that nothing else uses. */
export function withoutNodes(plan: Plan, ids: readonly string[]): Pick<Flow, 'nodes' | 'edges'> {
  const named = new Set(ids);
  const doomed = withDocked(plan, ids);
  const kept = reachableFrom(
    plan.nodes.filter((planNode) => !doomed.has(planNode)),
    ({ uses }) => uses.filter(({ node }) => !named.has(node.id)),
  );
  const stays = (id: string): boolean => kept.has(plan.node(id));
  return {
    nodes: plan.flow.nodes
      .filter(({ id }) => stays(id))
      .map((node) => (node.uses.every(stays) ? node : { ...node, uses: node.uses.filter(stays) })),
    edges: plan.flow.edges.filter(({ from, to }) => stays(from) && stays(to)),
  };
}
