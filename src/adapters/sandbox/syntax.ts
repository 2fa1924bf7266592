import { Parser, tokTypes, type TokenType } from 'acorn';
import { cached } from '../../core/cached.ts';
import type { Finding } from '../../core/engine/kind.ts';
import type { Failure } from '../../core/failure.ts';
import type { PlanNode } from '../../core/flow/plan.ts';
import { errors as referenceErrors } from '../../core/references/errors.ts';
import { compile, type Expression } from '../../core/references/expression.ts';
import { errors } from './errors.ts';
import { lastLineOf, wrapScript } from './protocol.ts';

/** The parts of Acorn's parser that its plugins use, which its types leave out. */
declare class Extensible extends Parser {
  eat(type: TokenType): boolean;
  expect(type: TokenType): void;
  parseExpression(): unknown;
  parseFunctionBody(node: unknown, isArrow: boolean, isMethod: boolean, forInit: boolean): void;
  parsePropertyName(property: object): unknown;
}

/** QuickJS also runs `{ async f() => {} }` and `{ [a, b]: 1 }`, which the standard forbids. */
class LenientParser extends (Parser as typeof Extensible) {
  override parseFunctionBody(node: unknown, isArrow: boolean, isMethod: boolean, forInit: boolean): void {
    if (isMethod) this.eat(tokTypes.arrow);
    super.parseFunctionBody(node, isArrow, isMethod, forInit);
  }

  override parsePropertyName(property: object): unknown {
    if (!this.eat(tokTypes.bracketL)) return super.parsePropertyName(property);
    const key = this.parseExpression();
    this.expect(tokTypes.bracketR);
    Object.assign(property, { computed: true, key });
    return key;
  }
}

// By parsed settings and expressions, which outlive every edit but one to their own node.
const checked = new WeakMap<object, Finding[]>();

/** The syntax errors in a node's scripts and expressions. QuickJS only starts asynchronously, and loading a flow cannot wait for it. */
export function syntaxFindings(planNode: PlanNode): Finding[] {
  const inExpressions = planNode.expressions.flatMap(({ expression, at }) =>
    cached(checked, expression, () => {
      const message = expressionError(expression);
      return message ? [{ at, failure: referenceErrors.syntax({ text: expression.source, message }) }] : [];
    }),
  );
  return [...inExpressions, ...scriptFindings(planNode)];
}

function expressionError(expression: Expression): string | undefined {
  const paths = expression.paths.filter(({ inner }) => !inner.global);
  try {
    Parser.parse(`'use strict';${compile(expression, paths)}`, { ecmaVersion: 'latest' });
    return undefined;
  } catch (error) {
    return (error as Error).message.replace(/ \(\d+:\d+\)$/, '');
  }
}

function scriptFindings({ kind, config }: PlanNode): Finding[] {
  if (!kind?.scripts) return [];
  const findings =
    checked.get(config as object) ??
    kind.scripts(config).flatMap(({ at, code, mayBeSkipped }) => {
      const failure = syntaxError(code);
      return failure ? { at, failure, ...(mayBeSkipped ? { warning: true } : { whenRun: true }) } : [];
    });
  checked.set(config as object, findings);
  return findings;
}

export function syntaxError(code: string): Failure | undefined {
  try {
    LenientParser.parse(wrapScript(code), { ecmaVersion: 'latest' });
    return undefined;
  } catch (error) {
    const { message, loc } = error as Error & { loc?: { line: number } };
    // Code nested too deep for this parser is left to the sandbox.
    if (!loc || message.includes('stack space')) return undefined;
    return errors.syntax({ line: Math.min(loc.line, lastLineOf(code)), message: message.replace(/ \(\d+:\d+\)$/, '') });
  }
}
