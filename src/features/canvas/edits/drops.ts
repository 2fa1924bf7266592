import type { Position } from '../../../core/flow/types.ts';
import { openNode } from '../../../workspace/analysis.ts';
import { cardWidth, headerHeight } from '../../../workspace/layout/geometry.ts';
import { toCanvas } from '../camera.ts';
import { openNodePicker } from '../popups.ts';
import { currentScene, withMembers } from '../scene.ts';
import { useCanvas } from '../state.ts';
import { cardAt, frameAt, targetAt, type Point } from '../target.ts';
import { connect, fitsIntoEdge, insertCard } from './edges.ts';
import { asOneStep, draftOf, editCanvas } from './edit-canvas.ts';
import { keepingClear } from './room.ts';

export function moveCards(ids: Iterable<string>, by: Position, burst?: string): void {
  if (by.x === 0 && by.y === 0) return;
  const { plan, allCards } = currentScene();
  editCanvas((flow) => {
    for (const { id, x, y } of withMembers([...ids].flatMap((each) => allCards.get(each) ?? [])))
      draftOf(flow, plan.node(id)).position = { x: x + by.x, y: y + by.y };
  }, burst);
}

/** Marks the edge under a card without edges that is being dragged alone. */
export function aimCard(id: string, { clientX, clientY }: Point): void {
  const fits = useCanvas.getState().moving?.size === 1 && fitsIntoEdge(openNode(id));
  const under = fits ? document.elementsFromPoint(clientX, clientY) : [];
  const edge = under.map((element) => element.closest<SVGElement>('[data-edge]')).find(Boolean);
  useCanvas.setState({ aimedAt: edge?.dataset.edge });
}

export async function dropCards(id: string, shift: Position): Promise<void> {
  const { moving = [], aimedAt, aimedFrame } = useCanvas.getState();
  const { links, cards } = currentScene();
  const link = links.find(({ key }) => key === aimedAt);
  const changesFrame = aimedFrame !== cards.get(id)?.frame?.id;
  const groups = changesFrame ? await import('./groups.ts') : undefined;
  useCanvas.setState({ moving: undefined, aimedAt: undefined, aimedFrame: undefined });
  asOneStep(() => {
    groups?.moveToFrame([...moving], aimedFrame, shift);
    if (
      link &&
      openNode(link.edge.from).group === openNode(id).group &&
      openNode(id).incoming.length + openNode(id).outgoing.length === 0
    )
      keepingClear(() => insertCard(id, link.edge));
    else if (!groups) moveCards(moving, shift);
  });
}

/** A connection that ends on a card connects to it, and one that ends on nothing offers a new node. */
export function dropConnection(point: Point, handle: { nodeId: string; type: string; id?: string | null }): void {
  const { nodeId } = handle;
  // From outside, all of a frame stands for its group.
  const own = currentScene().cards.get(nodeId)?.frame;
  let frame = frameAt(toCanvas(point));
  while (frame && frame.frame !== own) frame = frame.frame;
  const { id = cardAt(point) ?? frame?.id } = targetAt(point);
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
