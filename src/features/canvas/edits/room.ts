import { reachableFrom } from '../../../core/flow/graph.ts';
import type { Edge, Flow } from '../../../core/flow/types.ts';
import { planNodeOf } from '../../../workspace/analysis.ts';
import { roomFor } from '../../../workspace/layout/docks.ts';
import { columnWidth, type Box } from '../../../workspace/layout/geometry.ts';
import { currentScene } from '../scene.ts';

/** The cards, each with the room that it needs to show a run. */
export function roomyBoxes(): Map<string, Box> {
  const { plan, cards } = currentScene();
  const boxes = new Map<string, Box>();
  for (const [id, card] of cards)
    boxes.set(id, { ...card, height: Math.max(card.height, roomFor(plan.byId.get(id)!, card.chips.length)) });
  return boxes;
}

/** Pushes what follows an edge to the right, if a card would not fit into it. Returns the cards as they then stand. */
export function makeRoom(flow: Flow, { from, to }: Edge): Map<string, Box> {
  const { cards } = currentScene();
  const lack = Math.min(columnWidth, cards.get(from)!.x + 2 * columnWidth - cards.get(to)!.x);
  const pushed = lack > 0 ? reachableFrom([planNodeOf(to)!], ({ outgoing }) => outgoing.map((edge) => edge.to)) : [];
  const boxes = roomyBoxes();
  for (const { node, index } of pushed) {
    const card = boxes.get(node.id)!;
    flow.nodes[index]!.position = { x: card.x + lack, y: cards.get(node.id)!.top };
    boxes.set(node.id, { ...card, x: card.x + lack });
  }
  return boxes;
}
