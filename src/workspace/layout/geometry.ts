import { portsOf } from '../../core/flow/edits/ports.ts';
import type { PlanNode } from '../../core/flow/plan.ts';
import type { Position } from '../../core/flow/types.ts';
import { views } from '../../nodes/views.ts';

export interface Box extends Position {
  width: number;
  height: number;
}

// canvas.css draws cards to these measures, so that edges find the ports of cards that are not in the page.
export const grid = 16;
export const cardWidth = 224;
export const headerHeight = 40;
export const portHeight = 24;
export const chipHeight = 32;
export const columnWidth = cardWidth + 64;
export const rowGap = 32;

/** From a frame's corner to that of its members. As much room as at its left is kept at its right and below. */
export const frameInset: Position = { x: 32, y: 64 };
export const emptyFrame = { width: cardWidth + 2 * frameInset.x, height: 144 };

export function frameAround({ x, y, width, height }: Box): Box {
  const { x: side, y: top } = frameInset;
  return { x: x - side, y: y - top, width: width + 2 * side, height: snap(height + top + side) };
}

export function widthOf({ node }: PlanNode): number {
  return views.get(node.kind)?.width?.(node) ?? cardWidth;
}

export function snap(value: number): number {
  return Math.round(value / grid) * grid;
}

export function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function contains(outer: Box, inner: Box): boolean {
  const fitsAcross = inner.x >= outer.x && inner.x + inner.width <= outer.x + outer.width;
  return fitsAcross && inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height;
}

export function grow({ x, y, width, height }: Box, margin: number): Box {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

export function boundsOf(boxes: Iterable<Box>): Box | undefined {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of boxes) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + width);
    bottom = Math.max(bottom, y + height);
  }
  return left <= right ? { x: left, y: top, width: right - left, height: bottom - top } : undefined;
}

/** The first place at or below `wanted` where it covers no other box. */
export function freeSpot(wanted: Box, others: Iterable<Box>): Position {
  const spot = { ...wanted, x: snap(wanted.x), y: snap(wanted.y) };
  const column = [...others].filter((other) => overlaps(grow(spot, grid), { ...other, y: spot.y }));
  for (const other of column.sort((a, b) => a.y - b.y)) {
    if (overlaps(grow(spot, grid), other)) spot.y = snap(other.y + other.height + rowGap);
  }
  return { x: spot.x, y: spot.y };
}

export function namedPorts(planNode: PlanNode): string[] {
  return portsOf(planNode).filter((port) => port !== undefined);
}

/** How far below the top of its card an edge leaves. */
export function portOffset(planNode: PlanNode, port: string | undefined): number {
  return port === undefined ? headerHeight / 2 : headerHeight + (namedPorts(planNode).indexOf(port) + 0.5) * portHeight;
}

/** As `freeSpot`, but a box whose lower part alone is in the way rises, if that is nearer than going below. */
export function nearSpot(wanted: Box, others: readonly Box[]): Position {
  const below = freeSpot(wanted, others);
  const top = Math.min(...others.filter((other) => overlaps(grow(wanted, grid), other)).map(({ y }) => y));
  const y = snap(top - wanted.height - rowGap);
  const mayRise = top > wanted.y + headerHeight && wanted.y - y < below.y - wanted.y;
  return mayRise && Number.isFinite(y) && freeSpot({ ...wanted, y }, others).y === y ? { ...below, y } : below;
}
