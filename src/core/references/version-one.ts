// References as format version 1 wrote them. A text that is only `$('Name').a` holds no JavaScript, and still reads so.
import { tryParseJson, type Json } from '../json.ts';
import { formatTarget, isUsableId, literalText, type Reference } from './target.ts';

const quoted = String.raw`(?:'((?:[^'\\\n]|\\.){0,1000})'|"((?:[^"\\\n]|\\.){0,1000})")`;
const rootPattern = new RegExp(String.raw`([\w-]+)|\$\(\s*${quoted}\s*\)`, 'y');
const stepPattern = new RegExp(String.raw`\.([\p{L}\p{M}\p{N}_$-]+)|\[\s*(?:${quoted}|(\d+))\s*\]`, 'uy');
const spacePattern = /\s*/y;

export function readBareReference(text: string): Reference | undefined {
  const bare = readTarget(text, 0, 0);
  return bare?.targetEnd === text.trimEnd().length ? bare : undefined;
}

/** A version 1 text as it is written today, with the same meaning. `names` has the flow's nodes by id. */
export function liftText(text: string, names: ReadonlyMap<string, string>): string {
  if (text.startsWith('$(') && readBareReference(text)) return text;
  const lastClose = text.lastIndexOf('}}');
  let lifted = '';
  let literal = '';
  let at = 0;
  for (let open = text.indexOf('{{'); open >= 0; open = text.indexOf('{{', at)) {
    const escaped = text[open - 1] === '\\';
    const reference = escaped || open > lastClose ? undefined : readReference(text, open);
    literal += text.slice(at, escaped ? open - 1 : open);
    at = reference?.end ?? open + 2;
    if (escaped) literal += '{{';
    else {
      // Braces that opened no reference were a problem, and are left for the author to see.
      lifted += literalText(literal) + (reference ? liftReference(text, reference, names) : '{{');
      literal = '';
    }
  }
  return lifted + literalText(literal + text.slice(at));
}

/** Spelled alike in both versions. */
const plainTarget = /^(?:\w+|\$\((['"])[^\\]*?\1\))(?:\.[a-z_$][\w$]*|\[\d{1,15}\]|\[(['"])[^\\]*?\2\])*$/i;

function liftReference(text: string, reference: Reference, names: ReadonlyMap<string, string>): string {
  const { root, byName, start, end, targetStart, targetEnd } = reference;
  const isOwn = !byName && (root === 'inputs' || root === 'caller' || (root === 'credentials' && !names.has(root)));
  const needsName = !byName && !isOwn && !isUsableId(root);
  // The first key under `inputs` is a parameter's name, even if it is all digits.
  const path = reference.path.map((key, depth) =>
    /^(0|[1-9]\d{0,14})$/.test(String(key)) && !(isOwn && depth === 0) ? Number(key) : key,
  );
  const written = text.slice(targetStart, targetEnd);
  const target =
    !needsName && plainTarget.test(written)
      ? written
      : formatTarget({ root: needsName ? (names.get(root) ?? root) : root, byName: byName || needsName, path });
  const lead = text.slice(start, targetStart) + target;
  const rest = text.slice(targetEnd, end - 2);
  if (reference.fallback === undefined) return `${lead}${rest}}}`;
  const fallback = rest.slice(rest.indexOf('|') + 1).trim();
  const json = tryParseJson(fallback) === undefined ? JSON.stringify(fallback) : fallback;
  return `${lead} ?? ${json}${rest.slice(rest.trimEnd().length)}}}`;
}

/** The names of filters in Jinja and Liquid that nobody is likely to have meant as a fallback, and the rest of `a || b`. */
export function readsLikeFilter(fallback: Json | undefined): boolean {
  const filter =
    /^(?:length|count|size|join|upper|lower|upcase|downcase|trim|capitalize|first|last|tojson|json|int|float|round|sort|reverse|unique|sum|safe|(?:default|join|round|replace|truncate|map|select|slice|tojson)\s*[(:].*)(?:\s*\|.*)?$/s;
  return typeof fallback === 'string' && (filter.test(fallback) || /^\|\s*[^\s|]/.test(fallback));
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
