import * as z from 'zod';
import { defineKind, withReferences } from '../../core/engine/kind.ts';

export const prompt = defineKind({
  kind: 'prompt',
  config: z.object({ template: withReferences(z.string().default('')) }),
  outputs: () => [{ name: 'text', type: 'text' }],
  run: (context) => ({ text: context.text(context.config.template) }),
});
