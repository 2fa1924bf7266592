import * as z from 'zod';
import { defineKind } from '../../core/engine/kind.ts';

export const note = defineKind({
  kind: 'note',
  config: z.object({ text: z.string().default('') }),
  inert: true,
  run: () => null,
});
