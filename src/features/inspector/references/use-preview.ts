import { useEffect, useEffectEvent, useState } from 'react';
import type { Failure } from '../../../core/failure.ts';
import type { Plans } from '../../../core/flow/plans.ts';
import { outputsOf } from '../../../core/flow/problems/references.ts';
import { isBigInteger, numberPlaces, pathsWithin } from '../../../core/integers.ts';
import { valueAt } from '../../../core/json-path.ts';
import type { Json, Path } from '../../../core/json.ts';
import { evaluateAll, type Evaluated, type Evaluator } from '../../../core/references/evaluate.ts';
import type { Expression } from '../../../core/references/expression.ts';
import { isExpression, parseText } from '../../../core/references/parse.ts';
import { peek, type Scope } from '../../../core/references/resolve.ts';
import type { Target } from '../../../core/references/target.ts';
import { useShownRun } from '../../runs/index.ts';
import { useInspected } from '../inspected.ts';
import { previewText, startOf } from './preview.ts';
import type { Sources } from './sources.ts';

const pauseMs = 150;

/** Runs expressions on the values that the editor knows, in the sandbox as a run would. */
export async function evaluateInEditor(
  expressions: readonly Expression[],
  { main, findPlan }: Plans,
  scope: Scope,
  signal: AbortSignal,
): Promise<Map<Expression, Evaluated>> {
  if (expressions.length === 0) return new Map();
  const { runCode } = await import('../../../adapters/sandbox/browser.ts');
  const integersOf = (target: Target): Path[] => {
    const node = main.nodeOf(target);
    const places = pathsWithin(numberPlaces((node && outputsOf(node, findPlan)) ?? []), target.path);
    return places.filter((place) => isBigInteger(valueAt(peek(target, scope), place)));
  };
  const run: Evaluator['run'] = (request) => runCode(request, { signal, span: '', report() {} });
  const isNode = (target: Target): boolean => main.nodeOf(target) !== undefined;
  return new Map(await evaluateAll(expressions, { scope, isNode, integersOf, run }));
}

interface Preview {
  text: string | undefined;
  /** Why an expression fails on these values. */
  failure: Failure | undefined;
}

/** A text as it would be with the last run's values. Its expressions follow once typing pauses. */
export function usePreview(text: string, sources: Sources): Preview {
  const { program } = useInspected();
  const run = useShownRun();
  const result = run?.result;
  const [shown, setShown] = useState<{ key: string; results: Map<string, Json>; failure?: Failure }>();
  const expressions = text.includes('{{') ? parseText(text).parts.filter(isExpression) : [];
  const paths = expressions.flatMap((expression) => expression.paths);
  const key = JSON.stringify([
    expressions.map(({ source }) => source),
    paths.map((path) => marker(peek(path, sources))),
  ]);

  const evaluate = useEffectEvent(async (signal: AbortSignal) => {
    const outcomes = await evaluateInEditor(expressions, program, sources, signal);
    const results = new Map<string, Json>();
    let failure: Failure | undefined;
    for (const [{ source, paths: read }, outcome] of outcomes) {
      if ('value' in outcome) results.set(source, outcome.value);
      // Before a run, most values are missing through no fault of the expression.
      else if (read.every((path) => path.inner.global || (run && sources.rootOf(path)))) failure ??= outcome.failure;
    }
    if (!signal.aborted) setShown({ key, results, failure });
  });
  const hasExpressions = expressions.length > 0;
  useEffect(() => {
    if (!hasExpressions) return undefined;
    const controller = new AbortController();
    // A sandbox that cannot load leaves the text unfilled. A run says why.
    const timer = setTimeout(() => void evaluate(controller.signal).catch(() => undefined), pauseMs);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [key, hasExpressions, result]);

  return { text: previewText(text, sources, shown?.results), failure: shown?.key === key ? shown.failure : undefined };
}

/** Enough of a value to tell that it has changed, without reading through an output of megabytes. */
function marker(value: Json | undefined): string | null {
  return value === undefined ? null : startOf(value);
}
