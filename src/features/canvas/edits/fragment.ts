import { withDocked } from '../../../core/flow/edits/docking.ts';
import { putBack } from '../../../core/flow/edits/put-back.ts';
import { repointReferences } from '../../../core/flow/edits/rename.ts';
import { reachableFrom } from '../../../core/flow/graph.ts';
import { isGroup } from '../../../core/flow/groups.ts';
import { Plan, type PlanNode } from '../../../core/flow/plan.ts';
import { isCallable } from '../../../core/flow/problems/calls.ts';
import type { Flow, FlowNode, Position } from '../../../core/flow/types.ts';
import { kinds } from '../../../nodes/kinds.ts';
import { changesData, planNodeOf } from '../../../workspace/analysis.ts';
import { currentFlow } from '../../../workspace/document.ts';
import { docksOf, roomFor } from '../../../workspace/layout/docks.ts';
import { boundsOf, freeSpot, widthOf } from '../../../workspace/layout/geometry.ts';
import { missingPositions } from '../../../workspace/layout/layout.ts';
import { select, viewStore } from '../../../workspace/view.ts';
import { bringIntoView, isInView, viewCentre } from '../camera.ts';
import { cardOf, currentScene } from '../scene.ts';
import { draftOf, editCanvas } from './edit-canvas.ts';
import { flowNamers, parked } from './new-node.ts';
import { roomyBoxes } from './room.ts';

/** These nodes with what is docked under them and the edges among them, as a flow. Only cards have a position. */
export function fragmentOf(ids: readonly string[]): Flow {
  const { plan, allCards } = currentScene();
  const chosen = withDocked(plan, ids);
  const has = (id: string): boolean => chosen.has(plan.node(id));
  const nodes = plan.flow.nodes.flatMap((node): FlowNode | [] => {
    const card = allCards.get(node.id);
    return has(node.id) ? { ...node, uses: node.uses.filter(has), position: card && { x: card.x, y: card.y } } : [];
  });
  return {
    id: plan.flow.id,
    name: plan.flow.name,
    nodes,
    edges: plan.flow.edges.filter(({ from, to }) => has(from) && has(to)),
  };
}

/** The fragment with ids, names and tool names that are free here, and its references following them. */
function renamed({ nodes, edges, ...rest }: Flow): Flow {
  const namers = flowNamers(rest.id === currentFlow().id ? nodes.map(({ id }) => id) : []);
  const ids = new Map(nodes.map(({ id }) => [id, namers.id(id)]));
  const newId = (id: string): string => ids.get(id) ?? id;
  const named = nodes.map((node) => ({ node, name: namers.name(node.name) }));
  const names = new Map(named.map(({ node, name }) => [node.name, name] as const).reverse());
  return {
    ...rest,
    edges: edges.map((edge) => ({ ...edge, from: newId(edge.from), to: newId(edge.to) })),
    nodes: named.map(({ node, name }) => ({
      ...repointReferences(node, kinds, ids, names),
      id: newId(node.id),
      name,
      uses: node.uses.map(newId),
      tool: node.tool && { ...node.tool, name: node.tool.name && namers.tool(node.tool.name) },
    })),
  };
}

/** The selected agent, or the one whose tool is selected. */
function selectedAgent(): PlanNode | undefined {
  const selected = planNodeOf(viewStore.getState().selection.at(-1) ?? '');
  const candidates = selected ? [...(selected.step ? [] : selected.callers), selected] : [];
  return candidates.find(({ kind }) => kind?.uses === 'tools');
}

/** Adds a copy of a fragment, clear of other cards, and selects it. Loose tools dock to the selected agent. */
export function insertFragment(fragment: Flow, at?: Position): void {
  const plan = new Plan(renamed(fragment), kinds);
  const docks = docksOf(plan);
  const agent = selectedAgent();
  const tools = [...docks.keys()].filter(
    (card) =>
      agent !== undefined &&
      card.node.tool &&
      !card.node.position &&
      card.incoming.length + card.outgoing.length === 0 &&
      isCallable(card, 'tools'),
  );
  for (const tool of tools) docks.delete(tool);
  const missing = missingPositions(plan, docks);
  const boxes = new Map(
    [...docks].map(([card, chips]) => [
      card,
      { ...(card.node.position ?? missing.get(card)!), width: widthOf(card), height: roomFor(card, chips.length) },
    ]),
  );
  const bounds = boundsOf(boxes.values());
  const spot =
    bounds && freeSpot({ ...bounds, ...(at ?? (isInView(bounds) ? {} : viewCentre())) }, roomyBoxes().values());
  const nodes = plan.nodes.map((planNode) => {
    const box = boxes.get(planNode);
    if (!box || !bounds || !spot) return planNode.node;
    const alone =
      !planNode.group && planNode.incoming.length + planNode.outgoing.length === 0 && currentScene().cards.size > 0;
    const changes = (): boolean =>
      [...reachableFrom([planNode], (each) => (isGroup(each) ? each.uses : []))].some((each) => changesData(each.node));
    const node = alone && changes() ? parked(planNode.node) : planNode.node;
    return { ...node, position: { x: box.x - bounds.x + spot.x, y: box.y - bounds.y + spot.y } };
  });
  editCanvas((flow) => {
    if (agent) draftOf(flow, agent).uses.push(...tools.map(({ node }) => node.id));
    flow.nodes.push(...nodes);
    flow.edges = [...currentScene().plan.flow.edges, ...plan.flow.edges];
  });
  show([...docks.keys(), ...tools].filter(({ group }) => !group).map(({ node }) => node.id));
}

/** A fragment, with the flow and the selection that it was copied from. */
export interface Copied {
  fragment: Flow;
  origin: Flow;
  ids: readonly string[];
}

/** Puts nodes that were cut from the open flow back in their place. False if they are to be pasted as new ones. */
export function returnFragment({ fragment, origin, ids }: Copied, at?: Position): boolean {
  const agent = selectedAgent()?.node.id;
  const cards = fragment.nodes.flatMap(({ position }) => position ?? []);
  const isNewCaller =
    agent &&
    cards.length === 0 &&
    !origin.nodes.some(({ id, uses }) => id === agent && uses.some((used) => ids.includes(used)));
  if (origin.id !== currentFlow().id || ids.some(planNodeOf) || isNewCaller) return false;
  const corner = { x: Math.min(...cards.map(({ x }) => x)), y: Math.min(...cards.map(({ y }) => y)) };
  const nodes = fragment.nodes.map(({ position, ...node }) => ({
    ...node,
    position: at && position ? { x: position.x - corner.x + at.x, y: position.y - corner.y + at.y } : position,
  }));
  const restored = putBack(currentFlow(), origin, nodes, kinds);
  if (!restored) return false;
  editCanvas((flow) => Object.assign(flow, { nodes: restored.nodes, edges: restored.edges }));
  show(ids);
  return true;
}

function show(ids: readonly string[]): void {
  select(ids);
  const shown = boundsOf(ids.flatMap((id) => cardOf(id) ?? []));
  if (shown) bringIntoView(shown);
}
