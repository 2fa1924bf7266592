import type { ReactFlowProps, ReactFlowStoreApi } from '@xyflow/react';
import type { FocusEvent, KeyboardEvent, MouseEvent, PointerEvent } from 'react';
import { onDemand } from '../../core/cached.ts';
import type { Position } from '../../core/flow/types.ts';
import { openNode } from '../../workspace/analysis.ts';
import { contains, grid, overlaps } from '../../workspace/layout/geometry.ts';
import { attempt } from '../../workspace/notices.ts';
import { select, viewStore } from '../../workspace/view.ts';
import { bringIntoView, isNearSide, markMoved, toCanvas } from './camera.ts';
import type { CardNode } from './cards/card.tsx';
import { openNodePicker } from './popups.ts';
import { cardOf, currentScene, noteHeights, withMembers } from './scene.ts';
import { choose, useCanvas } from './state.ts';
import { cardAt, frameForDrop, targetOf, type Point } from './target.ts';

const loadEdits = onDemand(() => import('./edits/actions.ts'));

/** The first screen does without the edits. Those that wait for them to load keep their order. */
function edit(action: (edits: Awaited<ReturnType<typeof loadEdits>>) => unknown): void {
  attempt(async () => action(await loadEdits()));
}

function shiftOf({ id, position }: CardNode): Position {
  const { x, y } = cardOf(id) ?? position;
  return { x: position.x - x, y: position.y - y };
}

function pointOf(event: Point | TouchEvent): Point {
  return 'changedTouches' in event ? event.changedTouches[0]! : event;
}

/** The first click of two may open the inspector and so move the cards, and the second then lands on something else. */
function isRepeat({ detail }: MouseEvent): boolean {
  return detail > 1;
}

/** The selection if this card is part of it, else the card alone. Members move with their frame. */
function movingWith(id: string): ReadonlySet<string> {
  const { marked } = useCanvas.getState();
  const cards = [...(marked.has(id) ? marked : [id])].flatMap((each) => currentScene().cards.get(each) ?? []);
  return new Set(Array.from(withMembers(cards), (card) => card.id));
}

/** React Flow knows only the cards in the page, so it reports gestures and the scene decides what they mean. */
export const gestures = {
  onNodesChange(changes) {
    noteHeights(changes.getByType('dimensions'));
    if (useCanvas.getState().marked.size > 0) useCanvas.setState({ measuredAt: performance.now() });
  },
  onNodeClick(event, { id }) {
    const port = (event.target as Element).closest<HTMLElement>('.source');
    if (isRepeat(event)) return;
    if (port) openNodePicker(port, { after: { id, port: port.dataset.handleid } });
    else choose(id, event);
  },
  onNodeDragStart(_event, { id }) {
    // A drag shorter than a step of the grid ends without `onNodeDrag`, and must leave the card in its frame.
    useCanvas.setState({ moving: movingWith(id), held: id, shift: { x: 0, y: 0 }, aimedFrame: cardOf(id)?.frame?.id });
  },
  onNodeDrag(event, node) {
    const { incoming, outgoing } = openNode(node.id);
    const [shift, point] = [shiftOf(node), toCanvas(pointOf(event))];
    useCanvas.setState({ shift, mayPan: isNearSide(point), aimedFrame: frameForDrop(node.id, shift, point)?.id });
    if (incoming.length + outgoing.length === 0) edit((edits) => edits.aimCard(node.id, pointOf(event)));
  },
  onNodeDragStop(_event, node) {
    markMoved();
    edit((edits) => edits.dropCards(node.id, shiftOf(node)));
  },
  onMove: (event) => event && markMoved(),
  onPaneClick(event) {
    if (isRepeat(event)) return;
    const id = cardAt(event);
    if (id) choose(id, event);
    else select([]);
  },
  onSelectionEnd: () => select([...useCanvas.getState().marked]),
  onConnect: ({ source, target, sourceHandle }) =>
    edit((edits) => edits.connect(source, target, sourceHandle ?? undefined)),
  onConnectEnd(event, { isValid, fromHandle }) {
    if (!isValid && fromHandle) edit((edits) => edits.dropConnection(pointOf(event), fromHandle));
  },
} satisfies ReactFlowProps<CardNode>;

/** Makes the sketched card under the pointer a real one, so that it can be read and dragged. */
export function trackHover(event: MouseEvent): void {
  if (event.buttons !== 0) return;
  const { held } = useCanvas.getState();
  const id = (event.target as Element).closest('[data-node]') ? held : cardAt(event);
  if (id !== held) useCanvas.setState({ held: id });
}

/** The panels measure themselves on each move that reaches the document, which a drag or a pan has no use for. */
export function keepDragMoves(event: PointerEvent): void {
  if (event.buttons !== 0 && event.currentTarget.querySelector('.dragging')) event.stopPropagation();
}

export function followSelectionBox({ selectionStore, optionsStore, viewportStore }: ReactFlowStoreApi): () => void {
  return selectionStore.subscribe(({ userSelectionRect: rect }) => {
    if (!rect || (rect.width + rect.height === 0 && !optionsStore.getState().userSelectionActive)) return;
    const [left, top, zoom] = viewportStore.getState().transform;
    const box = {
      x: (rect.x - left) / zoom,
      y: (rect.y - top) / zoom,
      width: rect.width / zoom,
      height: rect.height / zoom,
    };
    const inside = [...currentScene().cards.values()].filter((card) => (card.open ? contains : overlaps)(box, card));
    useCanvas.setState({ marked: new Set(inside.map(({ id }) => id)) });
  });
}

const arrows: Record<string, Position> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** On a card: Enter and Space select it, and the arrows move it. */
export function handleCardKey(event: KeyboardEvent): void {
  const { node: id, caller } = (event.target as HTMLElement).dataset;
  if (!id || caller || event.altKey) return;
  const arrow = arrows[event.key];
  const distance = event.shiftKey ? 4 * grid : grid;
  if (event.metaKey || event.ctrlKey) return;
  if (arrow)
    edit((edits) => edits.moveCards(movingWith(id), { x: arrow.x * distance, y: arrow.y * distance }, `nudge ${id}`));
  else if (event.key === 'Enter' || event.key === ' ') choose(id, event);
  else return;
  event.preventDefault();
}

export function showFocused({ target }: FocusEvent): void {
  const card = target.matches('[data-node]:focus-visible') && cardOf(targetOf(target).id!);
  if (card) bringIntoView(card);
}

export function openContextMenu(event: MouseEvent): void {
  const target = targetOf(event.target as Element);
  if ((event.target as Element).closest('a[href], textarea, .toolbar') || getSelection()?.toString()) return;
  event.preventDefault();
  if (target.id && !viewStore.getState().selection.includes(target.id)) select([target.id]);
  const [anchor, position] = [{ x: event.clientX, y: event.clientY }, toCanvas(event)];
  attempt(async () => (await import('./context-menu.ts')).showMenu(target, anchor, position));
}

export function pickOnDoubleClick(event: MouseEvent): void {
  if ((event.target as Element).matches('.react-flow__pane') && viewStore.getState().selection.length === 0)
    openNodePicker({ x: event.clientX, y: event.clientY }, { position: toCanvas(event) });
}
