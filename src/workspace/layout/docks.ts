import { findHomes } from '../../core/flow/edits/docking.ts';
import type { Plan, PlanNode } from '../../core/flow/plan.ts';
import { chipHeight, headerHeight, namedPorts, portHeight } from './geometry.ts';

export interface Chip {
  id: string;
  callerId: string;
  depth: number;
  /** The node also has a card of its own. */
  linked: boolean;
}

/** The nodes that have a card, each with the chips under it. A shared node's own tools are listed only once. */
export function docksOf(plan: Plan): Map<PlanNode, Chip[]> {
  const homes = findHomes(plan);
  const docks = new Map<PlanNode, Chip[]>();
  for (const card of plan.nodes) {
    if (homes.has(card)) continue;
    const chips: Chip[] = [];
    const under = (caller: PlanNode, depth: number): { used: PlanNode; caller: PlanNode; depth: number }[] =>
      caller.uses.map((used) => ({ used, caller, depth })).reverse();
    for (let stack = under(card, 0), next; (next = stack.pop());) {
      const { used, caller, depth } = next;
      chips.push({ id: used.node.id, callerId: caller.node.id, depth, linked: !homes.has(used) });
      if (homes.get(used) === caller) stack.push(...under(used, depth + 1));
    }
    docks.set(card, chips);
  }
  return docks;
}

/** The height to allow for a card before it is measured, with room for what a run adds. */
export function roomFor(planNode: PlanNode, chips: number): number {
  const { kind, node } = planNode;
  const lines = Math.min(
    3,
    Math.max(1, Object.keys(node.inputs).length, kind?.trigger?.fields(planNode.config).length ?? 0),
  );
  const text = kind?.inert?.text(planNode.config) ?? node.description ?? '';
  const rows = text.split('\n').reduce((sum, line) => sum + Math.ceil(line.length / 28), 0);
  const extra = kind?.ending ? 200 : planNode.active && kind ? 30 : 80;
  const body = (kind?.inert ? rows * 24 : Math.min(3, rows) * 20) + lines * 22 + extra;
  return headerHeight + namedPorts(planNode).length * portHeight + body + (chips + (kind?.uses ? 1 : 0)) * chipHeight;
}
