import { cached } from '../../core/cached.ts';
import { isOnlyCalled } from '../../core/flow/groups.ts';
import type { Edge, Position } from '../../core/flow/types.ts';
import { contains, grow, headerHeight, overlaps } from '../../workspace/layout/geometry.ts';
import { toCanvas } from './camera.ts';
import { type Scene, currentScene, type Card } from './scene.ts';
import { useCanvas } from './state.ts';

export interface Target {
  /** A card's or a chip's node. */
  id?: string;
  /** For a chip, the caller that it hangs under. */
  callerId?: string;
  inDock?: boolean;
  edge?: Edge;
}

export type Point = { clientX: number; clientY: number };

export function targetOf(element: Element | null): Target {
  const { node: id, caller: callerId, edge } = element?.closest<HTMLElement>('[data-node], [data-edge]')?.dataset ?? {};
  return {
    id,
    callerId,
    inDock: Boolean(element?.closest('.dock')),
    edge: currentScene().links.find(({ key }) => key === edge)?.edge,
  };
}

export function targetAt({ clientX, clientY }: Point): Target {
  return targetOf(document.elementFromPoint(clientX, clientY));
}

/** Finds a card that is only sketched too. */
export function cardAt(point: Point, margin = 0): string | undefined {
  const spot = grow({ ...toCanvas(point), width: 0, height: 0 }, margin);
  for (const card of currentScene().cards.values())
    if (overlaps(card.open ? { ...card, height: headerHeight } : card, spot)) return card.id;
  return undefined;
}

// A drag asks in every frame, and most flows have few groups among many cards.
const openFrames = new WeakMap<Scene, Card[]>();

/** The innermost frame around a point of the canvas. */
export function frameAt(point: Position, except?: ReadonlySet<string>): Card | undefined {
  const scene = currentScene();
  let found: Card | undefined;
  for (const card of cached(openFrames, scene, () => [...scene.cards.values()].filter(({ open }) => open))) {
    const fits = !except?.has(card.id) && contains(card, { ...point, width: 0, height: 0 });
    if (fits && (!found || contains(found, card))) found = card;
  }
  return found;
}

/** The frame that a dragged card would stand in. It leaves its own only once it is clear of it, so that a frame can be made larger. */
export function frameForDrop(id: string, shift: Position, pointer: Position): Card | undefined {
  const { moving } = useCanvas.getState();
  const { cards, plan } = currentScene();
  const card = cards.get(id);
  // The frame of a body or a tool belongs with its caller.
  if (!card || isOnlyCalled(plan.node(id))) return card?.frame;
  const box = { ...card, x: card.x + shift.x, y: card.y + shift.y };
  let own = card.frame;
  while (own && !moving?.has(own.id) && !overlaps(own, box)) own = own.frame;
  const under = frameAt(pointer, moving);
  return under && !(own && (moving?.has(own.id) || contains(under, own))) ? under : own;
}
