import { cached } from '../../core/cached.ts';
import { isObject, type Path } from '../../core/json.ts';
import { redactedMark } from '../../core/references/redactions.ts';
import { guessIn, type Guess } from './guess.ts';
import { isDistinctive } from './records.ts';
import { encodingsOf, patternOf, passwordOf } from './spellings.ts';

/** A stored key or credential, with the name that its user knows it by. */
export type KnownSecret = { name: string; value: string };

/** A place that holds a stored secret or looks like it holds one. `start` and `end` are offsets in the text at `path`. */
export interface Suspect extends Guess {
  path: Path;
  /** The name of the stored secret that it is. */
  stored?: string;
  /** The text is the last key of `path`, and not the value there. */
  inKey?: boolean;
}

/** A shorter guess is not looked for elsewhere. */
const shortestRepeat = 6;

type Leaf = { text: string; guesses: Guess[]; path: Path; inKey?: boolean };
type Found = Omit<Suspect, 'path' | 'inKey'>;

/**
 * The places in JSON data that hold one of the `known` secrets or look like a secret, in order and without overlaps.
 * A value that is suspect in one place is also found where it is repeated. This only guesses: ask before acting on it.
 */
export function findSuspects(value: unknown, known: readonly KnownSecret[] = []): Suspect[] {
  const leaves: Leaf[] = [];
  collect(value, '', [], leaves);
  const repeatable = leaves
    .flatMap(({ guesses }) => guesses)
    .filter(({ value, strong }) => isDistinctive(value) || (strong && isUnusual(value)));
  // Of the guesses at one value, a strong one speaks for all.
  const repeats = new Map(repeatable.sort((a, b) => +a.strong - +b.strong).map((guess) => [guess.value, guess]));
  const finders = [...known.flatMap(storedFinders), repeatFinder([...repeats.values()])];
  const names = new Map(known.map(({ name, value }) => [value.trim(), name]));
  return leaves.flatMap(({ text, guesses, path, inKey }) =>
    withoutOverlaps([...guesses, ...finders.flatMap((find) => find(text))]).map((found) => {
      const stored = found.stored ?? names.get(found.value);
      const strong = found.strong || (stored !== undefined && isDistinctive(found.value));
      return { ...found, path, strong, ...(stored !== undefined && { stored }), ...(inKey && { inKey }) };
    }),
  );
}

function collect(value: unknown, name: string, path: Path, leaves: Leaf[]): void {
  if (typeof value === 'string' || (typeof value === 'number' && value >= 1000)) {
    leaves.push({ text: String(value), guesses: guessIn(String(value), name, path), path });
  } else if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) collect(item, name, [...path, index], leaves);
  } else if (isObject(value)) {
    // A field such as `{ name: 'password', default: '…' }` names its value in a sibling.
    const given = value.name ?? value.key;
    for (const [key, child] of Object.entries(value)) {
      if (key.length >= 16) leaves.push({ text: key, guesses: [], path: [...path, key], inKey: true });
      const named = typeof given === 'string' && (key === 'value' || key === 'default');
      collect(child, named ? given : key, [...path, key], leaves);
    }
  }
}

/** Such as `hunter2`: too short to be sure of, but neither a word nor a number. */
function isUnusual(value: string): boolean {
  return value.length >= shortestRepeat && !/^([\p{L}_. -]*|[\d.-]*)$/u.test(value);
}

type Finder = (text: string) => Found[];

function storedFinders({ name: stored, value: untrimmed }: KnownSecret): Finder[] {
  const whole = untrimmed.trim();
  const half = passwordOf(whole);
  const values = [whole, ...(half !== whole && isUnusual(half) ? [half] : [])];
  return values
    .filter((value) => value.length >= 4)
    .map((value) => {
      const guess = { value, label: '', strong: isDistinctive(value), stored };
      const pattern = patternOf(guess.strong ? encodingsOf(value) : [value]);
      // Most texts hold nothing, and `search` says so far sooner than `matchAll`.
      return (text) =>
        (text.search(pattern) < 0 ? [] : [...text.matchAll(pattern)])
          .map(({ 0: found, index }) => ({ start: index, end: index + found.length, ...guess }))
          .filter((found) => guess.strong || standsAlone(text, found));
    });
}

/** One pass over a text finds them all, since a list of sessions or users may hold thousands of tokens. */
function repeatFinder(guesses: Guess[]): Finder {
  const bySpelling = new Map<string, Guess>();
  const lengthsByStart = new Map<string, Set<number>>();
  for (const guess of guesses) {
    const form = new URLSearchParams({ '': guess.value }).toString().slice(1);
    for (const spelling of [guess.value, form, form.replaceAll('+', '%20'), JSON.stringify(guess.value).slice(1, -1)]) {
      const first = spelling.slice(0, shortestRepeat);
      bySpelling.set(spelling, guess);
      lengthsByStart.set(first, (lengthsByStart.get(first) ?? new Set<number>()).add(spelling.length));
    }
  }
  return (text) => {
    const found: Found[] = [];
    for (let start = 0; guesses.length > 0 && start + shortestRepeat <= text.length; start++) {
      for (const length of lengthsByStart.get(text.slice(start, start + shortestRepeat)) ?? []) {
        const guess = start + length <= text.length && bySpelling.get(text.slice(start, start + length));
        if (guess)
          found.push({ start, end: start + length, value: guess.value, label: guess.label, strong: guess.strong });
      }
    }
    return found.filter((each) => isDistinctive(each.value) || standsAlone(text, each));
  };
}

/** Not part of a longer word, nor of a reference such as `{{in.customer_id}}`. Quoted text in an expression does. */
function standsAlone(text: string, { start, end }: Found): boolean {
  const before = text.slice(Math.max(0, start - 200), start);
  if (/(?<!\[|\$\()["']$/.test(before) && /["']/.test(text.charAt(end))) return true;
  return !/\w$|\{\{[^{}]*$/.test(before) && !/\w/.test(text.charAt(end));
}

/** Overlapping places become one, so that replacing it leaves no part of either. */
function withoutOverlaps(all: Found[]): Found[] {
  const kept: Found[] = [];
  for (const found of all.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = kept.at(-1);
    if (!last || last.end <= found.start) kept.push({ ...found });
    else Object.assign(last, { end: Math.max(last.end, found.end), strong: last.strong || found.strong });
  }
  return kept;
}

/** A copy of the data in which `findSuspects` found these suspects, with other text in their places. */
export function replaceSuspects<T>(
  value: T,
  suspects: readonly Suspect[],
  textFor: (suspect: Suspect) => string = () => redactedMark,
): T {
  const splice = (text: string, here: readonly Suspect[]): string =>
    [...here]
      .sort((a, b) => b.start - a.start)
      .reduce((rest, suspect) => {
        const put = suspect.form === 'number' ? JSON.stringify(textFor(suspect)) : textFor(suspect);
        return rest.slice(0, suspect.start) + put + rest.slice(suspect.end);
      }, text);
  const walk = (part: unknown, inside: readonly Suspect[], depth: number): unknown => {
    if (inside.length === 0) return part;
    if (typeof part !== 'object' || part === null) return splice(String(part), inside);
    const byKey = new Map<unknown, Suspect[]>();
    for (const suspect of inside) cached(byKey, suspect.path[depth], () => []).push(suspect);
    if (Array.isArray(part)) return part.map((item, index) => walk(item, byKey.get(index) ?? [], depth + 1));
    const isKey = ({ inKey, path }: Suspect): boolean => inKey === true && path.length === depth + 1;
    return Object.fromEntries(
      Object.entries(part).map(([key, child]) => {
        const here = byKey.get(key) ?? [];
        const below = here.filter((suspect) => !isKey(suspect));
        return [splice(key, here.filter(isKey)), walk(child, below, depth + 1)];
      }),
    );
  };
  return walk(value, suspects, 0) as T;
}

/** Enough of a secret to recognise it, and too little to use it. */
export function masked(value: string): string {
  const shown = Math.min(4, Math.floor(value.length / 6));
  return `${value.slice(0, shown)}••••••${value.slice(value.length - Math.floor(shown / 2))}`;
}
