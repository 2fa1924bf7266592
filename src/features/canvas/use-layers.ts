import { useMemo } from 'react';
import { overlaps } from '../../workspace/layout/geometry.ts';
import { boxOf } from './curve.ts';
import type { Card, Link, Scene } from './scene.ts';
import { useCanvas } from './state.ts';

/** A flow this small is always in the page whole, where the keyboard and a screen reader can reach all of it. */
const fewCards = 60;
const mostCards = 150;
const mostLinks = 300;
const readableZoom = 0.5;

interface Layer {
  cards: Card[];
  links: Link[];
}

export interface Layers {
  /** Rendered in full. */
  live: Layer;
  /** Only sketched: what stays, and what is being dragged. */
  still: Layer;
  dragged: Layer;
  zoom: number;
}

/** Decides how much to draw of each card and edge. A frame of a drag changes none of it. */
export function useLayers({ cards: placed, links: edges }: Scene): Layers {
  const region = useCanvas((canvas) => canvas.region);
  const moving = useCanvas((canvas) => canvas.moving);
  return useMemo(() => {
    const all = [...placed.values()];
    const moves = ({ id }: Card): boolean => moving?.has(id) ?? false;
    const bends = ({ from, to }: Link): boolean => moves(from) || moves(to);
    const whole = all.length <= fewCards;
    // A few dragged cards keep their edges however far the view pans with them.
    const few = (moving?.size ?? 0) <= fewCards;
    const near = region ? all.filter((card) => whole || overlaps(region, card) || (few && moves(card))) : [];
    const crossing = region
      ? edges.filter((link) => whole || overlaps(region, boxOf(link)) || (few && bends(link)))
      : [];
    const zoom = region?.zoom ?? 1;
    const detailed = near.length <= (zoom < readableZoom ? mostCards : Infinity);
    const live = { cards: detailed ? near : [], links: detailed && crossing.length <= mostLinks ? crossing : [] };
    const [cards, links] = [detailed ? [] : near, live.links === crossing ? [] : crossing];
    return {
      live,
      still: { cards: cards.filter((card) => !moves(card)), links: links.filter((link) => !bends(link)) },
      dragged: { cards: cards.filter(moves), links: links.filter(bends) },
      zoom,
    };
  }, [placed, edges, region, moving]);
}
