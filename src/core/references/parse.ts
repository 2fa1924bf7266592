import type { Failure } from '../failure.ts';
import { tryParseJson, type Json } from '../json.ts';
import { errors } from './errors.ts';
import { isIncoherent, readExpression, type Expression } from './expression.ts';
import { credentialKey, formatTarget, globals, identifier, valueWords, type Reference } from './target.ts';
import { matchAt, readGroup, stringLiteral, unquote, type Token } from './tokens.ts';
import { readBareReference } from './version-one.ts';

export { formatTarget, reads, type Reference, type Target } from './target.ts';

/** What one pair of braces holds. */
export type Placeholder = Reference | Expression;

export type Part = string | Placeholder;

/** Braces that hold no expression. They stay in the text. */
export interface Malformed {
  start: number;
  end: number;
  /** A `filter` is a single `|`, and an `integer` one that is too large for a double. */
  fault: 'syntax' | 'filter' | 'integer';
}

export interface ParsedText {
  parts: Part[];
  malformed: Malformed[];
}

/** Each may take a scan to the end of the text. */
const mostMalformed = 50;

const rootPattern = new RegExp(String.raw`\s*(?:\$\(\s*(${stringLiteral})\s*\)|(${identifier}))`, 'uy');
const stepPattern = new RegExp(
  String.raw`\s*(?:(\?)?\.\s*(${identifier})|(\?\.)?\[\s*(?:(${stringLiteral})|(\d{1,15}))\s*\])`,
  'uy',
);
const credentialStep = new RegExp(`\\.${credentialKey}`, 'uy');
const closePattern = /\s*\}\}/y;
const bracesPattern = /\{\{\s*(?:"\{{2,}"|'\{{2,}')\s*\}\}/y;

export function parseText(text: string): ParsedText {
  const bare = text.startsWith('$(') && readBareReference(text);
  if (bare) return { parts: [bare], malformed: [] };
  const parsed: ParsedText = { parts: [], malformed: [] };
  const lastClose = text.lastIndexOf('}}');
  let literal = '';
  let at = 0;
  for (let open = text.indexOf('{{'); open >= 0; open = text.indexOf('{{', at)) {
    literal += text.slice(at, open);
    const found = readBraces(text, open, open < lastClose && parsed.malformed.length < mostMalformed);
    at = found.end;
    if ('typed' in found) literal += found.typed;
    else if ('fault' in found) {
      literal += text.slice(open, at);
      parsed.malformed.push(found);
    } else {
      if (literal) parsed.parts.push(literal);
      parsed.parts.push(found);
      literal = '';
    }
  }
  literal += text.slice(at);
  if (literal) parsed.parts.push(literal);
  return parsed;
}

function readBraces(
  text: string,
  open: number,
  mayClose: boolean,
): Placeholder | Malformed | { typed: string; end: number } {
  const reference = readTarget(text, open);
  const close = reference && matchAt(closePattern, text, reference.targetEnd);
  if (close) {
    reference.end = reference.targetEnd + close.length;
    return reference;
  }
  const braces = matchAt(bracesPattern, text, open);
  if (braces) return { typed: braces.slice(2).replace(/[^{]/g, ''), end: open + braces.length };

  const group = mayClose ? readGroup(text, open, '{{') : undefined;
  if (!group) {
    const end = open + (matchAt(/\{\{[^{}\n]{0,200}\}\}/y, text, open)?.length ?? 2);
    return { start: open, end, fault: 'syntax' };
  }
  const fallback = reference && literalFallback(text, reference, group);
  if (reference && fallback !== undefined) return { ...reference, fallback, end: group.end };
  const fault = faultIn(group);
  return fault ? { start: open, end: group.end, fault } : readExpression(text, group);
}

/** The path that opens the braces. Whether a global's name means a node, only the flow can tell. */
function readTarget(text: string, start: number): Reference | undefined {
  rootPattern.lastIndex = start + 2;
  const [head, name, id = ''] = rootPattern.exec(text) ?? [];
  if (head === undefined || globals.has(id) || valueWords.has(id)) return undefined;
  const path: (string | number)[] = [];
  let optional: number[] | undefined;
  const credential = id === 'credentials' ? (matchAt(credentialStep, text, rootPattern.lastIndex) ?? '') : '';
  if (credential) path.push(credential.slice(1));
  let end = (stepPattern.lastIndex = rootPattern.lastIndex + credential.length);
  for (let step; (step = stepPattern.exec(text)); end = stepPattern.lastIndex) {
    if (step[1] ?? step[3]) (optional ??= []).push(path.length);
    path.push(step[2] ?? (step[4] ? unquote(step[4]) : Number(step[5])));
  }
  const [root, byName] = [name ? unquote(name) : id, name !== undefined];
  const targetStart = start + 2 + head.length - head.trimStart().length;
  return { root, byName, path, optional, fallback: undefined, start, end, targetStart, targetEnd: end };
}

/** The value right of `??`, if the braces hold no more than the path and a string or JSON. */
function literalFallback(text: string, { targetEnd }: Reference, { inside, end }: Token): Json | undefined {
  const [mark, first, other] = inside.filter(({ start }) => start >= targetEnd);
  if (mark?.text !== '??' || !first) return undefined;
  return first.type === 'string' && !other
    ? unquote(first.text)
    : tryParseJson(text.slice(first.start, end - 2).trim());
}

function faultIn(group: Token): Malformed['fault'] | undefined {
  if (group.inside.some(({ text }) => text === '|')) return 'filter';
  if (isIncoherent(group)) return 'syntax';
  const isInexact = ({ text, inside }: Token): boolean =>
    (/^\d+$/.test(text) && !Number.isSafeInteger(Number(text))) || inside.some(isInexact);
  return isInexact(group) ? 'integer' : undefined;
}

export function isExpression(part: Part): part is Expression {
  return typeof part === 'object' && 'paths' in part;
}

export function isReference(part: Part | undefined): part is Reference {
  return typeof part === 'object' && 'root' in part;
}

/** The reference that a part is, or those inside it. */
export function referencesIn(part: Part): Reference[] {
  return typeof part === 'string' ? [] : isExpression(part) ? part.paths : [part];
}

/** How a message names a placeholder. */
export function quote(placeholder: Placeholder): string {
  if (!isExpression(placeholder)) return `{{${formatTarget(placeholder)}}}`;
  return placeholder.source.length > 120 ? `${placeholder.source.slice(0, 117)}…}}` : placeholder.source;
}

export function describeMalformed(text: string, fault: Malformed['fault']): Failure {
  return fault === 'syntax'
    ? errors.malformed({ text, example: '{{node.field}}', braces: '{{ "{{" }}' })
    : errors[fault]({ text });
}
