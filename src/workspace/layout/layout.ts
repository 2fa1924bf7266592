import { cached } from '../../core/cached.ts';
import { reachableFrom } from '../../core/flow/graph.ts';
import { isGroup } from '../../core/flow/groups.ts';
import { Plan, type PlanNode } from '../../core/flow/plan.ts';
import type { Flow, Position } from '../../core/flow/types.ts';
import { kinds } from '../../nodes/kinds.ts';
import { docksOf, nestingOf, roomFor } from './docks.ts';
import {
  boundsOf,
  cardWidth,
  columnWidth,
  emptyFrame,
  frameAround,
  frameInset,
  portOffset,
  rowGap,
  snap,
  widthOf,
  type Box,
} from './geometry.ts';

type Heights = ReadonlyMap<PlanNode, number>;
type Size = Pick<Box, 'width' | 'height'>;
type Sizes = ReadonlyMap<PlanNode, Size>;

type Column = { card: PlanNode; size: Size }[];

/** Each card goes right of all that lead to it, which must come before it in `cards`. A full column spills into the next. */
function toColumns(cards: Sizes, mostRows: number): Column[] {
  const columns: Column[] = [];
  const ranks = new Map<PlanNode, number>();
  for (const [card, size] of cards) {
    if (widthOf(card) > cardWidth) continue;
    let rank = card.incoming.reduce((most, { from }) => Math.max(most, (ranks.get(from) ?? -1) + 1), 0);
    while (columns[rank]?.length === mostRows) rank++;
    ranks.set(card, rank);
    (columns[rank] ??= []).push({ card, size });
  }
  return columns;
}

/** Places each card as level with the cards that lead to it as the others in its column allow. */
function stack(columns: Column[]): Map<PlanNode, Box> {
  const boxes = new Map<PlanNode, Box>();
  const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
  let x = 0;
  for (const column of columns) {
    const wishes = column.map(({ card, size }) => {
      const edges = card.incoming.filter(({ from }) => boxes.has(from));
      const y = mean(edges.flatMap(({ from }) => boxes.get(from)?.y ?? []));
      const loose = card.incoming.length + card.outgoing.length === 0 && !card.kind?.trigger;
      return { card, size, y, loose, port: mean(edges.map(({ from, port }) => portOffset(from, port))), top: 0 };
    });
    wishes.sort((a, b) => Number(a.loose) - Number(b.loose) || a.y - b.y || a.port - b.port);
    let floor = -Infinity;
    for (const wish of wishes) {
      wish.top = Math.max(wish.y, floor);
      floor = wish.top + wish.size.height + rowGap;
    }
    const lift = mean(wishes.filter(({ loose }) => !loose).map(({ top, y }) => top - y));
    for (const { card, size, top } of wishes) boxes.set(card, { ...size, x, y: top - lift });
    x += Math.max(cardWidth, ...column.map(({ size }) => size.width)) + columnWidth - cardWidth;
  }
  return boxes;
}

/** Places cards from left to right. A long flow wraps like text, so that it can be seen whole. */
function arrangeRow(cards: Sizes): Map<PlanNode, Box> {
  const side = Math.max(16, Math.ceil(Math.sqrt(cards.size)));
  const columns = toColumns(cards, side * 2);
  const boxes = new Map<PlanNode, Box>();
  let top = 0;
  for (let first = 0; first < columns.length; first += side) {
    const band = stack(columns.slice(first, first + side));
    const bounds = boundsOf(band.values())!;
    for (const [card, box] of band) boxes.set(card, { ...box, y: top + box.y - bounds.y });
    top += bounds.height + 2 * rowGap;
  }
  // A note that is too wide for a column gets a row of its own.
  for (const [card, size] of cards) {
    if (widthOf(card) <= cardWidth) continue;
    boxes.set(card, { ...size, x: 0, y: top });
    top += size.height + rowGap;
  }
  return boxes;
}

/** Places cards starting at `origin`: members in their frame, and the frame of a body or a tool under its caller. */
export function arrange(
  plan: Plan,
  cards: Heights,
  origin: Position,
  { frames, hosts } = nestingOf(plan),
): Map<PlanNode, Position> {
  const under = new Map<PlanNode | undefined, PlanNode[]>();
  for (const card of new Set([...plan.order, ...cards.keys()])) {
    if (!cards.has(card)) continue;
    const parent = [hosts.get(card), frames.get(card)].find((other) => other && cards.has(other));
    cached(under, parent, () => []).push(card);
  }
  /** From the corner of the card that each is under. */
  const offsets = new Map<PlanNode, Position>();

  function placeRow(row: PlanNode[], inset: Position): Box | undefined {
    const boxes = arrangeRow(new Map(row.map((card) => [card, measure(card)])));
    for (const [card, { x, y }] of boxes) offsets.set(card, { x: x + inset.x, y: y + inset.y });
    return boundsOf(boxes.values());
  }

  function measure(card: PlanNode): Size {
    const own = { width: widthOf(card), height: cards.get(card)! };
    const others = under.get(card) ?? [];
    if (isGroup(card)) {
      const members = placeRow(others, frameInset);
      return card.node.folded ? own : members ? frameAround(members) : emptyFrame;
    }
    return others.reduce(({ width, height }, frame) => {
      const size = measure(frame);
      offsets.set(frame, { x: 0, y: height + rowGap });
      return { width: Math.max(width, size.width), height: height + rowGap + size.height };
    }, own);
  }

  placeRow(under.get(undefined) ?? [], origin);
  const positions = new Map<PlanNode, Position>();
  for (const parent of reachableFrom<PlanNode | undefined>([undefined], (card) => under.get(card) ?? [])) {
    const { x = 0, y = 0 } = (parent && positions.get(parent)) ?? {};
    for (const card of under.get(parent) ?? []) {
      const offset = offsets.get(card)!;
      positions.set(card, { x: snap(x + offset.x), y: snap(y + offset.y) });
    }
  }
  return positions;
}

/** Positions for the cards that have none: below those beside them that have one, or else in the corner of their frame. */
export function missingPositions(plan: Plan, docks = docksOf(plan)): Map<PlanNode, Position> {
  const positions = new Map<PlanNode, Position>();
  if ([...docks.keys()].every(({ node }) => node.position)) return positions;
  const nesting = nestingOf(plan);
  const { frames, hosts } = nesting;
  const outward = (card: PlanNode): Set<PlanNode> => reachableFrom([card], (inner) => [frames.get(inner) ?? []].flat());
  const boxes = new Map<PlanNode, Box>();
  for (const [card, { length }] of docks) {
    const { position } = card.node;
    let box = position && { ...position, width: widthOf(card), height: roomFor(card, length) };
    if (!box) continue;
    for (const each of outward(card)) {
      box = boundsOf([box, boxes.get(each) ?? box]) ?? box;
      boxes.set(each, box);
      if (!each.node.position) positions.set(each, { x: box.x, y: box.y });
      box = frameAround(box);
    }
  }
  const byAnchor = new Map<PlanNode | undefined, Map<PlanNode, number>>();
  for (const [card, { length }] of docks) {
    if (boxes.has(card)) continue;
    const around = [...outward(card)].flatMap((each) => [each, hosts.get(each) ?? each]);
    cached(
      byAnchor,
      around.find((each) => boxes.has(each)),
      () => new Map(),
    ).set(card, roomFor(card, length));
  }
  for (const [anchor, missing] of byAnchor) {
    const isBeside = (card: PlanNode): boolean =>
      anchor && !isGroup(anchor) ? card === anchor : frames.get(card) === anchor;
    const placed = boundsOf([...boxes].flatMap(([card, box]) => (isBeside(card) ? box : [])));
    const corner = anchor?.node.position;
    const first = corner ? { x: corner.x + frameInset.x, y: corner.y + frameInset.y } : { x: 0, y: 0 };
    const origin = placed ? { x: placed.x, y: placed.y + placed.height + rowGap } : first;
    for (const [card, position] of arrange(plan, missing, origin, nesting)) positions.set(card, position);
  }
  return positions;
}

/** The flow with a position for every card. The same object when none was missing. */
export async function withPositions(flow: Flow): Promise<Flow> {
  if (flow.nodes.every(({ position }) => position)) return flow;
  const plan = new Plan(flow, kinds);
  const positions = missingPositions(plan);
  if (positions.size === 0) return flow;
  const nodes = plan.nodes.map((card) =>
    positions.has(card) ? { ...card.node, position: positions.get(card) } : card.node,
  );
  return { ...flow, nodes };
}
