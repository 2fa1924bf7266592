import { roomFor } from '../../../workspace/layout/docks.ts';
import { boundsOf, freeSpot } from '../../../workspace/layout/geometry.ts';
import { arrange } from '../../../workspace/layout/layout.ts';
import { viewStore } from '../../../workspace/view.ts';
import { fitAll } from '../camera.ts';
import { currentScene, withMembers } from '../scene.ts';
import { editCanvas } from './edit-canvas.ts';

/** Lays out the selected cards if there are several, else all. */
export function tidy(): void {
  const { plan, cards, allCards } = currentScene();
  const selected = viewStore.getState().selection.flatMap((id) => cards.get(id) ?? []);
  const inner = withMembers(selected.flatMap(({ members = [] }) => members));
  const all = selected.length < 2;
  // Of cards in different frames, only those beside the first can be placed together.
  const frame = all ? undefined : selected.find((card) => !inner.has(card))?.frame;
  const chosen = (all ? [...cards.values()] : selected).filter((card) => card.frame === frame);
  const heights = new Map(
    Array.from(withMembers(chosen), ({ id, height, chips }) => [
      plan.node(id),
      Math.max(height, roomFor(plan.node(id), chips.length)),
    ]),
  );
  const before = boundsOf(chosen);
  if (!before) return;
  const positions = arrange(plan, heights, { x: 0, y: 0 });
  const after = boundsOf([...positions].map(([card, position]) => ({ ...allCards.get(card.node.id)!, ...position })))!;
  const others = all ? [] : [...cards.values()].filter((card) => card.frame === frame && !chosen.includes(card));
  const origin = freeSpot({ ...after, x: before.x, y: before.y }, others);
  editCanvas((flow) => {
    flow.nodes = plan.nodes.map((planNode) => {
      const position = positions.get(planNode);
      return position
        ? { ...planNode.node, position: { x: origin.x + position.x, y: origin.y + position.y } }
        : planNode.node;
    });
  });
  if (all) fitAll();
}
