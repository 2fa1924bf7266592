import { canBeStep, newEdge } from '../../../core/flow/edits/connect.ts';
import { Plan, type PlanNode } from '../../../core/flow/plan.ts';
import type { Edge, FlowNode, Position } from '../../../core/flow/types.ts';
import { kinds } from '../../../nodes/kinds.ts';
import { chatKinds } from '../../../nodes/starters.ts';
import { views } from '../../../nodes/views.ts';
import { changesData, openNode, planNodeOf } from '../../../workspace/analysis.ts';
import { roomFor } from '../../../workspace/layout/docks.ts';
import { cardWidth, columnWidth, freeSpot } from '../../../workspace/layout/geometry.ts';
import { reveal, viewStore } from '../../../workspace/view.ts';
import { fitAll, viewCentre } from '../camera.ts';
import { cardOf, currentScene } from '../scene.ts';
import { fitsIntoEdge } from './edges.ts';
import { asOneStep, editCanvas } from './edit-canvas.ts';
import { newNode, parked, valueAfter, type Seed } from './new-node.ts';
import { moveSource, namedApart, openPort, wireUp } from './rewire.ts';
import { makeRoom, roomyBoxes } from './room.ts';

export interface AddOptions {
  position?: Position;
  /** Without any of these three, the node follows the selected step, or else the last one. */
  after?: { id: string; port?: string };
  before?: string;
  into?: Edge;
  /** Without any of those three, it stays unconnected and does not run. The default for a node that changes data. */
  loose?: boolean;
}

function alone(node: FlowNode): PlanNode {
  return new Plan({ id: '', name: '', nodes: [node], edges: [] }, kinds).node(node.id);
}

/** A step beside the flow's ending would lead nowhere, so it goes before it. */
function followerOf(from: PlanNode, kind: string, placed: boolean): AddOptions {
  const port = openPort(from);
  const [edge, ...others] = from.outgoing.filter((other) => other.port === port);
  const last = edge?.to.kind?.ending && others.length === 0 && fitsIntoEdge({ kind: kinds.get(kind) });
  return last && !placed
    ? { into: newEdge(from.node.id, edge.to.node.id, port) }
    : { after: { id: from.node.id, port } };
}

/** Where a node goes when the user did not say. That never brings a node that changes data to run, or to run more often. */
export function obviousNeighbour(kind: string, placed: boolean): AddOptions {
  const { plan, cards } = currentScene();
  const steps = plan.order.filter((planNode) => cards.has(planNode.node.id) && !planNode.kind?.inert);
  if (!canBeStep(kinds.get(kind))) return {};
  const first = steps.find(({ step }) => step)?.node;
  if (kinds.get(kind)?.trigger)
    return first && plan.triggers.length === 0 && !changesData(first) ? { before: first.id } : {};
  const selected = planNodeOf(cardOf(viewStore.getState().selection.at(-1) ?? '')?.id ?? '');
  const leads = ({ kind, node, step }: PlanNode): boolean =>
    !kind?.ending && !kind?.inert && (step || !changesData(node));
  const from =
    selected && leads(selected)
      ? selected
      : (selected?.incoming[0]?.from ?? steps.findLast((step) => step.step && leads(step)));
  return from ? followerOf(from, kind, placed) : {};
}

/** The steps that lead nowhere yet, if `from` is one of them. */
function looseEnds(from: PlanNode): PlanNode[] {
  const { plan, cards } = currentScene();
  const ends = plan.nodes.filter(
    ({ step, kind, node, outgoing }) =>
      step && outgoing.length === 0 && !kind?.ending && !kind?.branching && cards.has(node.id),
  );
  return ends.includes(from) ? ends : [];
}

/** Adds a step, connected and wired to its neighbour and clear of other cards. Returns its id. */
export function addNode(seed: Seed, options: AddOptions = {}): string {
  const kind = typeof seed === 'string' ? seed : seed.kind;
  const placed = options.after ?? options.before ?? options.into;
  const loose = !placed && (options.loose ?? (typeof seed !== 'string' && changesData({ config: {}, ...seed })));
  const {
    into,
    before,
    after = into && { id: into.from, port: into.port },
  } = placed || loose ? options : obviousNeighbour(kind, options.position !== undefined);
  const made = newNode(seed, 'step', after && valueAfter(openNode(after.id), after.port, kind));
  const node = loose && currentScene().cards.size > 0 ? parked(made) : made;
  const added = alone(node);
  if (after) added.incoming.push({ from: openNode(after.id), to: added, port: after.port });
  const joined = after && !options.after && !into && views.get(kind)?.joins ? looseEnds(openNode(after.id)) : [];
  const ends = joined.flatMap((end) => cardOf(end.node.id) ?? []);
  const neighbour =
    ends.length > 1
      ? { x: Math.max(...ends.map(({ x }) => x)), y: ends.reduce((sum, { y }) => sum + y, 0) / ends.length }
      : cardOf(after?.id ?? before ?? '');
  const wanted =
    options.position ??
    (neighbour ? { x: neighbour.x + (after ? columnWidth : -columnWidth), y: neighbour.y } : viewCentre());
  editCanvas((flow) => {
    const others = (into ? makeRoom(flow, into) : roomyBoxes()).values();
    flow.nodes.push({
      ...node,
      position: freeSpot({ ...wanted, width: cardWidth, height: roomFor(added, 0) }, others),
    });
    if (into) moveSource(flow, into, added, openPort(added));
    if (after) flow.edges.push(newEdge(after.id, node.id, after.port));
    for (const { id } of ends) if (id !== after?.id) flow.edges.push(newEdge(id, node.id, undefined));
    const draft = flow.nodes.at(-1);
    if (draft && after) draft.inputs = namedApart(flow, added, node.inputs);
    if (before) {
      flow.edges.push(newEdge(node.id, before, openPort(added)));
      wireUp(flow, added, undefined, openNode(before));
    }
  });
  reveal(node.id);
  return node.id;
}

/** Makes an empty flow one that can be chatted with. Returns the agent's id. */
export function addChatAgent(): string {
  const id = asOneStep(() => {
    addNode(chatKinds.trigger);
    const agent = addNode(chatKinds.agent);
    addNode(chatKinds.ending);
    return agent;
  });
  fitAll();
  reveal(id);
  return id;
}
