import { least, most, runsOf, share, toLines, type Phrase } from './geometry.ts';

/** Cuts a page into the stretches that are read from top to bottom, in the order in which they are read. */
export function toFlows(phrases: Phrase[], depth = 0): Phrase[][] {
  if (depth > 8) return [phrases];
  const lines = toLines(phrases);
  for (const edge of leftEdges(phrases)) {
    const crosses = (line: Phrase[]): boolean => line.some(({ left, right }) => left < edge && right > edge);
    for (const band of runsOf(lines, (line, above) => crosses(line) || crosses(above))) {
      if (band.length < 2) continue;
      const strips = runsOf(band, ([{ y, size }], [above]) => y - above.y > 2.3 * size);
      // A running head or foot may keep out of the gutter too, and so may a table under the columns.
      const inner = strips.slice(strips[0]?.length === 1 ? 1 : 0, strips.at(-1)?.length === 1 ? -1 : undefined).flat();
      const found = [inner, ...strips.filter((strip) => strip.length > 5)].find((part) =>
        areColumns(part.flat(), edge),
      );
      if (!found?.[0]) continue;
      const first = lines.indexOf(found[0]);
      const inside = found.flat();
      const parts = [
        lines.slice(0, first).flat(),
        inside.filter(({ left }) => left < edge),
        inside.filter(({ left }) => left >= edge),
        lines.slice(first + found.length).flat(),
      ];
      return parts.flatMap((part) => (part.length > 0 ? toFlows(part, depth + 1) : []));
    }
  }
  return [phrases];
}

/** Just left of where several lines begin, from the left. */
function leftEdges(phrases: Phrase[]): number[] {
  const margin = least(phrases, ({ left }) => left) + 40;
  const starts = phrases.filter(({ left }) => left > margin).sort((a, b) => a.left - b.left);
  return runsOf(starts, (phrase, previous) => phrase.left - previous.left > 1)
    .filter((group) => group.length > 1 && group.some(isProse))
    .slice(0, 12)
    .map(([{ left }]) => left - 1);
}

function isProse({ text }: Phrase): boolean {
  return text.length > 18 ? /\S \S+ \S|\p{sc=Han}/u.test(text) : /\p{sc=Han}{9}/u.test(text);
}

/** Columns of text and of a table look alike. They differ in the order of drawing, and in whether sentences run on. */
function areColumns(phrases: Phrase[], edge: number): boolean {
  const [left, right] = [
    phrases.filter((phrase) => phrase.left < edge),
    phrases.filter((phrase) => phrase.left >= edge),
  ];
  if (left.length < 2 || right.length < 2) return false;
  const turns =
    runsOf(
      phrases.toSorted((a, b) => a.order - b.order),
      (a, b) => a.left < edge !== b.left < edge,
    ).length - 1;
  if (turns <= Math.max(1, left.length / 12)) {
    const areLevel = share(right, ({ y }) => left.some((other) => Math.abs(other.y - y) < 1)) > 0.7;
    return !areLevel || (share(left, isProse) >= 0.5 && share(right, isProse) >= 0.4);
  }
  const flows = (side: Phrase[]): boolean => {
    const width = most(side, ({ left, right }) => right - left);
    const isFull = (phrase: Phrase): boolean => isProse(phrase) && phrase.right - phrase.left > 0.7 * width;
    return side.length > 3 && share(side, isFull) > 0.7 && share(side, ({ text }) => /^\p{Ll}/u.test(text)) >= 0.5;
  };
  return turns >= Math.min(left.length, right.length) && flows(left) && flows(right);
}
