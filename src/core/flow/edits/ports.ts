import type { PlanNode } from '../plan.ts';

/** The ports that a node's edges may leave from. Undefined stands for an ordinary edge. */
export function portsOf({ kind, config, node, outgoing }: PlanNode): (string | undefined)[] {
  if (kind?.inert) return [];
  const ordinary = kind?.branching?.ports(config) ?? [undefined];
  const error = node.onError === 'continueErrorOutput' ? ['error'] : [];
  // An edge from a port that is gone stays in sight, so that it can be removed.
  return [...new Set([...ordinary, ...error, ...outgoing.map(({ port }) => port)])];
}
