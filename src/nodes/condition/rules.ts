import * as z from 'zod/mini';
import { withReferences, type NodeContext } from '../../core/engine/kind.ts';
import { FlowError, isFatal, toFailure } from '../../core/failure.ts';
import { json } from '../../core/flow/shape.ts';
import { excerpt, toText, type Json } from '../../core/json.ts';
import { peek } from '../../core/references/resolve.ts';
import type { Template } from '../../core/references/template.ts';
import { contains, equals, isEmpty, order } from './compare.ts';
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

const patternMs = 1000;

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
    case 'matches':
      return matches(exact ? toText(a) : toText(a).trim(), toText(b), exact ? '' : 'i', context);
  }
}

function resolveIfPresent(template: Template, context: NodeContext): Json | undefined {
  const [only, ...rest] = template.tree.type === 'text' ? template.tree.parts : [];
  if (typeof only !== 'object' || rest.length > 0) return context.resolve(template);
  return peek(only, context) ?? only.fallback;
}

/** In the sandbox, where a pattern that backtracks without end can be stopped. */
async function matches(text: string, pattern: string, flags: string, { span }: NodeContext): Promise<boolean> {
  const code = 'return new RegExp(inputs.pattern, inputs.flags).test(inputs.text)';
  try {
    const { value } = await span.perform('code', { code, inputs: { text, pattern, flags }, timeoutMs: patternMs });
    return value === true;
  } catch (error) {
    throw isFatal(error)
      ? error
      : new FlowError(errors.pattern({ pattern: excerpt(pattern), cause: toFailure(error) }));
  }
}
