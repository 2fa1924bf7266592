import { findHomes } from '../../core/flow/edits/docking.ts';
import { reachableFrom } from '../../core/flow/graph.ts';
import { isGroup } from '../../core/flow/groups.ts';
import type { Plan, PlanNode } from '../../core/flow/plan.ts';
import { limits } from '../../core/limits.ts';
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
  const hasCard = (planNode: PlanNode): boolean => !homes.has(planNode) || isGroup(planNode);
  for (const card of plan.nodes) {
    if (!hasCard(card)) continue;
    const chips: Chip[] = [];
    const under = (caller: PlanNode, depth: number): { used: PlanNode; caller: PlanNode; depth: number }[] =>
      (isGroup(caller) ? [] : caller.uses).map((used) => ({ used, caller, depth })).reverse();
    for (let stack = under(card, 0), next; (next = stack.pop());) {
      const { used, caller, depth } = next;
      chips.push({ id: used.node.id, callerId: caller.node.id, depth, linked: hasCard(used) });
      if (homes.get(used) === caller) stack.push(...under(used, depth + 1));
    }
    docks.set(card, chips);
  }
  return docks;
}

/** Where cards stand among groups. */
export interface Nesting {
  /** The group in whose frame a card stands. */
  frames: Map<PlanNode, PlanNode>;
  /** For a group that is only a body or a tool, the card that its chip hangs under. It shares that card's frame. */
  hosts: Map<PlanNode, PlanNode>;
}

export function nestingOf(plan: Plan): Nesting {
  const [frames, hosts] = [new Map<PlanNode, PlanNode>(), new Map<PlanNode, PlanNode>()];
  if (!plan.nodes.some(isGroup)) return { frames, hosts };
  const homes = findHomes(plan);
  for (const planNode of plan.nodes) if (planNode.group && !homes.has(planNode)) frames.set(planNode, planNode.group);
  for (const group of homes.keys()) {
    const host = isGroup(group) && [...reachableFrom([group], (used) => [homes.get(used) ?? []].flat())].at(-1);
    // A group that its own member calls is a problem, and must not come to stand in itself.
    if (!host || reachableFrom([host], (card) => [frames.get(card) ?? []].flat()).has(group)) continue;
    hosts.set(group, host);
    if (host.group) frames.set(group, host.group);
  }
  // Too deep to run, it must still be shown: a card past the limit stands outside all frames.
  for (const card of frames.keys()) {
    let outer: PlanNode | undefined = card;
    for (let depth = 0; outer && depth <= limits.groupDepth; depth++) outer = frames.get(outer);
    if (outer) for (const map of [frames, hosts]) map.delete(card);
  }
  return { frames, hosts };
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
