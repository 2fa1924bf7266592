import { cached } from '../../../core/cached.ts';
import { inlineText, type Run } from '../markdown.ts';
import { inReadingOrder } from './characters.ts';
import { commonest, least, most, overlaps, runsOf, share, toLines, type Phrase, type Piece, type Rule } from './geometry.ts';

/** Ends a line that may have been broken inside a word. What becomes of it is settled once all pages are read. */
export const wordBreak = '\u00ad';
export const listMark = /^(?:[•◦▪■●○‣⁃∙·*–—➢►☐☒☑✓✔-]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})[.)]|\d+(?:\.\d+)+\.?)$/;
const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u3000-\u303f\uff00-\uffef]/u;

export function toPhrases(pieces: Piece[]): Phrase[] {
  // Where words are parted by space characters, a smaller gap already means another cell.
  const widestGap = pieces.some(({ space }) => space > 0) ? 0.45 : 0.8;
  const isApart = (piece: Piece, previous: Piece): boolean => {
    const size = Math.max(piece.size, previous.size);
    const gap = piece.left - previous.right;
    return Math.abs(piece.y - previous.y) > 0.6 * size || gap < -size || gap - piece.space > widestGap * size;
  };
  // Drawing order comes first, since it keeps apart the lines of columns that are not level with each other.
  const drawn = runsOf(pieces, isApart).map(toPhrase);
  return toLines(drawn).flatMap((line) => {
    if (line.length === 1) return line;
    // Some programs make text bold by drawing it twice.
    const once = line.filter((phrase, at) => phrase.text !== line[at - 1]?.text || phrase.left - (line[at - 1]?.left ?? 0) > 1);
    if (isJustified(once)) return [joinPhrases(once)];
    return runsOf(once, (phrase, previous) => phrase.left - previous.right > 0.3 * phrase.size).map(joinPhrases);
  });
}

/** The words of a justified line can be as far apart as cells, but they are evenly so. */
function isJustified(line: Phrase[]): boolean {
  const gaps = line.slice(1).map(({ left, size }, at) => (left - (line[at]?.right ?? 0)) / size);
  const isEven = gaps.length > 1 && most(gaps, Number) - least(gaps, Number) < 0.03;
  return isEven && share(line, ({ text }) => /^\p{Ll}\S*$/u.test(text)) > 0.5;
}

export function joinPhrases(phrases: Phrase[]): Phrase {
  return (phrases.length === 1 && phrases[0]) || toPhrase(phrases.flatMap(({ pieces }) => pieces));
}

export function toPhrase(pieces: Piece[]): Phrase {
  const common = commonest(pieces, ({ size }) => size, ({ text }) => text.length);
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
    if (previous && isSpaced(previous, piece)) runs.push({ text: ' ', style: runs.at(-1)?.style === style ? style : undefined });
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
      return y - at > 0.15 * size && y - at < 0.48 * size && overlaps({ left: middle, right: middle }, { left: from, right: to });
    });
    // A line that runs on far past the text is a leader, or belongs to a chart.
    const reach = most(hit, ({ size }) => size);
    if (hit.length === 0 || least(hit, ({ left }) => left) - from > reach || to - most(hit, ({ right }) => right) > reach) return true;
    for (const piece of hit) piece.struck = true;
    return false;
  });
}
