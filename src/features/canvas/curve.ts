import type { Position } from '../../core/flow/types.ts';
import { cardWidth, columnWidth, headerHeight, type Box } from '../../workspace/layout/geometry.ts';
import type { Card, Link } from './scene.ts';

/** Where a card is shown, which differs from the scene while it is dragged. */
export type Place = (card: Card) => Position;

export const inPlace: Place = (card) => card;

export interface Curve {
  path: string;
  start: Position;
  end: Position;
  middle: Position;
}

export function curveBetween(start: Position, end: Position, lift = 0): Curve {
  const across = end.x - start.x;
  const pull = Math.round(
    lift ? 48 : across >= 0 ? Math.max(24, across / 2) : Math.min(240, 6 * Math.sqrt(-across) + 24),
  );
  return {
    path: `M${start.x} ${start.y}C${start.x + pull} ${start.y - lift} ${end.x - pull} ${end.y - lift} ${end.x} ${end.y}`,
    start,
    end,
    middle: { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 - 0.75 * lift },
  };
}

export function curveOf({ from, to, offset, shortcut }: Link, place: Place): Curve {
  const [a, b] = [place(from), place(to)];
  // An edge that skips a card in its own row arches over it.
  const lift =
    shortcut && b.x - a.x - from.width >= 2 * columnWidth - cardWidth - 32 && Math.abs(b.y - a.y) < headerHeight
      ? 2 * offset + 40
      : 0;
  return curveBetween({ x: a.x + from.width, y: a.y + offset }, { x: b.x, y: b.y + headerHeight / 2 }, lift);
}

/** From a chip to a card, each given by a point on its card's left side. In one column, it goes round their right. */
export function linkBetween(chip: Position, card: Box): string {
  const [start, end] = [
    { ...chip, x: chip.x + cardWidth },
    { x: card.x + card.width, y: card.y },
  ];
  if (card.x >= start.x) return curveBetween(start, card).path;
  if (chip.x >= end.x) return curveBetween(end, { ...chip, x: chip.x + 18 }).path;
  const bend = Math.max(start.x, end.x) + 48;
  return `M${start.x} ${chip.y}C${bend} ${chip.y} ${bend} ${card.y} ${end.x} ${card.y}`;
}

/** From the middle of a chip to the nearest place on the top of a frame below it. */
export function linkDown(chip: Position, frame: Box): string {
  const from = chip.x + cardWidth / 2;
  const to = Math.max(frame.x + 32, Math.min(from, frame.x + frame.width - 32));
  const middle = (chip.y + frame.y) / 2;
  return `M${from} ${chip.y}C${from} ${middle} ${to} ${middle} ${to} ${frame.y}`;
}

export function boxOf({ from, to, offset }: Link): Box {
  const [x, y] = [Math.min(from.x, to.x), Math.min(from.y, to.y)];
  return { x, y, width: Math.abs(from.x - to.x) + from.width, height: Math.abs(from.y - to.y) + offset };
}
