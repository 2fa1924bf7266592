/** In points, from the top left of the page as it is read. */
export type Box = { left: number; top: number; right: number; bottom: number };
export type Range = Pick<Box, 'left' | 'right'>;

/** Some text on one baseline, `y`. `order` is its place in the order of drawing. */
export type Placed = Range & { y: number; size: number; order: number; text: string };

/** A word, or a part of one. */
export type Piece = Placed & {
  /** The width of the space character before it, or 0. */
  space: number;
  /** In degrees. A piece that is not level has its place in a frame that is turned with it. */
  angle: number;
  struck?: boolean;
};

/** Pieces that follow each other closely: a line of a column, or of a cell. */
export type Phrase = Placed & { pieces: Piece[] };

/** A line drawn across or down the page: at `at`, and reaching `from` and `to` along it. */
export type Rule = { at: number; from: number; to: number };

export function overlaps(a: Range, b: Range): boolean {
  return a.left < b.right && b.left < a.right;
}

export function least<T>(items: T[], measure: (item: T) => number): number {
  return items.reduce((found, item) => Math.min(found, measure(item)), Infinity);
}

export function most<T>(items: T[], measure: (item: T) => number): number {
  return -least(items, (item) => -measure(item));
}

export function share<T>(items: T[], test: (item: T) => boolean): number {
  return items.filter(test).length / (items.length || 1);
}

/** The value that the items have most of, each counting by its weight. */
export function commonest<T>(items: T[], value: (item: T) => number, weight: (item: T) => number): number {
  const totals = new Map<number, number>();
  let [best, bestTotal] = [0, -1];
  for (const item of items) {
    const key = value(item);
    const total = (totals.get(key) ?? 0) + weight(item);
    totals.set(key, total);
    if (total > bestTotal) [best, bestTotal] = [key, total];
  }
  return best;
}

/** Cuts a list before each item that `startsAnew`. */
export function runsOf<T>(items: T[], startsAnew: (item: T, previous: T, run: T[]) => boolean): [T, ...T[]][] {
  const runs: [T, ...T[]][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (!run || startsAnew(item, run.at(-1) ?? item, run)) runs.push([item]);
    else run.push(item);
  }
  return runs;
}

/** Gathers what shares a baseline, from the top down and from the left. */
export function toLines<T extends Placed>(items: T[]): [T, ...T[]][] {
  const downward = items.toSorted((a, b) => a.y - b.y);
  const lines = runsOf(downward, (item, _, [first = item]) => item.y - first.y > 0.5 * Math.max(item.size, first.size));
  return lines.map((line) => line.sort((a, b) => a.left - b.left));
}
