import * as z from 'zod/mini';
import { defineKind } from '../../core/engine/kind.ts';

export const note = defineKind({
  kind: 'note',
  config: z.object({ text: z._default(z.string(), '') }),
  inert: true,
  run: () => null,
});
