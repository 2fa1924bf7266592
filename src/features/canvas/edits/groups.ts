import { findHomes } from '../../../core/flow/edits/docking.ts';
import { groupNodes, moveIntoGroup, ungroup, wrapBody } from '../../../core/flow/edits/regroup.ts';
import { isGroup } from '../../../core/flow/groups.ts';
import type { Flow, FlowNode, Position } from '../../../core/flow/types.ts';
import { kinds } from '../../../nodes/kinds.ts';
import { groupKind } from '../../../nodes/starters.ts';
import { changesData, currentProgram, openNode } from '../../../workspace/analysis.ts';
import { boundsOf, frameInset, freeSpot } from '../../../workspace/layout/geometry.ts';
import { reveal, select } from '../../../workspace/view.ts';
import { m } from '../menu-messages.ts';
import { nodeItem, type Choices } from '../palette/choices.ts';
import { currentScene, withMembers, type Card } from '../scene.ts';
import { dock } from './actions.ts';
import { draftOf, editCanvas } from './edit-canvas.ts';
import { newNode, parked } from './new-node.ts';
import { keepingClear, nextColumn, roomyBoxes } from './room.ts';

/** Takes over the nodes and edges, with each card at its new place or else where it is shown now. */
function takeOver({ nodes, edges }: Flow, places = new Map<string, Position>()): void {
  const { allCards } = currentScene();
  const placed = nodes.map((node) => {
    const card = allCards.get(node.id);
    const shown = card && (card.members || !node.position) ? { x: card.x, y: card.top } : undefined;
    const position = places.get(node.id) ?? shown;
    return position ? { ...node, position } : node;
  });
  editCanvas((flow) => Object.assign(flow, { nodes: placed, edges }));
}

/** Those of the cards that stand in none of the others. */
function outermost(ids: readonly string[]): Card[] {
  const cards = ids.flatMap((id) => currentScene().allCards.get(id) ?? []);
  const inner = withMembers(cards.flatMap(({ members = [] }) => members));
  return cards.filter((card) => !inner.has(card));
}

/** The frame takes the corner of the cards, so that its ports stay in their row. */
export function groupSelection(ids: readonly string[]): void {
  const { plan, cards } = currentScene();
  const frame = newNode(groupKind, 'step');
  const flow = groupNodes(plan, kinds, ids, frame);
  const members = flow.nodes.at(-1)?.uses ?? [];
  const box = boundsOf(outermost(members));
  keepingClear(
    () => {
      takeOver(flow);
      const inside = currentScene().allCards.get(frame.id)?.members ?? [];
      editCanvas((draft) => {
        for (const { id, x, top, members: inner } of withMembers(inside))
          if (!inner?.length) draftOf(draft, openNode(id)).position = { x: x + frameInset.x, y: top + frameInset.y };
      });
    },
    box && new Map([...cards, [frame.id, box]]),
  );
  reveal(frame.id);
}

/** Gives a loop a group as its body. A body that only this loop has becomes its first member. */
export function groupBody(loopId: string): void {
  const { plan } = currentScene();
  const [body] = plan.node(loopId).uses;
  if (!body || !findHomes(plan).has(body) || body.callers.length > 1 || body.group) return dock(loopId, groupKind);
  if (isGroup(body)) return reveal(body.node.id);
  const frame = newNode(groupKind, 'body');
  takeOver(wrapBody(currentProgram(), body, frame));
  reveal(frame.id);
}

export function dissolve(id: string): void {
  const { plan } = currentScene();
  const members = plan.node(id).uses.filter(({ step }) => step);
  keepingClear(() => takeOver(ungroup(plan, kinds, id)));
  select(members.map(({ node }) => node.id));
}

export function toggleFold(id: string): void {
  keepingClear(() =>
    editCanvas((flow) => {
      const draft = draftOf(flow, openNode(id));
      if (draft.folded) delete draft.folded;
      else draft.folded = true;
    }),
  );
}

/** Moves cards by `shift`, and into a group or out of all. Throws, and moves nothing, if they cannot go there. */
export function moveToFrame(ids: readonly string[], frameId: string | undefined, shift: Position): void {
  const { plan } = currentScene();
  const homes = findHomes(plan);
  const cards = outermost(ids);
  const moved = cards.filter(({ id, frame }) => frame?.id !== frameId && !homes.has(plan.node(id)));
  const flow = moveIntoGroup(
    plan,
    kinds,
    moved.map(({ id }) => id),
    frameId,
  );
  const places = new Map(Array.from(withMembers(cards), ({ id, x, y }) => [id, { x: x + shift.x, y: y + shift.y }]));
  // Left without edges in a flow that has no trigger, a member that changes data would run on every run.
  const isLoose = ({ id }: FlowNode): boolean =>
    !frameId && moved.some((card) => card.id === id) && !flow.edges.some(({ from, to }) => from === id || to === id);
  const nodes = flow.nodes.map((node) => (isLoose(node) && changesData(node) ? parked(node) : node));
  keepingClear(() => takeOver({ ...flow, nodes }, places));
}

/** What a drag into or out of a frame does, for the keyboard. */
export function frameChoices(ids: readonly string[]): Choices {
  const cards = outermost(ids);
  const [inside, bounds] = [withMembers(cards), boundsOf(cards)];
  const own = cards[0]?.frame;
  const frames = [...currentScene().cards.values()].filter((card) => card.members && card !== own && !inside.has(card));

  function move(frame: Card | undefined, wanted: Position): void {
    if (!bounds) return;
    const spot = freeSpot({ ...bounds, ...wanted }, roomyBoxes(frame?.id).values());
    moveToFrame(ids, frame?.id, { x: spot.x - bounds.x, y: spot.y - bounds.y });
  }

  function moveIn(frame: Card): void {
    const members = boundsOf(frame.members ?? []);
    move(frame, { x: members ? nextColumn(members) : frame.x + frameInset.x, y: frame.y + frameInset.y });
  }

  return {
    title: m('moveToGroup'),
    items: [
      ...(own
        ? [{ id: 'out', label: m('noGroup'), run: () => move(own.frame, { x: nextColumn(own), y: own.y }) }]
        : []),
      ...frames.map((frame) => ({ ...nodeItem(openNode(frame.id)), run: () => moveIn(frame) })),
    ],
  };
}
