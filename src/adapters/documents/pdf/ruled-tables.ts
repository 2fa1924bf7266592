import { least, most, runsOf, share, toLines, type Phrase, type Piece, type Range, type Rule } from './geometry.ts';
import { cellText, toPhrases } from './phrases.ts';

export type Table = { rows: string[][]; columns: Range[] };
type Grid = { across: Rule[]; down: Rule[] };

/** Lines this near each other touch, or are one. */
const slack = 2.5;
/** More lines than this are a drawing, and comparing them all would be slow. */
const mostRules = 1500;

export function isFigure(text: string): boolean {
  return /^[^\p{L}]*\d[^\p{L}]*$/u.test(text);
}

/** Finds the tables that are drawn as grids. Each comes as a phrase that stands for it, and `rest` is all other text. */
export function ruledTables(pieces: Piece[], rules: Grid): { tables: Map<Phrase, Table>; rest: Piece[] } {
  const tables = new Map<Phrase, Table>();
  let rest = pieces;
  for (const grid of toGrids(joined(rules.across), joined(rules.down))) {
    const [xs, ys] = [edges(grid.down, grid.across), edges(grid.across, grid.down)];
    // One row is a table only between two whole lines. Otherwise it is some boxes of a form.
    const wholeLines = grid.across.filter((rule) => xs.every((x) => covers(rule, x))).length;
    if (xs.length < 3 || (ys.length < 3 && wholeLines < 2)) continue;
    const places = new Map<Piece, [row: number, column: number]>();
    for (const piece of rest) {
      const [x, y] = middleOf(piece);
      const [row, column] = [ys.findIndex((edge) => edge > y) - 1, xs.findIndex((edge) => edge > x) - 1];
      if (row >= 0 && column >= 0) places.set(piece, [row, column]);
    }
    const rows = readGrid(grid, xs, ys, places);
    if (!rows) continue;
    const columns = xs.slice(1).map((right, at) => ({ left: xs[at] ?? 0, right }));
    const order = least([...places.keys()], (piece) => piece.order);
    const [left, right, y] = [least(xs, Number), most(xs, Number), least(ys, Number) + slack];
    tables.set({ left, right, y, order, size: 1, text: '', pieces: [] }, { rows, columns });
    rest = rest.filter((piece) => !places.has(piece));
  }
  return { tables, rest };
}

function middleOf({ left, right, y, size, angle }: Piece): [number, number] {
  const [along, above, turn] = [(left + right) / 2, y - 0.3 * size, (angle * Math.PI) / 180];
  return [along * Math.cos(turn) - above * Math.sin(turn), along * Math.sin(turn) + above * Math.cos(turn)];
}

/** Joins the strokes of each line: many programs draw a border cell by cell. */
function joined(rules: Rule[]): Rule[] {
  const levels = runsOf(
    rules.toSorted((a, b) => a.at - b.at),
    (rule, _, [first = rule]) => rule.at - first.at > slack,
  );
  return levels.flatMap((level) => {
    const lines: Rule[] = [];
    for (const rule of level.toSorted((a, b) => a.from - b.from)) {
      const last = lines.at(-1);
      if (last && rule.from <= last.to + slack) last.to = Math.max(last.to, rule.to);
      else lines.push({ ...rule, at: level[0].at });
    }
    return lines.filter(({ from, to }) => to - from > 2 * slack);
  });
}

function covers({ from, to }: Rule, place: number): boolean {
  return place > from - slack && place < to + slack;
}

/** Groups the lines that touch. Small grids come first, so that a table inside a frame is read as a table. */
function toGrids(across: Rule[], down: Rule[]): Grid[] {
  if (across.length + down.length > mostRules) return [];
  const free = { across: new Set(across), down: new Set(down) };
  const grids: Grid[] = [];
  for (const seed of free.down) {
    free.down.delete(seed);
    const grid: Grid = { across: [], down: [seed] };
    const take = (rule: Rule, side: keyof Grid): Rule[] => {
      const met = [...free[side]].filter((other) => covers(rule, other.at) && covers(other, rule.at));
      for (const other of met) free[side].delete(other);
      grid[side].push(...met);
      return met;
    };
    for (const rule of grid.down) for (const met of take(rule, 'across')) take(met, 'down');
    if (grid.across.length > 0) grids.push(grid);
  }
  const height = ({ down }: Grid): number => most(down, ({ to }) => to) - least(down, ({ from }) => from);
  return grids.sort((a, b) => height(a) - height(b));
}

/** Where the cells begin and end. The ends of the crossing lines close a table that is open at its sides. */
function edges(rules: Rule[], crossing: Rule[]): number[] {
  const places = [...rules.map(({ at }) => at), least(crossing, ({ from }) => from), most(crossing, ({ to }) => to)];
  return runsOf(
    places.sort((a, b) => a - b),
    (place, previous) => place - previous > 2 * slack,
  ).map(([first]) => first);
}

/** Gives nothing for a grid that does not explain the text in it, such as a chart's or a page's frame. */
function readGrid(
  grid: Grid,
  xs: number[],
  ys: number[],
  places: Map<Piece, [number, number]>,
): string[][] | undefined {
  if (places.size === 0 || xs.length * ys.length > 50 * places.size) return undefined;
  const bordersAt = (rules: Rule[], all: number[]): Rule[][] =>
    all.map((edge) => rules.filter(({ at }) => Math.abs(at - edge) <= 2 * slack));
  const [lefts, tops] = [bordersAt(grid.down, xs), bordersAt(grid.across, ys)];
  const middle = (all: number[], at: number): number => ((all[at] ?? 0) + (all[at + 1] ?? 0)) / 2;
  // A place without a border belongs to the cell beside or above it.
  const cells: Piece[][][] = [];
  for (let row = 0; row < ys.length - 1; row++) {
    const line: Piece[][] = [];
    for (let column = 0; column < xs.length - 1; column++) {
      const beside = lefts[column]?.some((rule) => covers(rule, middle(ys, row))) ? undefined : line[column - 1];
      const above = tops[row]?.some((rule) => covers(rule, middle(xs, column))) ? undefined : cells[row - 1]?.[column];
      line.push(beside ?? above ?? []);
    }
    cells.push(line);
  }
  for (const [piece, [row, column]] of places) cells[row]?.[column]?.push(piece);

  const phrases = new Map([...new Set(cells.flat())].map((cell) => [cell, toPhrases(cell)]));
  const filled = [...phrases.values()].filter((cell) => cell.length > 0);
  if (filled.length < Math.min(ys.length, 3)) return undefined;
  const isSeveral = (cell: Phrase[]): boolean =>
    toLines(cell).some((line) =>
      line.some(
        ({ left, size }, at) =>
          at > 0 &&
          left - (line[at - 1]?.right ?? 0) > 1.1 * size &&
          isFigure(line[at]?.text ?? '') &&
          /\w/.test(line[at - 1]?.text ?? ''),
      ),
    );
  if (share(filled, isSeveral) > 0.25) return undefined;

  const rows = cells.flatMap((line) => {
    // A heading across the whole table is said once.
    const isBanner = line.every((cell) => cell === line[0]);
    const row = line.map((cell, at) => (isBanner && at > 0 ? [] : (phrases.get(cell) ?? [])));
    const isOwn = (at: number): boolean => cells.every((other) => other === line || other[at] !== line[at]);
    return splitRow(row, isOwn).map((part) => part.map(cellText));
  });
  return rows.filter((row) => row.some(Boolean));
}

/** Invoices often rule their columns but not their items. Each line of a column of amounts then begins a row. */
function splitRow(row: Phrase[][], isOwn: (column: number) => boolean): Phrase[][][] {
  const stacks = row
    .map((cell, at) => (cell.length > 1 && isOwn(at) ? toLines(cell) : []))
    .filter((lines) => lines.length > 1);
  // Digits that wrap in a narrow cell, as a date's do, end in a hyphen.
  const amounts = stacks.filter((lines) =>
    lines.every((line) => line.every(({ text }) => isFigure(text) && !/[-–/]$/.test(text))),
  );
  if (amounts.length === 0 || stacks.length < 2) return [row];
  const starts = toLines(amounts.flat(2)).map(([{ y, size }]) => y - 0.5 * size);
  return starts.map((start, at) =>
    row.map((cell, column) =>
      cell.filter(({ y }) => !isOwn(column) || ((at === 0 || y >= start) && y < (starts[at + 1] ?? Infinity))),
    ),
  );
}
