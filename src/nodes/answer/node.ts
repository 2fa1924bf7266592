import * as z from 'zod/mini';
import { defineKind } from '../../core/engine/kind.ts';
import { toText } from '../../core/json.ts';

export const answer = defineKind({
  kind: 'answer',
  config: z.object({}),
  ending: { join: (first, second) => `${toText(first)}\n\n${toText(second)}` },
  inputs: () => [{ name: 'text', type: 'text', required: true }],
  outputs: () => [{ name: 'text', type: 'text' }],
  run: ({ inputs }) => ({ text: toText(inputs.text) }),
});
