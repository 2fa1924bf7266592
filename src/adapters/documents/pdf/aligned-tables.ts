import { least, most, overlaps, runsOf, share, type Phrase, type Range } from './geometry.ts';
import { cellText, toPhrase } from './phrases.ts';
import { isFigure, type Table } from './ruled-tables.ts';

export type Line = [Phrase, ...Phrase[]];

/** The table without borders that begins at this line, if one does, and the number of its lines. */
export function alignedTable(lines: Line[], start: number): { table: Table; length: number } | undefined {
  const run = candidateLines(lines, start);
  if (run.filter((line) => line.length > 1).length < 2) return undefined;
  const columns = toColumns(run);
  const parts = run.map((line) => line.flatMap((phrase) => splitAtColumns(phrase, columns)));
  const covered = (phrase: Phrase): number[] => columns.flatMap((column, at) => (overlaps(column, phrase) ? at : []));
  const { size } = run[0]?.[0] ?? { size: 0 };
  const widestGutter = most(
    columns.slice(1).map(({ left }, at) => left - (columns[at]?.right ?? 0)),
    Number,
  );
  // Wide gaps in two or three lines of prose can stand under each other by chance.
  const isClear = widestGutter > (run.length > 3 ? 0.45 : 1.1) * size;
  const opensAsProse = parts[0]?.some((phrase) => phrase.text.length > 40 && covered(phrase).length > 1);
  if (!isClear || opensAsProse || share(parts.flat(), (phrase) => covered(phrase).length > 1) > 0.25) return undefined;

  const rows = toRows(parts).map((phrases, index) => {
    // A heading over several columns names each of them. A value goes in the first.
    const isIn = (phrase: Phrase, at: number): boolean =>
      index === 0 ? covered(phrase).includes(at) : covered(phrase)[0] === at;
    return columns.map((_, at) => cellText(phrases.filter((phrase) => isIn(phrase, at))));
  });
  const table = pairHeadings({ rows, columns });
  return table.columns.length > 1 ? { table, length: run.length } : undefined;
}

/** The lines from `start` on that lie close together and keep out of each other's gutters. */
function candidateLines(lines: Line[], start: number): Line[] {
  const first = lines[start];
  if (!first || first.length < 2) return [];
  const run = [first];
  let [fullest, last, end, pitch] = [first, first, 1, 0];
  for (let at = start + 1, line = lines[at]; line?.[0].text; line = lines[++at]) {
    const [{ y, size }] = line;
    const step = y - last[0].y;
    if (step > 4 * size || (run.length > 2 && step > 2.1 * pitch && step > 2.5 * size)) break;
    // A running head stands further off than a header does.
    const isOff =
      run.length === 1 &&
      step > 2.4 * size &&
      (line.length === 1 || step > 1.6 * ((lines[at + 1]?.[0].y ?? Infinity) - y));
    if (isOff || (line.length === 1 && size > 1.1 * first[0].size)) break;
    const bridges = (some: Line, others: Line): number =>
      some.filter((phrase) => others.filter((other) => overlaps(phrase, other)).length > 1).length;
    if (line.length === 1 && bridges(line, fullest) > 0 && splitAtColumns(line[0], fullest).length === 1) break;
    // More cells than before, after a wider step, are another table's header.
    if (run.length > 1 && line.length > fullest.length && step > 1.4 * pitch) break;
    if (run.length - end > 5) break;
    run.push(line);
    const wraps = end === run.length - 1 && step < 1.5 * size && last.some((above) => continues(above, line[0]));
    const isInner = line[0].left > fullest[0].right && step < 1.2 * pitch;
    if (
      line.length > 1 ||
      isInner ||
      (wraps && (line[0].left > fullest[0].right || line[0].order < most(last, ({ order }) => order)))
    )
      end = run.length;
    if (line.length > fullest.length) fullest = line;
    [last, pitch] = [line, Math.max(pitch, step)];
  }
  return run.slice(0, end);
}

/** Whether `below` was drawn straight after `above`, as the next line of the same cell is. */
function continues(above: Phrase, below: Phrase): boolean {
  return (
    overlaps(above, below) &&
    below.order === most(above.pieces, ({ order }) => order) + 1 &&
    below.y - above.y < 1.7 * below.size
  );
}

/** The fullest lines set the columns, and narrow phrases come before wide ones, which may span several. */
function toColumns(lines: Line[]): Range[] {
  const columns: Range[] = [];
  const entries = lines.flatMap((line) =>
    line.map((phrase) => ({ phrase, width: phrase.right - phrase.left, cells: line.length })),
  );
  for (const { phrase } of entries.sort((a, b) => b.cells - a.cells || a.width - b.width)) {
    const [column, ...others] = columns.filter((each) => overlaps(each, phrase));
    if (!column) columns.push({ left: phrase.left, right: phrase.right });
    else if (others.length === 0)
      Object.assign(column, { left: Math.min(column.left, phrase.left), right: Math.max(column.right, phrase.right) });
  }
  return columns.sort((a, b) => a.left - b.left);
}

/** Parts cells that nearly touch, at a word that begins exactly where a column does. */
function splitAtColumns(phrase: Phrase, columns: Range[]): Phrase[] {
  const inner = columns.filter((column) => overlaps(column, phrase)).slice(1);
  if (inner.length === 0) return [phrase];
  const parts = runsOf(
    phrase.pieces,
    (piece, previous) =>
      piece.left - previous.right > 0.2 * piece.size && inner.some(({ left }) => Math.abs(left - piece.left) < 0.3),
  );
  return parts.length > inner.length ? parts.map(toPhrase) : [phrase];
}

/** Joins the lines of cells that wrap. A table is drawn cell by cell, so drawing goes back up only inside a row. */
function toRows(lines: Phrase[][]): Phrase[][] {
  const drawn = lines
    .flatMap((line, at) => line.map((phrase) => ({ phrase, at })))
    .sort((a, b) => a.phrase.order - b.phrase.order);
  const isNewCell = ({ phrase }: (typeof drawn)[number], { phrase: above }: (typeof drawn)[number]): boolean =>
    !continues(above, phrase) || (isFigure(above.text) && isFigure(phrase.text) && !/[-–/]$/.test(above.text));
  const cells = runsOf(drawn, isNewCell).map((cell) => ({ top: cell[0].at, bottom: cell.at(-1)?.at ?? 0, cell }));
  const joinsAbove = new Set<number>();
  for (const [index, { top, bottom, cell }] of cells.entries()) {
    const [before, after] = [cells[index - 1], cells[index + 1]];
    const hasNeighbour = [before, after].some((other) => other && other.top <= bottom && other.bottom >= top);
    // A table that is drawn column by column looks like one row of very tall cells.
    const isColumn =
      bottom - top >= lines.length - 2 && lines.length > 3 && share(lines, (line) => line.length > 1) > 0.8;
    if (!isColumn && (hasNeighbour || cell.length === 2)) for (let at = top + 1; at <= bottom; at++) joinsAbove.add(at);
  }
  const baseline = (line: Phrase[]): number => least(line, ({ y }) => y);
  const numbered = lines.map((line, at) => ({ line, at }));
  const isNewRow = ({ line, at }: (typeof numbered)[number], { line: above }: (typeof numbered)[number]): boolean =>
    !joinsAbove.has(at) && baseline(line) - baseline(above) > 0.85 * most(line, ({ size }) => size);
  return runsOf(numbered, isNewRow).map((row) => row.flatMap(({ line }) => line));
}

/** A heading at the left of its column and amounts at the right look like two columns, one of them without values. */
function pairHeadings({ rows, columns }: Table): Table {
  const [header = [], ...body] = rows;
  const isBare = (at: number): boolean => Boolean(header[at]) && body.every((row) => !row[at]);
  const groups = runsOf([...columns.keys()], (at, previous, group) => {
    const isPair =
      (isBare(previous) && !header[at]) ||
      (previous > 0 && !header[previous] && isBare(at) && Boolean(header[at + 1] ?? true));
    const isCurrency = !header[previous] !== !header[at] && body.every((row) => /^\p{Sc}?$/u.test(row[previous] ?? ''));
    return group.length > 1 || !(isPair || (isCurrency && !isBare(previous)));
  });
  return {
    rows: rows.map((row) => groups.map((group) => group.map((at) => row[at]).join(''))),
    columns: groups.map((group) => ({
      left: columns[group[0]]?.left ?? 0,
      right: columns[group.at(-1) ?? 0]?.right ?? 0,
    })),
  };
}
