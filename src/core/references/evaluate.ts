import type { CodeRequest, CodeResponse } from '../engine/host.ts';
import { FlowError, isFatal, toFailure, type Failure } from '../failure.ts';
import { isFile } from '../files/file.ts';
import type { Json, Path } from '../json.ts';
import { limits } from '../limits.ts';
import { errors } from './errors.ts';
import { compile, readName, type Expression, type InnerPath } from './expression.ts';
import { quote } from './parse.ts';
import { explainMissing, innerPartOf, peek, type Scope } from './resolve.ts';
import { mayLack, type Target } from './target.ts';

/** `integers` are the places in the value that the expression gave as a large `BigInt`. */
export type Evaluated = { value: Json; integers: Path[] } | { failure: Failure };

export interface Evaluator {
  scope: Scope;
  /** Whether the flow has the node that a target names. */
  isNode(target: Target): boolean;
  integersOf(target: Target): Path[];
  run(request: CodeRequest): Promise<CodeResponse>;
}

type Within = [path: number, ...keys: Path];

/** What the sandbox is given. */
export type Given = {
  /** By path: `[value]` if it is there, `[]` if it is missing and may be, and null if it may not. */
  values: (Json[] | null)[];
  /** By path: the same leave for each of its steps that only the sandbox can take. */
  mayLack?: boolean[][];
  /** By path: the steps from `base64` on, if it leads into a file. Its value is then that file, so no trace holds the bytes. */
  inFile?: Path[number][][];
  /** By path: a path of the same expression that leads to it, and the steps from there. Null if there is none. */
  within?: (Within | null)[];
  /** Whether a result may hold a `BigInt`. Looking for them takes time. */
  findsIntegers?: boolean;
  /** As written, for the trace. */
  expressions: string[];
};

/** What the sandbox says of one expression. */
export type Answer = { value?: Json; integers?: Path[]; missing?: [path: number, ...keys: Path]; threw?: string };

/**
 * Evaluates expressions in one call of the sandbox, which is given only the parts that they read.
 * One that fails does not fail the others: a Condition may never come to it.
 */
export async function evaluateAll(
  expressions: readonly Expression[],
  evaluator: Evaluator,
): Promise<[Expression, Evaluated][]> {
  const { request, paths } = requestFor(expressions, evaluator);
  let answers: Answer[];
  try {
    answers = (await evaluator.run(request)).value as Answer[];
  } catch (error) {
    if (isFatal(error)) throw error;
    const cause = toFailure(error);
    if (expressions.length === 1 || cause.code === 'sandbox.timeout') {
      const failure = describe(cause, expressions.map(quote).join(', '));
      return expressions.map((expression) => [expression, { failure }]);
    }
    const alone: [Expression, Evaluated][] = [];
    for (const expression of expressions) alone.push(...(await evaluateAll([expression], evaluator)));
    return alone;
  }
  const read = (source: Expression, answer: Answer = {}): Evaluated => {
    const { value, integers = [], missing: [number, ...keys] = [], threw } = answer;
    if (value !== undefined) return { value, integers };
    const path = number === undefined ? undefined : paths[number];
    if (path)
      return { failure: explainMissing({ ...path, path: [...path.path, ...keys] }, evaluator.scope, innerPartOf) };
    const expression = quote(source);
    return {
      failure: threw === undefined ? errors.undefined({ expression }) : errors.threw({ expression, message: threw }),
    };
  };
  return expressions.map((expression, index) => [expression, read(expression, answers[index])]);
}

function describe(cause: Failure, expression: string): Failure {
  const { kind } = cause.values;
  if (cause.code === 'sandbox.timeout') return errors.endless({ expression, seconds: limits.codeMs / 1000 });
  return typeof kind === 'string' ? errors.unfit({ expression, kind }) : errors.failed({ expression, cause });
}

function requestFor(
  expressions: readonly Expression[],
  evaluator: Evaluator,
): { request: CodeRequest; paths: InnerPath[] } {
  const paths: InnerPath[] = [];
  const within: (Within | null)[] = [];
  const codes = expressions.map((expression) => {
    const own = expression.paths.filter((path) => !path.inner.global || evaluator.isNode(path));
    within.push(...enclosing(own, paths.length, evaluator.scope));
    return compile(expression, own, paths.push(...own) - own.length);
  });
  const inFile = paths.map((path) => stepsInFile(path, evaluator.scope));
  const values = paths.map((path, index) => valueAt(path, evaluator.scope, inFile[index]!.length));
  const integers = paths.flatMap((path, index) =>
    values[index]?.length && !inFile[index]?.length
      ? evaluator.integersOf(path).map((place) => ['values', index, 0, ...place])
      : [],
  );
  const goesFurther = paths.some(({ further }) => further.length > 0);
  const mayLackFurther = (path: InnerPath): boolean[] =>
    path.further.map((_step, at) => mayLack(path, path.path.length + at));
  const inputs: Given = { expressions: expressions.map(quote), values };
  if (inFile.some((steps) => steps.length > 0)) inputs.inFile = inFile;
  if (within.some(Boolean)) inputs.within = within;
  if (goesFurther) inputs.mayLack = paths.map(mayLackFurther);
  if (integers.length > 0 || codes.some((code) => /\dn\b|BigInt/.test(code))) inputs.findsIntegers = true;
  const now = codes.some((code) => code.includes('$now')) ? 'const $now = new Date(); ' : '';
  const functions = codes.map((code) => `${readName} => ${code}`).join(', ');
  const code = `'use strict'; ${now}return __expressions(inputs, [${functions}]);`;
  return { paths, request: { code, inputs, ...(integers.length > 0 && { integers }), timeoutMs: limits.codeMs } };
}

/**
 * Each path's value is a copy, in which `list.indexOf(list[0])` would find nothing. So a path is read from the outermost
 * list or object on its way that the expression also reads. The paths are numbered from `first`.
 */
function enclosing(paths: readonly InnerPath[], first: number, scope: Scope): (Within | null)[] {
  const placeOf = ({ root, byName, path }: Target, depth = path.length): string =>
    JSON.stringify([root, byName, ...path.slice(0, depth).map(String)]);
  const holders = new Map<string, number>();
  for (const [index, path] of paths.entries()) {
    const [value] = valueAt(path, scope, 0) ?? [];
    if (typeof value === 'object' && value) holders.set(placeOf(path), index);
  }
  return paths.map((path, index) => {
    for (let depth = 0; depth <= path.path.length; depth++) {
      const holder = holders.get(placeOf(path, depth));
      if (holder !== undefined) return holder === index ? null : [first + holder, ...path.path.slice(depth)];
    }
    return null;
  });
}

export function isEvaluation({ code, inputs }: CodeRequest): boolean {
  return Array.isArray(inputs.expressions) && code.includes('return __expressions(');
}

function stepsInFile(target: Target, scope: Scope): Path[number][] {
  const at = target.path.lastIndexOf('base64');
  return at >= 0 && isFile(peek({ ...target, path: target.path.slice(0, at) }, scope)) ? target.path.slice(at) : [];
}

/** Stops `short` steps before the path's end. */
function valueAt(path: InnerPath, scope: Scope, short: number): Json[] | null {
  let value = scope.rootOf(path);
  let depth = -1;
  for (const key of path.path.slice(0, path.path.length - short)) {
    if (value === undefined) break;
    value = innerPartOf(value, key);
    depth++;
  }
  return value !== undefined ? [value] : mayLack(path, depth) ? [] : null;
}

/** Its value. Throws if it has none. */
export function outcomeOf(evaluated: Evaluated | undefined, expression: Expression): Json {
  if (evaluated && 'value' in evaluated) return evaluated.value;
  throw new FlowError(evaluated?.failure ?? errors.notEvaluated({ expression: quote(expression) }));
}
