import * as z from 'zod';
import { defineKind } from '../../core/engine/kind.ts';
import { limits } from '../../core/limits.ts';

export const code = defineKind({
  kind: 'code',
  config: z.object({
    code: z.string().default(''),
    timeoutMs: z.int().min(1).max(limits.timerMs).default(limits.codeMs),
  }),
  needsParameters: true,
  run: async ({ config, inputs, span }) => (await span.perform('code', { ...config, inputs })).value,
});
