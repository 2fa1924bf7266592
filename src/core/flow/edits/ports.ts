import type { PlanNode } from '../plan.ts';

/** The ports that a node's settings give it. Undefined stands for an ordinary edge. */
export function declaredPorts({
  kind,
  config,
  node,
}: Pick<PlanNode, 'kind' | 'config' | 'node'>): (string | undefined)[] {
  const ordinary = kind?.branching?.ports(config) ?? [undefined];
  return node.onError === 'continueErrorOutput' ? [...ordinary, 'error'] : ordinary;
}

/** The ports that a card shows. An edge from a port that is gone stays in sight, so that it can be removed. */
export function portsOf(planNode: PlanNode): (string | undefined)[] {
  if (planNode.kind?.inert) return [];
  return [...new Set([...declaredPorts(planNode), ...planNode.outgoing.map(({ port }) => port)])];
}

/** The ports that a new edge can leave from. An ending has an ordinary one only while an edge already leaves it. */
export function offeredPorts(planNode: PlanNode): (string | undefined)[] {
  const closed = planNode.kind?.ending && planNode.outgoing.every(({ port }) => port !== undefined);
  return portsOf(planNode).filter((port) => !closed || port !== undefined);
}
