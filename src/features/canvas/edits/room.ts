import { reachableFrom } from '../../../core/flow/graph.ts';
import type { Edge, Flow } from '../../../core/flow/types.ts';
import { openNode } from '../../../workspace/analysis.ts';
import { roomFor } from '../../../workspace/layout/docks.ts';
import { cardWidth, columnWidth, type Box } from '../../../workspace/layout/geometry.ts';
import { currentScene, withMembers, type Card } from '../scene.ts';
import { asOneStep, draftOf, editCanvas } from './edit-canvas.ts';

/** The cards in one frame, or outside all, each with the room that it needs to show a run. */
export function roomyBoxes(frameId?: string): Map<string, Card> {
  const { plan, allCards } = currentScene();
  const boxes = new Map<string, Card>();
  for (const [id, card] of allCards)
    if (card.frame?.id === frameId)
      boxes.set(id, { ...card, height: Math.max(card.height, roomFor(plan.node(id), card.chips.length)) });
  return boxes;
}

function pushRight(flow: Flow, cards: Card[], by: number): void {
  for (const { id, x, top } of withMembers(cards)) draftOf(flow, openNode(id)).position = { x: x + by, y: top };
}

/** Pushes what follows an edge to the right, if a card would not fit into it. Returns the cards as they then stand. */
export function makeRoom(flow: Flow, { from, to }: Edge): Map<string, Card> {
  const { cards } = currentScene();
  const [start, end] = [cards.get(from), cards.get(to)];
  const lack = start && end ? Math.min(columnWidth, nextColumn(start) + columnWidth - end.x) : 0;
  const pushed = lack > 0 ? reachableFrom([openNode(to)], ({ outgoing }) => outgoing.map((edge) => edge.to)) : [];
  const boxes = roomyBoxes(start?.frame?.id);
  const moved = [...pushed].flatMap(({ node }) => boxes.get(node.id) ?? []);
  pushRight(flow, moved, lack);
  for (const card of moved) card.x += lack;
  return boxes;
}

/** Where a card that follows this one starts. */
export function nextColumn({ x, width }: Box): number {
  return x + width + columnWidth - cardWidth;
}

/** Does `work`, then pushes aside the cards to the right of each frame that has grown toward them. */
export function keepingClear<T>(work: () => T, before: ReadonlyMap<string, Box> = currentScene().cards): T {
  return asOneStep(() => {
    const result = work();
    const { cards } = currentScene();
    const innerFirst = [...withMembers([...cards.values()].filter(({ frame }) => !frame))]
      .filter(({ open }) => open)
      .reverse();
    for (const { id } of innerFirst) {
      const [was, frame] = [before.get(id), currentScene().cards.get(id)];
      if (!was || !frame || frame.width <= was.width) continue;
      const right = [...roomyBoxes(frame.frame?.id).values()].filter(
        (card) => card.id !== id && card.x >= was.x + was.width,
      );
      const inWay = right.filter(({ top, height }) => top < frame.top + frame.height && frame.top < top + height);
      const lack = nextColumn(frame) - Math.min(...inWay.map(({ x }) => x));
      if (lack > 0) editCanvas((flow) => pushRight(flow, right, lack));
    }
    return result;
  });
}
