import * as z from 'zod/mini';
import { withReferences, type Finding, type NodeContext } from '../../core/engine/kind.ts';
import { toFailure } from '../../core/failure.ts';
import { json } from '../../core/flow/shape.ts';
import { toText, type Json, type Path } from '../../core/json.ts';
import { onDemand } from '../../core/on-demand.ts';
import { peek } from '../../core/references/resolve.ts';
import type { Template } from '../../core/references/template.ts';
import { contains, equals, isEmpty, order } from './compare.ts';
import { errors } from './errors.ts';
import { readPattern } from './pattern.ts';

const patterns = onDemand(() => import('../../core/engine/patterns.ts'));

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

/** Finds a rule that was left unfinished, and so would give one answer whatever the data. */
export function ruleFindings({ left, op, right, exact }: z.infer<typeof rule>, place: Path): Finding[] {
  const isBlank = ({ source }: Template): boolean => typeof source === 'string' && !(exact ? source : source.trim());
  const unary = op.endsWith('Empty');
  const varies = !unary && right.references.length > 0;
  if (isBlank(left) && !varies) return [{ at: [...place, 'left'], failure: errors.blankLeft() }];
  if (unary || varies) return [];
  const at = [...place, 'right'];
  // Being equal to empty text does depend on the data. A pattern may be a space.
  if (op === 'matches' ? right.source === '' : isBlank(right))
    return [{ at, failure: errors.blankRight(), warning: op === 'equals' || op === 'notEquals' }];
  try {
    if (op === 'matches') readPattern(toText(right.source), exact);
    return [];
  } catch (error) {
    return [{ at, failure: toFailure(error) }];
  }
}

export async function holds({ left, op, right, exact }: z.infer<typeof rule>, context: NodeContext): Promise<boolean> {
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
      const { matchEach } = await patterns();
      const [matched] = await matchEach(context.span, source, flags, [exact ? toText(a) : toText(a).trim()]);
      return matched === true;
    }
  }
}

function resolveIfPresent(template: Template, context: NodeContext): Json | undefined {
  const [only, ...rest] = template.tree.type === 'text' ? template.tree.parts : [];
  if (typeof only !== 'object' || rest.length > 0) return context.resolve(template);
  return peek(only, context) ?? only.fallback;
}
