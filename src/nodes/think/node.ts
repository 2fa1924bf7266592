import * as z from 'zod/mini';
import { defineKind } from '../../core/engine/kind.ts';
import { toText } from '../../core/json.ts';

export const think = defineKind({
  kind: 'think',
  config: z.object({}),
  inputs: () => [{ name: 'thought', type: 'text', required: true, description: 'Your reasoning or plan' }],
  outputs: () => [{ name: 'thought', type: 'text' }],
  run: ({ inputs }) => ({ thought: toText(inputs.thought) }),
});
