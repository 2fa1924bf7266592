import * as z from 'zod/mini';
import { defineKind, type NodeContext } from '../../core/engine/kind.ts';
import { whole } from '../../core/flow/shape.ts';
import type { Json } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';

export const code = defineKind({
  kind: 'code',
  config: z.object({
    code: z._default(z.string(), ''),
    timeoutMs: z._default(whole(1, limits.timerMs), limits.codeMs),
  }),
  needsParameters: true,
  scripts: ({ code }) => [{ at: ['config', 'code'], code }],
  emptiedBy: ({ code }) => (/\breturn\b|^\s*throw\b/.test(code) ? undefined : ['config', 'code']),
  run: (context) => runScript(context.config, context),
});

/** Runs code on the node's inputs, and gives what it returns. */
export async function runScript(
  script: { code: string; timeoutMs: number },
  { inputs, integers, span }: NodeContext,
): Promise<Json> {
  return (await span.perform('code', { ...script, inputs, ...(integers.length > 0 && { integers }) })).value;
}
