import * as z from 'zod';
import { gatherTools } from '../../core/agent/tools.ts';
import { defineKind } from '../../core/engine/kind.ts';
import { limits } from '../../core/limits.ts';
import { converse, modelConfig } from '../llm/converse.ts';
import { llm } from '../llm/node.ts';

const config = modelConfig.extend({
  memory: z.boolean().default(true),
  maxIterations: z.int().min(1).default(10),
  /** Unset or 0 for none. */
  tokenBudget: z.int().min(0).optional(),
  parallelTools: z.boolean().default(true),
  toolResultChars: z.int().min(1).default(limits.toolResultChars),
});

export const agent = defineKind<z.infer<typeof config>>({
  ...llm,
  kind: 'agent',
  config,
  uses: 'tools',
  outputs: (setting) => [
    ...llm.outputs!(setting)!,
    { name: 'iterations', type: 'number' },
    { name: 'toolCalls', type: 'array' },
  ],
  run: async (context) => converse(context, { ...context.config, tools: await gatherTools(context) }),
});
