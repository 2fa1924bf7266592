import type { Edge } from '../../core/flow/types.ts';
import { grow, overlaps } from '../../workspace/layout/geometry.ts';
import { toCanvas } from './camera.ts';
import { currentScene } from './scene.ts';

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
  for (const card of currentScene().cards.values()) if (overlaps(card, spot)) return card.id;
  return undefined;
}
