import * as z from 'zod/mini';
import { withReferences, type Finding, type NodeContext, findingsOf } from '../../core/engine/kind.ts';
import { matchEach } from '../../core/engine/patterns.ts';
import { FlowError } from '../../core/failure.ts';
import { flagsFor } from '../../core/flow/json-schema.ts';
import { json } from '../../core/flow/shape.ts';
import { excerpt, toText, type Json, type Path } from '../../core/json.ts';
import { peek, wholeReference } from '../../core/references/resolve.ts';
import type { Template } from '../../core/references/template.ts';
import { contains, equals, hasSize, isEmpty, order } from './compare.ts';
import { errors } from './errors.ts';

// prettier-ignore
export const operators = [
  'equals', 'notEquals', 'contains', 'notContains', 'greaterThan', 'lessThan', 'isEmpty', 'isNotEmpty', 'matches',
] as const;

export const rule = z.object({
  left: withReferences(z._default(json, '')),
  op: z._default(z.enum(operators), 'equals'),
  right: withReferences(z._default(json, '')),
  exact: z._default(z.boolean(), false),
});

type Rule = z.infer<typeof rule>;

/** Only the first rule of a node is sure to be tested. */
export function ruleFindings(rule: Rule, place: Path, isFirst: boolean): Finding[] {
  const unfinished = unfinishedFindings(rule, place);
  if (unfinished.length > 0 || !rule.op.endsWith('Than')) return unfinished;
  return (['left', 'right'] as const).flatMap((side) => {
    const value = rule[side].constant;
    if (value === undefined || hasSize(value)) return [];
    const failure = errors.noSize({ value: excerpt(value) });
    return { at: [...place, side], failure, ...(isFirst ? { whenRun: true } : { warning: true }) };
  });
}

/** Finds a rule that was left unfinished, and so would give one answer whatever the data. */
function unfinishedFindings({ left, op, right, exact }: Rule, place: Path): Finding[] {
  const isBlank = ({ source }: Template): boolean => typeof source === 'string' && !(exact ? source : source.trim());
  const unary = op.endsWith('Empty');
  const varies = !unary && right.varies;
  if (isBlank(left) && !varies) return [{ at: [...place, 'left'], failure: errors.blankLeft() }];
  if (unary || varies) return [];
  const at = [...place, 'right'];
  // Being equal to empty text does depend on the data. A pattern may be a space.
  if (op === 'matches' ? right.source === '' : isBlank(right))
    return [{ at, failure: errors.blankRight(), ...((op === 'equals' || op === 'notEquals') && { warning: true }) }];
  return op === 'matches' ? findingsOf(at, () => readPattern(toText(right.constant ?? right.source), exact)) : [];
}

export async function holds({ left, op, right, exact }: Rule, context: NodeContext): Promise<boolean> {
  if (op === 'isEmpty' || op === 'isNotEmpty') return isEmpty(resolveIfPresent(left, context)) === (op === 'isEmpty');
  const [a, b] = [context.resolve(left), context.resolve(right)];
  switch (op) {
    case 'equals':
    case 'notEquals':
      return equals(a, b, exact) === (op === 'equals');
    case 'contains':
    case 'notContains':
      return contains(a, b, exact) === (op === 'contains');
    case 'greaterThan':
      return order(a, b) > 0;
    case 'lessThan':
      return order(a, b) < 0;
    case 'matches': {
      const { source, flags } = readPattern(toText(b), exact);
      const [matched] = await matchEach(context.span, source, flags, [exact ? toText(a) : toText(a).trim()]);
      return matched === true;
    }
  }
}

function resolveIfPresent(template: Template, context: NodeContext): Json | undefined {
  const whole = wholeReference(template.tree);
  return whole ? (peek(whole, context) ?? whole.fallback) : context.resolve(template);
}

/** As JavaScript writes one: `/refund/i`. A path such as `/api/v1/` is none, since it has a bare slash inside. */
const literal = /^\/((?:\\.|\[(?:\\.|[^\\\]])*\]|[^\\/[])+)\/([gimsu]*)$/;
/** Without the `u` flag these would match their own letters. */
const misread = /^(?:\\.|[^\\])*?(?:\\[pPAZzh]|\\u\{|\[\[:)/s;

/** A rule's pattern and its flags. Throws for one that would not match what it seems to. */
function readPattern(written: string, exact: boolean): { source: string; flags: string } {
  const [, source = written, own = ''] = literal.exec(written) ?? [];
  if (/^\/[\w-]+\/$/.test(written)) throw new FlowError(errors.slashes({ word: source }));
  const unicode = flagsFor(source);
  if (unicode === undefined || (!unicode && (own.includes('u') || misread.test(source))))
    throw new FlowError(errors.badPattern({ pattern: excerpt(written) }));
  return { source, flags: [...new Set(own + unicode + (exact ? '' : 'i'))].join('') };
}
