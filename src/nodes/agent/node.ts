import * as z from 'zod/mini';
import { defineKind } from '../../core/engine/kind.ts';
import { whole } from '../../core/flow/shape.ts';
import { limits } from '../../core/limits.ts';
import { converse, modelConfig } from '../llm/converse.ts';
import { llm, modelOutputs } from '../llm/node.ts';

const config = z.extend(modelConfig, {
  memory: z._default(z.boolean(), true),
  maxIterations: z._default(whole(1), 10),
  /** Unset or 0 for none. */
  tokenBudget: z.optional(whole(0)),
  parallelTools: z._default(z.boolean(), true),
  toolResultChars: z._default(whole(1), limits.toolResultChars),
});

export const agent = defineKind<z.infer<typeof config>>({
  ...llm,
  kind: 'agent',
  config,
  uses: 'tools',
  outputs: (setup) => [
    ...modelOutputs(setup.config),
    { name: 'iterations', type: 'number' },
    { name: 'toolCalls', type: 'array' },
  ],
  run: (context) => converse(context, context.config),
});
