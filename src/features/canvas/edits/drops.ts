import type { Position } from '../../../core/flow/types.ts';
import { openNode } from '../../../workspace/analysis.ts';
import { cardWidth, headerHeight } from '../../../workspace/layout/geometry.ts';
import { toCanvas } from '../camera.ts';
import { openNodePicker } from '../popups.ts';
import { currentScene } from '../scene.ts';
import { useCanvas } from '../state.ts';
import { cardAt, targetAt, type Point } from '../target.ts';
import { connect, fitsIntoEdge, insertCard } from './edges.ts';
import { draftOf, editCanvas } from './edit-canvas.ts';

export function moveCards(ids: Iterable<string>, by: Position, burst?: string): void {
  if (by.x === 0 && by.y === 0) return;
  const { plan, cards } = currentScene();
  editCanvas((flow) => {
    for (const id of ids) {
      const card = cards.get(id);
      if (card) draftOf(flow, plan.node(id)).position = { x: card.x + by.x, y: card.y + by.y };
    }
  }, burst);
}

/** Marks the edge under a card without edges that is being dragged alone. */
export function aimCard(id: string, { clientX, clientY }: Point): void {
  const fits = useCanvas.getState().moving?.size === 1 && fitsIntoEdge(openNode(id));
  const under = fits ? document.elementsFromPoint(clientX, clientY) : [];
  const edge = under.map((element) => element.closest<SVGElement>('[data-edge]')).find(Boolean);
  useCanvas.setState({ aimedAt: edge?.dataset.edge });
}

export function dropCards(id: string, shift: Position): void {
  const { moving = [], aimedAt } = useCanvas.getState();
  const link = currentScene().links.find(({ key }) => key === aimedAt);
  useCanvas.setState({ moving: undefined, aimedAt: undefined });
  if (link) insertCard(id, link.edge);
  else moveCards(moving, shift);
}

/** A connection that ends on a card connects to it, and one that ends on nothing offers a new node. */
export function dropConnection(point: Point, handle: { nodeId: string; type: string; id?: string | null }): void {
  const { id = cardAt(point) } = targetAt(point);
  const { nodeId } = handle;
  const [forward, port] = [handle.type === 'source', handle.id ?? undefined];
  if (id === nodeId) return;
  if (id) return forward ? connect(nodeId, id, port) : connect(id, nodeId);
  const { x, y } = toCanvas(point);
  const position = { x: forward ? x : x - cardWidth, y: y - headerHeight / 2 };
  openNodePicker(
    { x: point.clientX, y: point.clientY },
    { position, ...(forward ? { after: { id: nodeId, port } } : { before: nodeId }) },
  );
}
