import { cached } from '../../core/cached.ts';
import { memo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { analysisStore } from '../../workspace/analysis.ts';
import { useRunValue, useShownRun } from '../runs/index.ts';
import { stateOf } from './cards/facts.ts';
import { curveOf, inPlace, type Place } from './curve.ts';
import type { Card, Link } from './scene.ts';
import { useCanvas } from './state.ts';

const tallest = 96;

function outline(cards: Iterable<Card>, place: Place = inPlace): string {
  let path = '';
  for (const card of cards) {
    const { x, y } = place(card);
    path += `M${x} ${y}h${card.width}v${card.open ? card.height : Math.min(card.height, tallest)}h-${card.width}z`;
  }
  return path;
}

/** One path for the frames, and one for the cards of each family. */
export function Boxes({ cards, place, className }: { cards: Card[]; place?: Place; className: string }): ReactNode {
  const frames = cards.filter(({ open }) => open);
  return (
    <>
      {frames.length > 0 && (
        <path data-family={frames[0]?.family} className="fill-family/15 stroke-family/60" d={outline(frames, place)} />
      )}
      {[...new Set(cards.map(({ family }) => family))].map((family) => (
        <path
          key={family}
          data-family={family}
          className={className}
          d={outline(
            cards.filter((card) => card.family === family && !card.open),
            place,
          )}
        />
      ))}
    </>
  );
}

function States({ cards }: { cards: Card[] }): ReactNode {
  const run = useShownRun();
  const states = useRunValue(run, ({ trace }) =>
    cards.reduce((all, { id }) => {
      const span = trace.nodes.get(id);
      return `${all}${span ? stateOf(span) : ''} `;
    }, ''),
  );
  const byState = new Map<string, Card[]>();
  for (const [index, state] of states?.split(' ').entries() ?? []) {
    const card = cards[index];
    if (state && card) cached(byState, state, () => []).push(card);
  }
  return [...byState].map(([state, some]) => <path key={state} data-state={state} d={outline(some)} />);
}

function Marks({ cards, place }: { cards: Card[]; place: Place }): ReactNode {
  const marked = useCanvas((canvas) => canvas.marked);
  const faulty = useStore(analysisStore, ({ problemsByNode }) => problemsByNode);
  return (
    <>
      <path
        className="fill-none stroke-danger"
        d={outline(
          cards.filter(({ id }) => faulty.has(id)),
          place,
        )}
      />
      <path
        className="fill-accent/30 stroke-accent"
        d={outline(
          cards.filter(({ id }) => marked.has(id)),
          place,
        )}
      />
    </>
  );
}

interface Props {
  cards: Card[];
  links: Link[];
  zoom: number;
  /** Given for what is being dragged. */
  place?: Place;
}

/** Many cards and edges as a handful of paths, for when they are too many to render and too small to read. */
export const Sketch = memo(function Sketch({ cards, links, zoom, place = inPlace }: Props): ReactNode {
  if (cards.length + links.length === 0) return null;
  return (
    <svg aria-hidden className="drawing sketch" strokeWidth={Math.max(1.5, 1 / zoom)}>
      <path className="fill-none stroke-edge/60" d={links.map((link) => curveOf(link, place).path).join('')} />
      <Boxes cards={cards} place={place} className="fill-family-soft stroke-family" />
      {place === inPlace && <States cards={cards.filter(({ open }) => !open)} />}
      <Marks cards={cards} place={place} />
    </svg>
  );
});
