import { redactedMark } from '../../core/references/redactions.ts';
import { encodingsOf, patternOf, cleaned } from './spellings.ts';

/** False for what also turns up by chance: a word (`customer_id`), a number or a short id (`PROJ-1234`). */
export function isDistinctive(secret: string): boolean {
  if (secret.length >= 16) return true;
  return secret.length >= 10 && (secret.startsWith('sk-') || !/^[\p{L}_. -]*[\d.-]*$/u.test(secret));
}

/**
 * Gives copies of JSON data without the stored secrets. It is for traces and recordings at rest, never for a flow or
 * a user's text. Only whole values go, and only those that cannot be there by chance.
 */
export function recordCleaner(secrets: readonly string[]): <T>(value: T) => T {
  const texts = secrets
    .map((secret) => secret.trim())
    .filter(isDistinctive)
    .flatMap(encodingsOf);
  if (texts.length === 0) return (value) => value;
  const pattern = patternOf(texts);
  return (value) => cleaned(value, (text) => text.replace(pattern, redactedMark));
}

const anyMark = patternOf([redactedMark]);

/**
 * Whether two requests differ only where one of them had a secret replaced. A replay needs this, since a flow may
 * still hold the secret that its recording lost, or may escape the mark on its way into a URL.
 */
export function sameButRedacted(a: unknown, b: unknown): boolean {
  if (a === b || fits(a, b) || fits(b, a)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || Array.isArray(a) !== Array.isArray(b)) return false;
  const [first, second] = [new Map(Object.entries(a)), new Map(Object.entries(b))];
  return [...new Set([...first.keys(), ...second.keys()])].every((key) =>
    sameButRedacted(first.get(key), second.get(key)),
  );
}

/** Each mark in `marked` stands for any text. */
function fits(marked: unknown, whole: unknown): boolean {
  if (marked === redactedMark) return whole !== undefined;
  if (typeof marked !== 'string' || typeof whole !== 'string') return false;
  // A number in JSON text was replaced with a mark in quotes.
  const [start = '', ...middle] = marked.replaceAll(`"${redactedMark}"`, redactedMark).split(anyMark);
  const end = middle.pop();
  if (end === undefined || !whole.startsWith(start) || !whole.endsWith(end)) return false;
  let at = start.length;
  for (const piece of middle) {
    at = whole.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return at <= whole.length - end.length;
}
