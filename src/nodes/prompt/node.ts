import * as z from 'zod/mini';
import { defineKind, withReferences } from '../../core/engine/kind.ts';

export const prompt = defineKind({
  kind: 'prompt',
  config: z.object({ template: withReferences(z._default(z.string(), '')) }),
  outputs: () => [{ name: 'text', type: 'text' }],
  prompts: [{ section: 'config', key: 'template' }],
  emptiedBy: ({ template: { source } }) =>
    typeof source === 'string' && !source.trim() ? ['config', 'template'] : undefined,
  run: (context) => ({ text: context.text(context.config.template) }),
});
