import type { Flow } from '../../core/flow/types.ts';
import { edit } from '../editor/document.ts';
import { currentScene } from './scene.ts';

/** An edit that first writes down where unplaced cards are shown, so that they do not jump as the graph changes. */
export function editCanvas(recipe: (draft: Flow) => void, burst?: string): void {
  const { plan, cards } = currentScene();
  edit((flow) => {
    for (const { id, x, y } of cards.values()) {
      const { node, index } = plan.byId.get(id)!;
      if (!node.position) flow.nodes[index]!.position = { x, y };
    }
    recipe(flow);
  }, burst);
}
