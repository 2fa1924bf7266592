import { reachableFrom } from '../../../core/flow/graph.ts';
import type { Edge, Flow } from '../../../core/flow/types.ts';
import { openNode } from '../../../workspace/analysis.ts';
import { roomFor } from '../../../workspace/layout/docks.ts';
import { columnWidth } from '../../../workspace/layout/geometry.ts';
import { currentScene, type Card } from '../scene.ts';
import { draftOf } from './edit-canvas.ts';

/** The cards, each with the room that it needs to show a run. */
export function roomyBoxes(): Map<string, Card> {
  const { plan, cards } = currentScene();
  const boxes = new Map<string, Card>();
  for (const [id, card] of cards)
    boxes.set(id, { ...card, height: Math.max(card.height, roomFor(plan.node(id), card.chips.length)) });
  return boxes;
}

/** Pushes what follows an edge to the right, if a card would not fit into it. Returns the cards as they then stand. */
export function makeRoom(flow: Flow, { from, to }: Edge): Map<string, Card> {
  const { cards } = currentScene();
  const [start, end] = [cards.get(from), cards.get(to)];
  const lack = start && end ? Math.min(columnWidth, start.x + 2 * columnWidth - end.x) : 0;
  const pushed = lack > 0 ? reachableFrom([openNode(to)], ({ outgoing }) => outgoing.map((edge) => edge.to)) : [];
  const boxes = roomyBoxes();
  for (const planNode of pushed) {
    const card = boxes.get(planNode.node.id);
    if (!card) continue;
    card.x += lack;
    draftOf(flow, planNode).position = { x: card.x, y: card.top };
  }
  return boxes;
}
