import type { NodeKind } from '../../engine/kind.ts';
import type { Failure } from '../../failure.ts';
import { problemTexts } from '../errors.ts';
import { reachableFrom } from '../graph.ts';
import { groupsAround } from '../groups.ts';
import { stepsBehind, type PlanNode } from '../plan.ts';
import { isCallable } from '../problems/calls.ts';
import { groupProblems } from '../problems/groups.ts';
import type { Edge } from '../types.ts';
import { errors } from './errors.ts';
import { offeredPorts } from './ports.ts';

export function newEdge(from: string, to: string, port: string | undefined): Edge {
  return port === undefined ? { from, to } : { from, to, port };
}

export function distinct(edges: Edge[]): Edge[] {
  return [...new Map(edges.map((edge) => [JSON.stringify([edge.from, edge.to, edge.port]), edge])).values()];
}

export function canBeStep(kind: NodeKind | undefined): boolean {
  return !kind?.inert && kind?.offers === undefined;
}

/** Why this edge cannot be added, if it cannot. */
export function refuseEdge(from: PlanNode, to: PlanNode, port: string | undefined): Failure | undefined {
  const names = { from: from.node.name, to: to.node.name };
  const idle = [from, to].find(({ kind }) => !canBeStep(kind));
  if (idle) return errors.notStep({ node: idle.node.name });
  if (from === to) return errors.toItself();
  const frame = groupsAround(to).includes(from.group ?? to) ? to.group : (from.group ?? to.group);
  if (frame && from.group !== to.group) return groupProblems.crossing({ ...names, group: frame.node.name });
  if (from.kind?.ending && !offeredPorts(from).includes(port)) return errors.fromEnding({ node: names.from });
  if (from.outgoing.some((edge) => edge.to === to && edge.port === port)) return errors.connected(names);
  if (reachableFrom([to], ({ after }) => after).has(from)) return errors.cycle(names);
  return to.kind?.trigger && errors.intoTrigger({ node: names.to });
}

/** Whether a step comes after a caller and reads what is not there yet during a call. A model's arguments replace inputs. */
function followsFrom(caller: PlanNode, used: PlanNode): boolean {
  const later = reachableFrom([caller], ({ after }) => after);
  if (caller === used || !later.has(used)) return false;
  const roots = new Set([...later].flatMap(({ node }) => [node.id, node.name]));
  return (
    caller.kind?.uses === 'body' ||
    used.references.some(({ reference, at }) => at[0] !== 'inputs' && roots.has(reference.root))
  );
}

/** Why a node cannot be this caller's tool or body, if it cannot. */
export function refuseUse(caller: PlanNode, used: PlanNode): Failure | undefined {
  const node = used.node.name;
  if (!caller.kind?.uses) return problemTexts.cannotCall();
  if (!isCallable(used, caller.kind.uses)) return problemTexts.notCallable({ node });
  if (used.group && !stepsBehind(caller).every((step) => groupsAround(step).some((group) => group === used.group)))
    return groupProblems.usedOutside({ caller: caller.node.name, group: used.group.node.name, node });
  if (followsFrom(caller, used)) return errors.runsAfter({ caller: caller.node.name, node });
  return reachableFrom([used], ({ uses }) => uses).has(caller)
    ? errors.callCycle({ caller: caller.node.name, node })
    : undefined;
}
