import { boundsOf, freeSpot } from '../../../workspace/layout/geometry.ts';
import { arrange } from '../../../workspace/layout/layout.ts';
import { viewStore } from '../../../workspace/view.ts';
import { fitAll } from '../camera.ts';
import { currentScene } from '../scene.ts';
import { editCanvas } from './edit-canvas.ts';
import { roomyBoxes } from './room.ts';

/** Lays out the selected cards if there are several, else all. */
export function tidy(): void {
  const { plan, cards } = currentScene();
  const selected = new Set(viewStore.getState().selection.filter((id) => cards.has(id)));
  const boxes = roomyBoxes();
  const chosen = [...boxes].filter(([id]) => selected.size < 2 || selected.has(id));
  const heights = new Map(chosen.map(([id, { height }]) => [plan.node(id), height]));
  const before = boundsOf(chosen.map(([, box]) => box));
  if (!before) return;
  const positions = arrange(plan, heights, { x: 0, y: 0 });
  const after = boundsOf([...positions].map(([card, position]) => ({ ...cards.get(card.node.id)!, ...position })))!;
  const others = selected.size < 2 ? [] : [...cards.values()].filter(({ id }) => !selected.has(id));
  const origin = freeSpot({ ...after, x: before.x, y: before.y }, others);
  editCanvas((flow) => {
    flow.nodes = plan.nodes.map((planNode) => {
      const position = positions.get(planNode);
      return position
        ? { ...planNode.node, position: { x: origin.x + position.x, y: origin.y + position.y } }
        : planNode.node;
    });
  });
  if (selected.size < 2) fitAll();
}
