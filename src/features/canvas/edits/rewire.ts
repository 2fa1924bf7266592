import { newEdge } from '../../../core/flow/edits/connect.ts';
import { portsOf } from '../../../core/flow/edits/ports.ts';
import type { PlanNode } from '../../../core/flow/plan.ts';
import type { Edge, Flow } from '../../../core/flow/types.ts';
import { valueAt, withValueAt } from '../../../core/json-path.ts';
import { views } from '../../../nodes/views.ts';
import { openNode } from '../../../workspace/analysis.ts';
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
  for (const part of ['inputs', 'config'] as const) {
    for (const [key, wired] of Object.entries((wiring && wiring[part]) || {})) draftOf(flow, to)[part][key] ||= wired;
  }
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
