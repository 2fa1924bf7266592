import * as z from 'zod/mini';
import { defineKind } from '../../core/engine/kind.ts';

export const output = defineKind({
  kind: 'output',
  config: z.object({}),
  ending: {},
  outputs: ({ node }) => Object.keys(node.inputs).map((name) => ({ name })),
  run: ({ inputs }) => ({ ...inputs }),
});
