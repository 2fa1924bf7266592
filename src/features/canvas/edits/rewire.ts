import { current } from 'immer';
import { newEdge } from '../../../core/flow/edits/connect.ts';
import { namer } from '../../../core/flow/edits/names.ts';
import { filesInput, givenFiles, upTo } from '../../../core/flow/edits/obvious-files.ts';
import { portsOf } from '../../../core/flow/edits/ports.ts';
import { Plan, type PlanNode } from '../../../core/flow/plan.ts';
import { gatesOf, runTogether } from '../../../core/flow/problems/gates.ts';
import type { Edge, Flow } from '../../../core/flow/types.ts';
import { valueAt, withValueAt } from '../../../core/json-path.ts';
import type { JsonObject } from '../../../core/json.ts';
import { kinds } from '../../../nodes/kinds.ts';
import { views } from '../../../nodes/views.ts';
import { currentProgram, openNode } from '../../../workspace/analysis.ts';
import { currentScene, edgeKey } from '../scene.ts';
import { draftOf } from './edit-canvas.ts';
import { valueAfter } from './new-node.ts';

/** The first port that leads nowhere yet. */
export function openPort(planNode: PlanNode): string | undefined {
  const ports = portsOf(planNode);
  const open = ports.findIndex((port) => !planNode.outgoing.some((edge) => edge.port === port));
  return ports[Math.max(0, open)];
}

/** Lets a node that reads nothing yet read what now leads to it. Nothing that the user wrote is replaced. */
export function wireUp(flow: Flow, from: PlanNode, port: string | undefined, to: PlanNode): void {
  const value = to.references.length === 0 && valueAfter(from, port, to.node.kind);
  const wiring = value && views.get(to.node.kind)?.wire?.(value);
  if (!wiring) return;
  const draft = draftOf(flow, to);
  for (const [key, wired] of Object.entries(wiring.config ?? {})) draft.config[key] ||= wired;
  const unset = Object.entries({ ...wiring.inputs, ...filesAfter(from, port, to) }).filter(
    ([key]) => !draft.inputs[key],
  );
  Object.assign(draft.inputs, namedApart(flow, to, Object.fromEntries(unset)));
}

/** A model is given the files that the flow starts with if it reads their trigger, or if no other node reads them. */
export function filesAfter(from: PlanNode, port: string | undefined, to: PlanNode): JsonObject {
  const { main, findPlan } = currentProgram();
  const [input, given] = [filesInput(to, findPlan), givenFiles(main, findPlan)];
  if (!input || !given || !upTo(from).has(given.trigger)) return {};
  const readsTrigger = valueAfter(from, port, to.node.kind) === valueAfter(given.trigger, undefined, to.node.kind);
  return readsTrigger || !given.isRead ? { [input]: given.reference } : {};
}

/** New values of an ending, under names that no ending beside it gives. Those on other branches may share a name. */
export function namedApart(draft: Flow, { node, kind }: PlanNode, values: JsonObject): JsonObject {
  if (!kind?.ending || kind.ending.join) return values;
  const plan = new Plan(current(draft), kinds);
  const [ending, gateOf] = [plan.node(node.id), gatesOf(plan)];
  const beside = plan.endingNodes.filter(
    (other) => other !== ending && other.step && runTogether(other, ending, gateOf),
  );
  const free = namer(
    beside.flatMap((other) => Object.keys(other.node.inputs)),
    '',
  );
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [node.inputs[name] === '' ? name : free(name), value]),
  );
}

export function replaceEdge(flow: Flow, old: Edge, next: Edge): void {
  flow.edges[currentScene().plan.flow.edges.findIndex((edge) => edgeKey(edge) === edgeKey(old))] = next;
}

/** Lets an edge leave from elsewhere. Where its far end read just the old source's obvious value, it reads the new one's. */
export function moveSource(flow: Flow, edge: Edge, from: PlanNode, port: string | undefined): void {
  const to = openNode(edge.to);
  const { node, index, references } = to;
  replaceEdge(flow, edge, newEdge(from.node.id, edge.to, port));
  const old = valueAfter(openNode(edge.from), edge.port, node.kind);
  const value = valueAfter(from, port, node.kind);
  for (const { at } of value ? references : []) {
    if (valueAt(node, at) === old) flow.nodes[index] = withValueAt(draftOf(flow, to), at, value);
  }
  wireUp(flow, from, port, to);
}
