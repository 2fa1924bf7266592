import * as z from 'zod/mini';
import { defineKind } from '../../core/engine/kind.ts';
import { whole } from '../../core/flow/shape.ts';

export const widths = { min: 160, max: 1600 };

export function fitWidth(width: number): number {
  return Math.max(widths.min, Math.min(widths.max, width));
}

export const note = defineKind({
  kind: 'note',
  config: z.object({ text: z._default(z.string(), ''), width: z.optional(whole(widths.min, widths.max)) }),
  inert: { text: ({ text }) => text },
  run: () => null,
});
