/** The parser and resolver of the release that wrote format version 1. The migration is checked against them, so they never change. */
import { isObject, own, toText, tryParseJson, type Json, type Path } from '../../../src/core/json.ts';

interface Target {
  /** A node's id or name, `inputs` or `caller`. */
  root: string;
  byName: boolean;
  path: Path;
}

interface Reference extends Target {
  fallback: Json | undefined;
  /** Offsets of the whole reference in its text, and of the target inside it. */
  start: number;
  end: number;
  targetStart: number;
  targetEnd: number;
}

type Part = string | Reference;

interface ParsedText {
  parts: Part[];
  /** Offsets of each `{{` that opens no reference. */
  malformed: number[];
}

const quoted = String.raw`(?:'((?:[^'\\\n]|\\.){0,1000})'|"((?:[^"\\\n]|\\.){0,1000})")`;
const plainKey = String.raw`[\p{L}\p{M}\p{N}_$-]+`;
const rootPattern = new RegExp(String.raw`([\w-]+)|\$\(\s*${quoted}\s*\)`, 'y');
const stepPattern = new RegExp(String.raw`\.(${plainKey})|\[\s*(?:${quoted}|(\d+))\s*\]`, 'uy');
const spacePattern = /\s*/y;

export function parseText(text: string): ParsedText {
  if (text.startsWith('$(')) {
    const bare = readTarget(text, 0, 0);
    if (bare?.targetEnd === text.trimEnd().length) return { parts: [bare], malformed: [] };
  }
  const parsed: ParsedText = { parts: [], malformed: [] };
  const lastClose = text.lastIndexOf('}}');
  let literal = '';
  let at = 0;
  for (let open = text.indexOf('{{'); open >= 0; open = text.indexOf('{{', at)) {
    const escaped = text[open - 1] === '\\';
    const reference = escaped || open > lastClose ? undefined : readReference(text, open);
    literal += text.slice(at, escaped ? open - 1 : open);
    at = reference?.end ?? open + 2;
    if (reference) {
      if (literal) parsed.parts.push(literal);
      parsed.parts.push(reference);
      literal = '';
    } else {
      literal += '{{';
      if (!escaped) parsed.malformed.push(open);
    }
  }
  literal += text.slice(at);
  if (literal) parsed.parts.push(literal);
  return parsed;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function skipSpace(text: string, at: number): number {
  spacePattern.lastIndex = at;
  spacePattern.test(text);
  return spacePattern.lastIndex;
}

function unquote(match: RegExpExecArray): string {
  return (match[2] ?? match[3] ?? '').replace(/\\(.)/g, (_escape, next: string) => (next === 'n' ? '\n' : next));
}

function readTarget(text: string, start: number, targetStart: number): Reference | undefined {
  const head = matchAt(rootPattern, text, targetStart);
  if (!head) return undefined;
  const path: (string | number)[] = [];
  let end = rootPattern.lastIndex;
  for (let step; (step = matchAt(stepPattern, text, end)); end = stepPattern.lastIndex) {
    path.push(step[4] === undefined ? (step[1] ?? unquote(step)) : Number(step[4]));
  }
  const root = head[1] ?? unquote(head);
  return { root, byName: !head[1], path, fallback: undefined, start, end, targetStart, targetEnd: end };
}

function readReference(text: string, open: number): Reference | undefined {
  const reference = readTarget(text, open, skipSpace(text, open + 2));
  if (!reference) return undefined;
  let close = skipSpace(text, reference.targetEnd);
  if (text[close] === '|') {
    const from = skipSpace(text, close + 1);
    close = skipSpace(text, endOfJson(text, from));
    if (!text.startsWith('}}', close)) close = text.indexOf('}}', from);
    if (close < 0) return undefined;
    const written = text.slice(from, close).trim();
    const json = tryParseJson(written);
    reference.fallback = json === undefined ? written : json;
  }
  reference.end = close + 2;
  return text.startsWith('}}', close) ? reference : undefined;
}

/** A JSON fallback may itself hold `}}`, so its end is found by balancing quotes and brackets. */
function endOfJson(text: string, from: number): number {
  let depth = 0;
  let inString = false;
  for (let at = from; at < text.length; at++) {
    const char = text[at];
    if (inString && char === '\\') at++;
    else if (char === '"') inString = !inString;
    else if (inString) continue;
    else if (text.startsWith('{{', at)) break;
    else if (char === '{' || char === '[') depth++;
    else if (char === '}' || char === ']') depth--;
    if (!inString && depth <= 0) return depth === 0 ? at + 1 : from;
  }
  return from;
}

function partOf(value: Json | undefined, key: string | number): Json | undefined {
  if (isObject(value)) return own(value, String(key));
  if (key === 'length' && (typeof value === 'string' || Array.isArray(value))) return value.length;
  return Array.isArray(value) && /^\d+$/.test(String(key)) ? value[Number(key)] : undefined;
}

/** Throws where the node failed for want of a value. */
export function resolveText(text: string, rootOf: (root: string, byName: boolean) => Json | undefined): Json {
  const values = parseText(text).parts.map((part) => {
    if (typeof part === 'string') return part;
    const value = part.path.reduce(partOf, rootOf(part.root, part.byName));
    if (part.fallback !== undefined) return value ?? part.fallback;
    if (value === undefined) throw new Error('No value');
    return value;
  });
  return values.length === 1 ? values[0] : values.map(toText).join('');
}
