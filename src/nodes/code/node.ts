import * as z from 'zod/mini';
import { defineKind } from '../../core/engine/kind.ts';
import { whole } from '../../core/flow/shape.ts';
import { limits } from '../../core/limits.ts';

export const code = defineKind({
  kind: 'code',
  config: z.object({
    code: z._default(z.string(), ''),
    timeoutMs: z._default(whole(1, limits.timerMs), limits.codeMs),
  }),
  needsParameters: true,
  run: async ({ config, inputs, span }) => (await span.perform('code', { ...config, inputs })).value,
});
