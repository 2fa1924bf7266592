import { canBeStep, newEdge } from '../../core/flow/edits/connect.ts';
import { portsOf } from '../../core/flow/edits/ports.ts';
import { reach } from '../../core/flow/graph.ts';
import { Plan, type PlanNode } from '../../core/flow/plan.ts';
import type { Edge, Flow, FlowNode, Position } from '../../core/flow/types.ts';
import { kinds } from '../../nodes/kinds.ts';
import { views } from '../../nodes/views.ts';
import { planNodeOf } from '../editor/analysis.ts';
import { reveal, useView } from '../editor/view.ts';
import { fitAll, viewCentre } from './camera.ts';
import { roomFor } from './docks.ts';
import { asOneStep, editCanvas } from './edit-canvas.ts';
import { cardWidth, columnWidth, freeSpot, type Box } from './geometry.ts';
import { newNode, valueAfter, type Seed } from './new-node.ts';
import { cardOf, currentScene, edgeKey } from './scene.ts';

export interface AddOptions {
  position?: Position;
  /** Without any of these three, the node follows the selected step, or else the last one. */
  after?: { id: string; port?: string };
  before?: string;
  into?: Edge;
}

/** The first port that leads nowhere yet. */
export function openPort(planNode: PlanNode): string | undefined {
  const ports = portsOf(planNode);
  return ports[
    Math.max(
      0,
      ports.findIndex((port) => !planNode.outgoing.some((edge) => edge.port === port)),
    )
  ];
}

/** Lets a node that reads nothing yet read what now leads to it. Nothing that the user wrote is replaced. */
export function wireUp(flow: Flow, from: PlanNode, port: string | undefined, to: PlanNode): void {
  const value = to.references.length === 0 && valueAfter(from, port, to.node.kind);
  const wiring = value && views.get(to.node.kind)?.wire?.(value);
  for (const part of ['inputs', 'config'] as const) {
    for (const [key, wired] of Object.entries((wiring && wiring[part]) || {}))
      flow.nodes[to.index]![part][key] ||= wired;
  }
}

function alone(node: FlowNode): PlanNode {
  return new Plan({ id: '', name: '', nodes: [node], edges: [] }, kinds).nodes[0]!;
}

function obviousNeighbour(kind: string): AddOptions {
  const { plan, cards } = currentScene();
  const steps = plan.order.filter((planNode) => cards.has(planNode.node.id) && !planNode.kind?.inert);
  if (!canBeStep(kinds.get(kind))) return {};
  if (kinds.get(kind)?.trigger) return { before: plan.triggers.length === 0 ? steps[0]?.node.id : undefined };
  const selected = planNodeOf(cardOf(useView.getState().selection.at(-1) ?? '')?.id ?? '');
  const leads = ({ kind }: PlanNode): boolean => !kind?.ending && !kind?.inert;
  const from =
    selected && leads(selected)
      ? selected
      : (selected?.incoming[0]?.from ?? steps.findLast((step) => step.step && leads(step)));
  return { after: from && { id: from.node.id, port: openPort(from) } };
}

/** Pushes what follows an edge to the right, if a card would not fit into it. Returns the cards as they then stand. */
function makeRoom(flow: Flow, { from, to }: Edge): Box[] {
  const { cards } = currentScene();
  const lack = Math.min(columnWidth, cards.get(from)!.x + 2 * columnWidth - cards.get(to)!.x);
  const pushed = lack > 0 ? reach([planNodeOf(to)!], ({ outgoing }) => outgoing.map((edge) => edge.to)) : [];
  const boxes = new Map<string, Box>(cards);
  for (const { node, index } of pushed) {
    const card = cards.get(node.id)!;
    flow.nodes[index]!.position = { x: card.x + lack, y: card.y };
    boxes.set(node.id, { ...card, x: card.x + lack });
  }
  return [...boxes.values()];
}

/** The far end of the edge reads the inserted node where it read the obvious value of the near end. */
function splice(flow: Flow, edge: Edge, added: PlanNode): void {
  const to = planNodeOf(edge.to)!;
  const port = openPort(added);
  flow.edges[currentScene().plan.flow.edges.findIndex((other) => edgeKey(other) === edgeKey(edge))] = newEdge(
    added.node.id,
    edge.to,
    port,
  );
  const old = valueAfter(planNodeOf(edge.from)!, edge.port, to.node.kind);
  const value = valueAfter(added, port, to.node.kind);
  for (const [name, written] of Object.entries(to.node.inputs))
    if (value && written === old) flow.nodes[to.index]!.inputs[name] = value;
}

/** Adds a step, connected and wired to its neighbour and clear of other cards. Returns its id. */
export function addNode(seed: Seed, options: AddOptions = {}): string {
  const kind = typeof seed === 'string' ? seed : seed.kind;
  const {
    into,
    before,
    after = into && { id: into.from, port: into.port },
  } = options.after || options.before || options.into ? options : obviousNeighbour(kind);
  const node = newNode(seed, 'step', after && valueAfter(planNodeOf(after.id)!, after.port, kind));
  const added = alone(node);
  const neighbour = cardOf(after?.id ?? before ?? '');
  const wanted =
    options.position ??
    (neighbour ? { x: neighbour.x + (after ? columnWidth : -columnWidth), y: neighbour.y } : viewCentre());
  editCanvas((flow) => {
    const others = into ? makeRoom(flow, into) : currentScene().cards.values();
    flow.nodes.push({
      ...node,
      position: freeSpot({ ...wanted, width: cardWidth, height: roomFor(added, 0) }, others),
    });
    if (into) splice(flow, into, added);
    if (after) flow.edges.push(newEdge(after.id, node.id, after.port));
    if (before) {
      flow.edges.push(newEdge(node.id, before, openPort(added)));
      wireUp(flow, added, undefined, planNodeOf(before)!);
    }
  });
  reveal(node.id);
  return node.id;
}

/** Makes an empty flow one that can be chatted with. Returns the agent's id. */
export function addChatAgent(): string {
  const id = asOneStep(() => {
    addNode('chat-trigger');
    const agent = addNode('agent');
    addNode('answer');
    return agent;
  });
  fitAll();
  reveal(id);
  return id;
}
