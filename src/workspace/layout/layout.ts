import { Plan, type PlanNode } from '../../core/flow/plan.ts';
import type { Flow, Position } from '../../core/flow/types.ts';
import { kinds } from '../../nodes/kinds.ts';
import { docksOf, roomFor } from './docks.ts';
import { boundsOf, cardWidth, columnWidth, portOffset, rowGap, snap, widthOf, type Box } from './geometry.ts';

type Heights = ReadonlyMap<PlanNode, number>;

/** Each card goes right of all that lead to it. A full column spills into the next. */
function toColumns(plan: Plan, cards: Heights, mostRows: number): PlanNode[][] {
  const columns: PlanNode[][] = [];
  const ranks = new Map<PlanNode, number>();
  for (const card of new Set([...plan.order, ...cards.keys()])) {
    if (!cards.has(card) || widthOf(card) > cardWidth) continue;
    let rank = card.incoming.reduce((most, { from }) => Math.max(most, (ranks.get(from) ?? -1) + 1), 0);
    while (columns[rank]?.length === mostRows) rank++;
    ranks.set(card, rank);
    (columns[rank] ??= []).push(card);
  }
  return columns;
}

/** Places each card as level with the cards that lead to it as the others in its column allow. */
function stack(columns: PlanNode[][], cards: Heights): Map<PlanNode, Box> {
  const boxes = new Map<PlanNode, Box>();
  const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
  for (const [rank, column] of columns.entries()) {
    const wishes = column.map((card) => {
      const edges = card.incoming.filter(({ from }) => boxes.has(from));
      const y = mean(edges.map(({ from }) => boxes.get(from)!.y));
      const loose = card.incoming.length + card.outgoing.length === 0 && !card.kind?.trigger;
      return { card, y, loose, port: mean(edges.map(({ from, port }) => portOffset(from, port))), top: 0 };
    });
    wishes.sort((a, b) => Number(a.loose) - Number(b.loose) || a.y - b.y || a.port - b.port);
    let floor = -Infinity;
    for (const wish of wishes) {
      wish.top = Math.max(wish.y, floor);
      floor = wish.top + cards.get(wish.card)! + rowGap;
    }
    const lift = mean(wishes.filter(({ loose }) => !loose).map(({ top, y }) => top - y));
    for (const { card, top } of wishes)
      boxes.set(card, { x: rank * columnWidth, y: top - lift, width: cardWidth, height: cards.get(card)! });
  }
  return boxes;
}

/** Places cards from left to right, starting at `origin`. A long flow wraps like text, so that it can be seen whole. */
export function arrange(plan: Plan, cards: Heights, origin: Position): Map<PlanNode, Position> {
  const side = Math.max(16, Math.ceil(Math.sqrt(cards.size)));
  const wide = [...cards].filter(([card]) => widthOf(card) > cardWidth);
  const columns = toColumns(plan, cards, side * 2);
  const positions = new Map<PlanNode, Position>();
  let top = origin.y;
  for (let first = 0; first < columns.length; first += side) {
    const band = stack(columns.slice(first, first + side), cards);
    const bounds = boundsOf(band.values())!;
    for (const [card, { x, y }] of band) positions.set(card, { x: snap(origin.x + x), y: snap(top + y - bounds.y) });
    top += bounds.height + 2 * rowGap;
  }
  // A card that is too wide for a column gets a row of its own.
  for (const [card, height] of wide) {
    positions.set(card, { x: snap(origin.x), y: snap(top) });
    top += height + rowGap;
  }
  return positions;
}

/** Positions for the cards that have none, below those that have one. */
export function missingPositions(plan: Plan, docks = docksOf(plan)): Map<PlanNode, Position> {
  const missing = new Map<PlanNode, number>();
  for (const [card, chips] of docks) if (!card.node.position) missing.set(card, roomFor(card, chips.length));
  if (missing.size === 0) return new Map();
  const placed = boundsOf(
    [...docks].flatMap(([card, { length }]) =>
      card.node.position ? { ...card.node.position, width: widthOf(card), height: roomFor(card, length) } : [],
    ),
  );
  return arrange(plan, missing, placed ? { x: placed.x, y: placed.y + placed.height + rowGap } : { x: 0, y: 0 });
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
