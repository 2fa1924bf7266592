import { canBeStep, newEdge, refuseEdge } from '../../../core/flow/edits/connect.ts';
import type { PlanNode } from '../../../core/flow/plan.ts';
import type { Edge } from '../../../core/flow/types.ts';
import { openNode } from '../../../workspace/analysis.ts';
import { currentFlow } from '../../../workspace/document.ts';
import { freeSpot } from '../../../workspace/layout/geometry.ts';
import { cardOf, edgeKey } from '../scene.ts';
import { draftOf, editCanvas, refused } from './edit-canvas.ts';
import { moveSource, openPort, replaceEdge, wireUp } from './rewire.ts';
import { makeRoom, nextColumn } from './room.ts';

function portFor(from: PlanNode, port: string | undefined): string | undefined {
  return port ?? (from.kind?.branching && openPort(from));
}

/** Adds an edge, or tells the user why it cannot be added. */
export function connect(fromId: string, toId: string, port?: string): void {
  const [from, to] = [openNode(fromId), openNode(toId)];
  const exit = portFor(from, port);
  if (refused(refuseEdge(from, to, exit))) return;
  editCanvas((flow) => {
    flow.edges.push(newEdge(fromId, toId, exit));
    wireUp(flow, from, exit, to);
  });
}

export function disconnect(edge: Edge): void {
  const edges = currentFlow().edges.filter((other) => edgeKey(other) !== edgeKey(edge));
  if (edges.length < currentFlow().edges.length) editCanvas((flow) => void (flow.edges = edges));
}

/** Takes a step out of the path. What led to it leads to what followed it. */
export function bypass(id: string): void {
  const { incoming, outgoing } = openNode(id);
  const onward = outgoing.filter(({ port }) => port === undefined);
  editCanvas((flow) => {
    for (const { to } of onward) {
      for (const [index, { from, port }] of incoming.entries()) {
        if (index === 0) moveSource(flow, newEdge(id, to.node.id, undefined), from, port);
        else flow.edges.push(newEdge(from.node.id, to.node.id, port));
      }
    }
    const others = flow.edges.filter(({ from, to }) => from !== id && to !== id);
    flow.edges = [...new Map(others.map((edge) => [edgeKey(edge), edge])).values()];
  });
}

/** Moves one end of an edge to another node, or its start to another port. */
export function reconnect(edge: Edge, end: 'from' | 'to', id: string, port?: string): void {
  if (edge[end] === id && (end === 'to' || port === edge.port)) return;
  const [from, to] = [openNode(end === 'from' ? id : edge.from), openNode(end === 'to' ? id : edge.to)];
  const exit = end === 'to' ? edge.port : portFor(from, port);
  if (refused(refuseEdge(from, to, exit))) return;
  editCanvas((flow) => {
    if (end === 'from') return moveSource(flow, edge, from, exit);
    replaceEdge(flow, edge, newEdge(edge.from, id, exit));
    wireUp(flow, from, exit, to);
  });
}

/** Whether a kind of node can stand between two others. */
export function fitsIntoEdge({ kind }: Pick<PlanNode, 'kind'>): boolean {
  return canBeStep(kind) && !kind?.trigger && !kind?.ending;
}

/** Puts a card that has no edges between the ends of an edge. */
export function insertCard(id: string, edge: Edge): void {
  const [from, card] = [openNode(edge.from), openNode(id)];
  const [before, moved] = [cardOf(edge.from), cardOf(id)];
  if (!before || !moved) return;
  editCanvas((flow) => {
    const others = makeRoom(flow, edge);
    others.delete(id);
    draftOf(flow, card).position = freeSpot({ ...moved, x: nextColumn(before), y: before.y }, others.values());
    moveSource(flow, edge, card, openPort(card));
    flow.edges.push(newEdge(edge.from, id, edge.port));
    wireUp(flow, from, edge.port, card);
  });
}
