import type { Path } from '../json.ts';
import { globals, valueWords, type Reference } from './target.ts';
import { endsValue, isDot, isKeyword, unquote, type Token } from './tokens.ts';

/** JavaScript in braces that is more than a reference, and so runs in the sandbox. */
export interface Expression {
  /** With its braces. */
  source: string;
  start: number;
  end: number;
  paths: InnerPath[];
}

/** A path from a node, `inputs` or `caller`, for as far as its keys are written out. */
export interface InnerPath extends Reference {
  inner: NonNullable<Reference['inner']>;
  /** The steps from the first whose key is worked out, as in `[inputs.index].name`. A method is not among them. */
  further: Step[];
  /** The method that is called on the value. */
  method: Step | undefined;
}

export interface Step {
  start: number;
  end: number;
  isOptional: boolean;
  /** A name or a group in square brackets. */
  token: Token;
  /** Unset if it is worked out. */
  key: string | number | undefined;
}

/** After these, a value is all of what stands left of a `??`. */
const loose = new Set([',', ';', '?', ':', '??', '=>', '=', '...', 'return']);
const declaring = new Set(['const', 'let', 'var']);
const hoisted = new Set(['var']);
const controlling = new Set(['if', 'for', 'while', 'switch', 'with']);

export function readExpression(text: string, { start, end, inside }: Token): Expression {
  const paths: InnerPath[] = [];
  const source = text.slice(start, end);
  findPaths(inside, { source, opener: '{{', locals: new Set(), guarded: false }, paths);
  return { source, start, end, paths };
}

/** The faults that show without a parser: nothing at all, or two values with nothing between them. */
export function isIncoherent({ inside }: Token): boolean {
  const followsValue = ({ type }: Token, index: number): boolean =>
    type !== 'mark' && type !== 'group' && !isKeyword(inside, index) && endsValue(inside, index - 1);
  return !endsValue(inside, inside.length - 1) || inside.some(followsValue);
}

interface Place {
  source: string;
  opener: string;
  locals: ReadonlySet<string>;
  /** The tokens are in brackets that stand left of `??`. */
  guarded: boolean;
}

function findPaths(tokens: Token[], { source, opener, locals: outer, guarded }: Place, paths: InnerPath[]): void {
  const declared = declarations(tokens);
  const inBlock = declared.length > 0 ? new Set([...outer, ...declared]) : outer;
  // The functions that a token stands in, the innermost first.
  const scopes: { until: number; locals: ReadonlySet<string> }[] = [];
  const isGuarded = (from: number, to: number): boolean =>
    loose.has(tokens[from - 1]?.text ?? ',') && (to < tokens.length ? tokens[to]?.text === '??' : guarded);

  for (const [index, token] of tokens.entries()) {
    while (scopes[0] && scopes[0].until <= index) scopes.shift();
    const until = functionEnd(tokens, index);
    if (until) scopes.unshift({ until, locals: new Set([...(scopes[0]?.locals ?? inBlock), ...boundBy(token)]) });
    const locals = scopes[0]?.locals ?? inBlock;
    if (token.type === 'group') {
      const place = { source, opener: token.text, locals, guarded: token.text === '(' && isGuarded(index, index + 1) };
      findPaths(token.inside, place, paths);
    } else if (token.type === 'name' && !locals.has(token.text) && isVariable(tokens, index, opener)) {
      const isAlone = [tokens[index - 1], tokens[index + 1]].every((other) => !other || other.text === ',');
      const { path, next } = readPath(tokens, index, { source, locals, shorthand: opener === '{' && isAlone });
      if (isGuarded(index, next)) path.fallback = null;
      paths.push(path);
    }
  }
}

/** Whether a name reads a value, and is no keyword, property, key or label. */
function isVariable(tokens: Token[], index: number, opener: string): boolean {
  const [before, { text } = { text: '' }, after] = [tokens[index - 1], tokens[index], tokens[index + 1]];
  if (isDot(before) || isKeyword(tokens, index) || valueWords.has(text)) return false;
  if (opener === '{' && after?.text === ':' && (!before || before.text === ',' || before.text === ';')) return false;
  const isMethodName = after?.text === '(' && tokens[index + 2]?.text === '{';
  const isModifier = /^(get|set|async)$/.test(text) && after?.type === 'name';
  return !isMethodName && !isModifier && !(text === 'of' && endsValue(tokens, index - 1));
}

/** If this token is a function's parameters, the index of the token after the function. */
function functionEnd(tokens: Token[], index: number): number | undefined {
  const after = tokens[index + 1]?.text;
  if (after === '{' && tokens[index]?.text === '(' && !controlling.has(tokens[index - 1]?.text ?? '')) return index + 2;
  if (after !== '=>') return undefined;
  let end = index + 2;
  for (let open = 0; end < tokens.length; end++) {
    const text = tokens[end]?.text;
    if (text === '?') open++;
    if (text === ',' || text === ';' || (text === ':' && open-- === 0)) break;
  }
  return end;
}

/** The names that a parameter list or a destructuring pattern binds. */
function boundBy(token: Token | undefined): string[] {
  if (token?.type !== 'group') return token?.type === 'name' ? [token.text] : [];
  const { inside, text: opener } = token;
  return inside.flatMap((first, index) => {
    if (index > 0 && inside[index - 1]?.text !== ',') return [];
    if (first.text === '...') return boundBy(inside[index + 1]);
    return boundBy(opener === '{' && inside[index + 1]?.text === ':' ? inside[index + 2] : first);
  });
}

/** The names that the statements of one block declare, those in the head of a loop included. */
function declarations(tokens: Token[], words = declaring): string[] {
  let inList = false;
  return tokens.flatMap(({ text, inside }, index) => {
    const next = tokens[index + 1];
    // A `var` is seen outside its block, up to its function.
    if (text === '{')
      return functionEnd(tokens, index - (tokens[index - 1]?.text === '=>' ? 2 : 1))
        ? []
        : declarations(inside, hoisted);
    if (text === ';') inList = false;
    if (text === ',') return inList ? boundBy(next) : [];
    if (!isKeyword(tokens, index)) return [];
    inList = words.has(text) || (inList && text !== 'return');
    if (text === 'for') return declarations(next?.inside ?? [], words);
    const isNamed = words === declaring && /^(function|class)$/.test(text) && next?.type === 'name';
    return words.has(text) || isNamed ? boundBy(next) : [];
  });
}

/** `next` is the index of the token after the path and all the calls and steps that follow it. */
function readPath(
  tokens: Token[],
  index: number,
  inner: Omit<InnerPath['inner'], 'global'>,
): { path: InnerPath; next: number } {
  const [first, call] = [tokens[index]!, tokens[index + 1]];
  const name = first.text === '$' && call?.text === '(' ? literalIn(call) : undefined;
  const byName = typeof name === 'string';
  const steps: Step[] = [];
  let beforeCall: number | undefined;
  let next = index + (byName ? 2 : 1);
  for (let lead; (lead = tokens[next]); next++) {
    const token = isDot(lead) ? tokens[++next] : lead;
    if (token?.text === '(' || token?.text === '`') beforeCall ??= steps.length;
    else if (token && (token.text === '[' || token !== lead)) {
      const key = token.text === '[' ? literalIn(token) : token.text;
      steps.push({ start: lead.start, end: token.end, isOptional: lead.text === '?.', token, key });
    } else break;
  }

  const parts = steps.slice(0, beforeCall);
  const optional = parts.flatMap(({ isOptional }, depth) => (isOptional ? depth : []));
  const method = beforeCall ? parts.pop() : undefined;
  const workedOut = parts.findIndex(({ key }) => key === undefined);
  const further = workedOut < 0 ? [] : parts.splice(workedOut);
  const [start, end] = [first.start, (parts.at(-1) ?? (byName ? call : undefined) ?? first).end];
  const path: InnerPath = {
    root: byName ? name : first.text,
    byName,
    path: parts.map(({ key }) => key) as Path,
    optional,
    fallback: undefined,
    start,
    end,
    targetStart: start,
    targetEnd: end,
    inner: { ...inner, global: !byName && globals.has(first.text) },
    further,
    method,
  };
  return { path, next };
}

/** The text or whole number that is all of a group. */
function literalIn({ inside: [only, other] }: Token): string | number | undefined {
  if (!only || other) return undefined;
  return only.type === 'string' ? unquote(only.text) : /^\d{1,15}$/.test(only.text) ? Number(only.text) : undefined;
}

/** The function that stands in for each path in the sandbox. */
export const readName = '$$read';

/** The expression as the sandbox runs it: the nth of `paths` becomes a call for the value numbered `first + n`. */
export function compile({ source, start }: Expression, paths: readonly InnerPath[], first = 0): string {
  const edits = paths.flatMap((path, index): [from: number, to: number, text: string][] => {
    const { further, method } = path;
    const end = further.at(-1)?.end ?? path.end;
    const call = `${path.inner.shorthand ? `${path.root}:` : ''}${readName}(${first + index}`;
    // What may be missing skips the calls that follow it.
    const skips = method && !method.isOptional && (path.fallback !== undefined || path.optional?.length);
    return [
      [path.start, path.end, call],
      ...further.flatMap(({ start, end, token, key }): [number, number, string][] =>
        key === undefined
          ? [
              [start, token.start + 1, ',('],
              [end - 1, end, ')'],
            ]
          : [[start, end, `,${JSON.stringify(key)}`]],
      ),
      skips ? [end, method.token.start, ')?.'] : [end, end, ')'],
    ];
  });
  let code = '(';
  let copied = 2;
  for (const [from, to, text] of edits.sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
    code += source.slice(copied, from - start) + text;
    copied = to - start;
  }
  return `${code}${source.slice(copied, -2)}\n)`;
}
