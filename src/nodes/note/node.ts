import * as z from 'zod/mini';
import { defineKind } from '../../core/engine/kind.ts';
import { whole } from '../../core/flow/shape.ts';
import { widths } from './width.ts';

export const note = defineKind({
  kind: 'note',
  config: z.object({ text: z._default(z.string(), ''), width: z.optional(whole(widths.min, widths.max)) }),
  inert: { text: ({ text }) => text },
  run: () => null,
});
