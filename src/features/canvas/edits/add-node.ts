import { FlowError } from '../../../core/failure.ts';
import { canBeStep, newEdge } from '../../../core/flow/edits/connect.ts';
import { groupsAround, isGroup, isOnlyCalled } from '../../../core/flow/groups.ts';
import { Plan, type PlanNode } from '../../../core/flow/plan.ts';
import { isCallable } from '../../../core/flow/problems/calls.ts';
import { groupProblems } from '../../../core/flow/problems/groups.ts';
import type { Edge, Flow, FlowNode, Position } from '../../../core/flow/types.ts';
import { kinds } from '../../../nodes/kinds.ts';
import { chatKinds } from '../../../nodes/starters.ts';
import { titleOf, views } from '../../../nodes/views.ts';
import { changesData, openNode, planNodeOf } from '../../../workspace/analysis.ts';
import { roomFor } from '../../../workspace/layout/docks.ts';
import {
  boundsOf,
  cardWidth,
  columnWidth,
  frameInset,
  freeSpot,
  headerHeight,
  nearSpot,
} from '../../../workspace/layout/geometry.ts';
import { reveal, viewStore } from '../../../workspace/view.ts';
import { fitAll, viewCentre } from '../camera.ts';
import { cardOf, currentScene } from '../scene.ts';
import { frameAt } from '../target.ts';
import { fitsIntoEdge } from './edges.ts';
import { asOneStep, draftOf, editCanvas } from './edit-canvas.ts';
import { newNode, parked, valueAfter, type Seed } from './new-node.ts';
import { filesAfter, moveSource, namedApart, openPort, wireUp } from './rewire.ts';
import { keepingClear, makeRoom, nextColumn, roomyBoxes } from './room.ts';

export interface AddOptions {
  position?: Position;
  /** Without any of these three, the node follows the selected step, or else the last one. */
  after?: { id: string; port?: string };
  before?: string;
  into?: Edge;
  /** Without any of those three, it stays unconnected and does not run. The default for a node that changes data. */
  loose?: boolean;
  /** The group that it joins. Default: that of its neighbour, the frame at its position, or that of the selection. */
  within?: string;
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

function selectedCard(): PlanNode | undefined {
  return planNodeOf(cardOf(viewStore.getState().selection.at(-1) ?? '')?.id ?? '');
}

/** The group that a new node joins. A selected group takes it if it is empty, or if nothing can follow it. */
function groupFor(kind: string, { after, before, into, within, position }: AddOptions): PlanNode | undefined {
  const neighbour = planNodeOf(after?.id ?? before ?? into?.from ?? '');
  const mayJoin = isCallable({ kind: kinds.get(kind) }, 'members');
  if (neighbour?.group && !mayJoin) throw new FlowError(groupProblems.notMember({ node: titleOf(kind) }));
  if (neighbour || !mayJoin) return neighbour?.group;
  const middle = position && { x: position.x + cardWidth / 2, y: position.y + headerHeight / 2 };
  if (within ?? middle) return planNodeOf(within ?? (middle && frameAt(middle)?.id) ?? '');
  const selected = selectedCard();
  return selected && isGroup(selected) && (selected.uses.length === 0 || isOnlyCalled(selected))
    ? selected
    : selected?.group;
}

/** What the first member of a group would read. */
function valueInside(group: PlanNode, kind: string): string | undefined {
  const [edge] = group.incoming;
  if (edge) return valueAfter(edge.from, edge.port, kind);
  const [passed] = group.callers.flatMap((caller) => caller.kind?.passes ?? []);
  return passed && `{{caller.${passed.name}}}`;
}

/** Where a node goes when the user did not say. That never brings a node that changes data to run, or to run more often. */
export function obviousNeighbour(kind: string, placed: boolean, group?: PlanNode): AddOptions {
  const { plan, allCards } = currentScene();
  const fits = (planNode: PlanNode): boolean =>
    planNode.group === group && allCards.has(planNode.node.id) && !isOnlyCalled(planNode);
  const steps = plan.order.filter((planNode) => fits(planNode) && !planNode.kind?.inert);
  if (!canBeStep(kinds.get(kind))) return {};
  const first = steps.find(({ step }) => step)?.node;
  if (kinds.get(kind)?.trigger)
    return first && plan.triggers.length === 0 && !changesData(first) ? { before: first.id } : {};
  const card = selectedCard();
  const selected = card && [card, ...groupsAround(card)].find(fits);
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
    ({ step, group, kind, node, outgoing }) =>
      step && group === from.group && outgoing.length === 0 && !kind?.ending && !kind?.branching && cards.has(node.id),
  );
  return ends.includes(from) ? ends : [];
}

/** Adds a step, connected and wired to its neighbour and clear of other cards. Returns its id. */
export function addNode(seed: Seed, options: AddOptions = {}): string {
  const kind = typeof seed === 'string' ? seed : seed.kind;
  const group = groupFor(kind, options);
  const frame = currentScene().allCards.get(group?.node.id ?? '');
  const placed = options.after ?? options.before ?? options.into;
  const loose = !placed && (options.loose ?? (typeof seed !== 'string' && changesData({ config: {}, ...seed })));
  const {
    into,
    before,
    after = into && { id: into.from, port: into.port },
  } = placed || loose ? options : obviousNeighbour(kind, options.position !== undefined, group);
  const made = newNode(
    seed,
    'step',
    after ? valueAfter(openNode(after.id), after.port, kind) : group && valueInside(group, kind),
  );
  const node = loose && currentScene().cards.size > 0 ? parked(made) : made;
  const added = alone(node);
  if (after) added.incoming.push({ from: openNode(after.id), to: added, port: after.port });
  const joined = after && !options.after && !into && views.get(kind)?.joins ? looseEnds(openNode(after.id)) : [];
  const ends = joined.flatMap((end) => cardOf(end.node.id) ?? []);
  const neighbour =
    ends.length > 1
      ? { ...boundsOf(ends)!, y: ends.reduce((sum, { y }) => sum + y, 0) / ends.length }
      : currentScene().allCards.get(after?.id ?? before ?? '');
  const corner = frame ? { x: frame.x + frameInset.x, y: frame.y + frameInset.y } : undefined;
  const wanted =
    options.position ??
    (neighbour
      ? { x: after ? nextColumn(neighbour) : neighbour.x - columnWidth, y: neighbour.y }
      : (corner ?? viewCentre()));
  const add = (flow: Flow): void => {
    const others = [...(into ? makeRoom(flow, into) : roomyBoxes(frame?.id)).values()];
    // A member that rose would take the top of its frame with it.
    const findSpot = frame ? freeSpot : nearSpot;
    if (group) draftOf(flow, group).uses.push(node.id);
    flow.nodes.push({
      ...node,
      position: findSpot({ ...wanted, width: cardWidth, height: roomFor(added, 0) }, others),
    });
    if (into) moveSource(flow, into, added, openPort(added));
    if (after) flow.edges.push(newEdge(after.id, node.id, after.port));
    for (const { id } of ends) if (id !== after?.id) flow.edges.push(newEdge(id, node.id, undefined));
    const draft = flow.nodes.at(-1);
    if (draft && after)
      draft.inputs = { ...namedApart(flow, added, node.inputs), ...filesAfter(openNode(after.id), after.port, added) };
    if (before) {
      flow.edges.push(newEdge(node.id, before, openPort(added)));
      wireUp(flow, added, undefined, openNode(before));
    }
  };
  keepingClear(() => editCanvas(add));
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
