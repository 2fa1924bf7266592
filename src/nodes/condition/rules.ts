import * as z from 'zod/mini';
import { withReferences, type NodeContext } from '../../core/engine/kind.ts';
import { json } from '../../core/flow/shape.ts';
import { toText, type Json } from '../../core/json.ts';
import { onDemand } from '../../core/on-demand.ts';
import { peek } from '../../core/references/resolve.ts';
import type { Template } from '../../core/references/template.ts';
import { contains, equals, isEmpty, order } from './compare.ts';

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
      const { matchEach } = await patterns();
      const [matched] = await matchEach(context.span, toText(b), exact ? '' : 'i', [
        exact ? toText(a) : toText(a).trim(),
      ]);
      return matched === true;
    }
  }
}

function resolveIfPresent(template: Template, context: NodeContext): Json | undefined {
  const [only, ...rest] = template.tree.type === 'text' ? template.tree.parts : [];
  if (typeof only !== 'object' || rest.length > 0) return context.resolve(template);
  return peek(only, context) ?? only.fallback;
}
