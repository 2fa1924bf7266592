import { cached } from '../../../core/cached.ts';
import { inlineText, type Run } from '../markdown.ts';
import { inReadingOrder } from './characters.ts';
import {
  commonest,
  least,
  most,
  overlaps,
  runsOf,
  share,
  toLines,
  type Phrase,
  type Piece,
  type Rule,
} from './geometry.ts';

/** Ends a line that may have been broken inside a word. What becomes of it is settled once all pages are read. */
export const wordBreak = '\u00ad';
export const listMark = /^(?:[•◦▪■●○‣⁃∙·*–—➢►☐☒☑✓✔-]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})[.)]|\d+(?:\.\d+)+\.?)$/;
const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u3000-\u303f\uff00-\uffef]/u;

export function toPhrases(pieces: Piece[]): Phrase[] {
  // Where words are parted by space characters, a smaller gap already means another cell.
  const widestGap = pieces.some(({ space }) => space > 0) ? 0.45 : 0.8;
  const sizeOf = (a: Piece, b: Piece): number => Math.max(a.size, b.size);
  const isNewLine = (piece: Piece, previous: Piece): boolean =>
    Math.abs(piece.y - previous.y) > 0.6 * sizeOf(piece, previous) ||
    piece.left - previous.right < -sizeOf(piece, previous);
  const isApart = (piece: Piece, previous: Piece): boolean =>
    piece.left - previous.right - piece.space > widestGap * sizeOf(piece, previous);
  // Drawing order comes first, since it keeps apart the lines of columns that are not level with each other.
  const lines = runsOf(pieces, isNewLine).map((line) => runsOf(line, isApart));
  const drawn = joinJustified(lines).flat().map(toPhrase);
  return toLines(drawn).flatMap((line) => {
    if (line.length === 1) return line;
    // Some programs make text bold by drawing it twice.
    const once = line.filter(
      (phrase, at) => phrase.text !== line[at - 1]?.text || phrase.left - (line[at - 1]?.left ?? 0) > 1,
    );
    return runsOf(once, (phrase, previous) => phrase.left - previous.right > 0.3 * phrase.size).map(joinPhrases);
  });
}

/**
 * The words of a justified line can be as far apart as cells. But they are evenly so, and the line is as wide as the
 * next or the last line of its paragraph.
 */
function joinJustified(lines: Piece[][][]): Piece[][][] {
  const joined = [...lines];
  const consider = (at: number, neighbour: Piece[][] | undefined): void => {
    const line = joined[at] ?? [];
    if (line.length < 2) return;
    const [pieces, beside] = [line.flat(), neighbour?.length === 1 ? neighbour.flat() : []];
    const gaps = pieces
      .map(({ left, size }, index) => (left - (pieces[index - 1]?.right ?? left)) / size)
      .filter((gap) => gap > 0.12);
    const isEven = most(gaps, Number) - least(gaps, Number) < 0.15;
    const isProse = share(line.slice(1), ([first]) => /^\p{Ll}/u.test(first?.text ?? '')) >= 0.5;
    const isAsWide =
      Math.abs((pieces.at(-1)?.right ?? 0) - (beside.at(-1)?.right ?? 0)) < 1 &&
      Math.abs((pieces[0]?.left ?? 0) - (beside[0]?.left ?? 0)) < 1;
    const hasWords = line.slice(1).some(([first]) => /\p{L}/u.test(first?.text ?? ''));
    if (isEven && (isAsWide ? isProse || (hasWords && most(gaps, Number) < 4) : isProse && gaps.length > 2))
      joined[at] = [pieces];
  };
  for (let at = 0; at < lines.length; at++) consider(at, joined[at - 1]);
  for (let at = lines.length - 1; at >= 0; at--) consider(at, joined[at + 1]);
  return joined;
}

export function joinPhrases(phrases: Phrase[]): Phrase {
  return (phrases.length === 1 && phrases[0]) || toPhrase(phrases.flatMap(({ pieces }) => pieces));
}

export function toPhrase(pieces: Piece[]): Phrase {
  const common = commonest(
    pieces,
    ({ size }) => size,
    ({ text }) => text.length,
  );
  // A mark can be longer than the word that carries it.
  const size = pieces.length < 4 ? most(pieces, (piece) => piece.size) : common;
  const y = pieces.find((piece) => piece.size === size)?.y ?? 0;
  const runs: Run[] = [];
  let previous: Piece | undefined;
  let base = { y, size };
  for (const piece of pieces) {
    const isSmall = piece.size < 0.9 * base.size;
    const lift = (base.y - piece.y) / base.size;
    const shift = lift > (isSmall ? 0.15 : 0.28) ? 'raised' : isSmall && lift < -0.07 ? 'lowered' : undefined;
    if (!shift && piece.size >= size) base = piece;
    const style = piece.struck ? 'struck' : shift;
    if (previous && isSpaced(previous, piece))
      runs.push({ text: ' ', style: runs.at(-1)?.style === style ? style : undefined });
    runs.push({ text: piece.text, style });
    previous = piece;
  }
  const text = inReadingOrder(inlineText(runs));
  const [left, right] = [least(pieces, ({ left }) => left), most(pieces, ({ right }) => right)];
  return { pieces, text, left, right, y, size, order: least(pieces, ({ order }) => order) };
}

function isSpaced(before: Piece, after: Piece): boolean {
  const gap = (after.left - before.right) / Math.max(before.size, after.size);
  if (gap < 0.12) return after.space > 0 && gap > 0.03;
  // Chinese lines are justified by widening the gaps inside words.
  return after.space > 0 || gap > 0.8 || !(unspaced.test(before.text.slice(-1)) || unspaced.test(after.text.charAt(0)));
}

/** What stands between a line that wraps and the next. */
export function wrap(line: string, next: string): string {
  if (/\p{L}[-‐]$/u.test(line.slice(-2))) return /^\p{Ll}/u.test(next) ? wordBreak : '';
  if (/\d[-–]$/.test(line.slice(-2)) && /^\d/.test(next)) return '';
  return unspaced.test(line.slice(-1)) && unspaced.test(next.charAt(0)) ? '' : ' ';
}

/** The text of a cell's lines. */
export function cellText(phrases: Phrase[]): string {
  return toLines(phrases)
    .map((line) => line.map(({ text }) => text).join(' '))
    .reduce((text, line) => (text ? text + wrap(text, line) + line : line), '');
}

/** Marks the pieces that a rule runs through, and gives the other rules. */
export function strikeOut(pieces: Piece[], rules: Rule[]): Rule[] {
  if (rules.length === 0) return rules;
  const byBaseline = new Map<number, Piece[]>();
  for (const piece of pieces) {
    const key = Math.round((piece.y - 0.3 * piece.size) / 4);
    cached(byBaseline, key, () => []).push(piece);
  }
  return rules.filter(({ at, from, to }) => {
    const near = [-1, 0, 1].flatMap((step) => byBaseline.get(Math.round(at / 4) + step) ?? []);
    const hit = near.filter(({ left, right, y, size }) => {
      const middle = (left + right) / 2;
      return (
        y - at > 0.15 * size &&
        y - at < 0.48 * size &&
        overlaps({ left: middle, right: middle }, { left: from, right: to })
      );
    });
    // A line that runs on far past the text is a leader, or belongs to a chart.
    const reach = most(hit, ({ size }) => size);
    if (
      hit.length === 0 ||
      least(hit, ({ left }) => left) - from > reach ||
      to - most(hit, ({ right }) => right) > reach
    )
      return true;
    for (const piece of hit) piece.struck = true;
    return false;
  });
}
