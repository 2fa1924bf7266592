// Finds the end of an expression, and its brackets. A full parser is too large for the page's first screen, and
// could not stop at the `}}`; it checks the syntax later.
import { identifier, keywords, leadingWords } from './target.ts';

export interface Token {
  /** A `group` is a pair of brackets, or a template literal with a `${` group for each value in it. */
  type: 'name' | 'string' | 'number' | 'pattern' | 'mark' | 'group';
  /** Of a group, only what opens it. */
  text: string;
  start: number;
  end: number;
  inside: Token[];
}

const deepest = 64;
const none: Token[] = [];
const closers: Record<string, string> = { '(': ')', '[': ']', '{': '}', '${': '}', '{{': '}}' };

export const stringLiteral = String.raw`'[^'\\\n]*(?:\\[^][^'\\\n]*)*'|"[^"\\\n]*(?:\\[^][^"\\\n]*)*"`;
const blank = /(?:\s+|\/\*[^]*?\*\/|\/\/(?:(?!\}\}).)*)*/y;
const templateText = /(?:[^`\\$]+|\\[^]|\$(?!\{))*/y;
const patterns: [Token['type'], RegExp][] = [
  ['pattern', /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/\w*/y],
  ['name', new RegExp(identifier, 'uy')],
  ['number', /0[box]\w+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[+-]?\d+|n)?/iy],
  ['string', new RegExp(stringLiteral, 'y')],
  ['mark', /\.\.\.|=>|\?\.(?!\d)|\?\?=?|\|\|=?|&&|\+\+|--|[=!<>]=+|[-+*/%&|^~!<>=?:;,.]/y],
  ['group', /[([{`]/y],
];

export function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

/** The group that `opener` opens at `start`. Undefined if it is never closed, or holds what JavaScript cannot. */
export function readGroup(text: string, start: number, opener: string, depth = 0): Token | undefined {
  if (depth > deepest) return undefined;
  const isTemplate = opener === '`';
  const closer = closers[opener] ?? opener;
  const inside: Token[] = [];
  for (let at = start + opener.length; ;) {
    at += matchAt(isTemplate ? templateText : blank, text, at)?.length ?? 0;
    if (text.startsWith(closer, at)) return { type: 'group', text: opener, start, end: at + closer.length, inside };
    const token = isTemplate
      ? text.startsWith('${', at) && readGroup(text, at, '${', depth + 1)
      : readToken(text, at, inside, depth);
    if (!token) return undefined;
    inside.push(token);
    at = token.end;
  }
}

function readToken(text: string, start: number, before: Token[], depth: number): Token | undefined {
  for (const [type, pattern] of patterns) {
    // After a value, a slash divides.
    const found = type === 'pattern' && endsValue(before, before.length - 1) ? '' : matchAt(pattern, text, start);
    if (!found) continue;
    if (type === 'group') return readGroup(text, start, found, depth + 1);
    return { type, text: found, start, end: start + found.length, inside: none };
  }
  return undefined;
}

export function isDot(token: Token | undefined): boolean {
  return token?.text === '.' || token?.text === '?.';
}

/** A keyword that a dot leads to is a property. One that a path follows is a node's id, where it can be nothing else. */
export function isKeyword(tokens: Token[], index: number): boolean {
  const [text = '', next] = [tokens[index]?.text, tokens[index + 1]];
  if (!keywords.has(text) || isDot(tokens[index - 1]) || isDot(next)) return false;
  return next?.text !== '[' || leadingWords.has(text) || endsValue(tokens, index - 1);
}

export function endsValue(tokens: Token[], index: number): boolean {
  const token = tokens[index];
  if (!token) return false;
  return token.type === 'mark' ? token.text === '++' || token.text === '--' : !isKeyword(tokens, index);
}

const escaped: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', 0: '\0', '\n': '' };

/** The value of a string literal. */
export function unquote(literal: string): string {
  return literal
    .slice(1, -1)
    .replace(/\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|u\{(?:10|0?[\da-fA-F])?[\da-fA-F]{1,4}\}|[^])/g, (_all, code: string) =>
      code.length > 1 ? String.fromCodePoint(parseInt(code.replace(/[xu{}]/g, ''), 16)) : (escaped[code] ?? code),
    );
}
