import { toBase64 } from '../../core/base64.ts';
import { isObject, type Json } from '../../core/json.ts';

const shortestEncoding = 8;

/** A secret, and its base64 both alone and inside longer base64. */
export function encodingsOf(secret: string): string[] {
  // Inside longer base64 a secret starts at one of three offsets, and shares its outer characters with its neighbours.
  const embedded = [0, 1, 2].map((offset) =>
    toBase64(' '.repeat(offset) + secret)
      .slice(offset && offset + 1)
      .replace(/.=+$/, ''),
  );
  const urlSafe = embedded.map((text) => text.replaceAll('+', '-').replaceAll('/', '_'));
  const long = [...embedded, ...urlSafe].filter((text) => text.length >= shortestEncoding);
  return [...new Set([secret, toBase64(secret), ...long])];
}

/** Finds any of the texts, the longest first, however a URL, JSON or HTML escapes them. There must be at least one. */
export function patternOf(texts: readonly string[]): RegExp {
  const longestFirst = [...texts].sort((a, b) => b.length - a.length);
  return new RegExp(longestFirst.map((text) => text.replace(/[^A-Za-z0-9]/gu, spellings)).join('|'), 'g');
}

/** A pattern for one character: plain, percent-encoded once or twice, or escaped for JSON or HTML. */
function spellings(character: string): string {
  const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
  const bytes = [...new TextEncoder().encode(character)].map((byte) => byte.toString(16).padStart(2, '0'));
  const plain = units.map((unit) => `\\u${unit}`).join('');
  const code = character.codePointAt(0) ?? 0;
  const options = [
    bytes.map((byte) => `%(?:25)?${anyCase(byte)}`).join(''),
    units.map((unit) => `\\\\u${anyCase(unit)}`).join(''),
    `&#(?:${code}|x${anyCase(code.toString(16))});`,
    ...(otherSpellings[character] ?? []),
    `\\\\?${plain}`,
  ];
  return `(?:${options.join('|')})`;
}

const otherSpellings: Record<string, string[]> = {
  ' ': ['\\+'],
  '\n': ['\\\\n'],
  '\r': ['\\\\r'],
  '\t': ['\\\\t'],
  '&': ['&amp;'],
  '"': ['&quot;'],
  '<': ['&lt;'],
  '>': ['&gt;'],
};

function anyCase(hex: string): string {
  return hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
}

/** A copy of JSON data in which `clean` has seen every key, text and number. */
export function cleaned<T>(
  value: T,
  clean: (text: string) => string,
  cleanNumber = (number: number): Json => number,
): T {
  const walk = (part: unknown): unknown => {
    if (typeof part === 'string') return clean(part);
    if (typeof part === 'number') return cleanNumber(part);
    if (Array.isArray(part)) return part.map(walk);
    if (!isObject(part)) return part;
    return Object.fromEntries(Object.entries(part).map(([key, child]) => [clean(key), walk(child)]));
  };
  return walk(value) as T;
}

/** Of `user:password`, the password may stand alone. Some APIs take the key as the user and no password. */
export const passwordOf = (secret: string): string => secret.replace(/:$/, '').replace(/^[^:]*:/, '');
