import type { Plan, PlanEdge, PlanNode } from '../plan.ts';

/** The turns that a run must take for a step to run, written as a path. Empty for a step that always runs. */
export type Gates = (step: PlanNode) => string;

export function gatesOf(plan: Plan): Gates {
  const gates: string[] = [];
  const gateOf: Gates = ({ index }) => gates[index] ?? `${index}/`;
  const behind = ({ from, port }: PlanEdge): string =>
    port === undefined && from.node.onError !== 'continueErrorOutput'
      ? gateOf(from)
      : `${gateOf(from)}${from.index} ${JSON.stringify(port ?? '')}/`;
  for (const { incoming, node, index } of plan.order) {
    const ways = incoming.map(behind);
    // With `all`, the hardest way in decides, and otherwise the easiest. If there is none, the step is its own gate.
    const decides = (way: string, other: string): boolean =>
      node.join === 'all' ? way.startsWith(other) : other.startsWith(way);
    const chosen = ways.reduce((best, way) => (decides(way, best) ? way : best), ways[0] ?? '');
    gates[index] = ways.every((way) => decides(chosen, way)) ? chosen : `${index}/`;
  }
  return gateOf;
}

/** Whether one of two steps runs whenever the other does. */
export function runTogether(first: PlanNode, second: PlanNode, gateOf: Gates): boolean {
  return gateOf(first).startsWith(gateOf(second)) || gateOf(second).startsWith(gateOf(first));
}
