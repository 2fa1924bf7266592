import * as z from 'zod/mini';
import { defineKind } from '../../core/engine/kind.ts';
import type { FileValue } from '../../core/files/file.ts';
import { bindField } from '../../core/flow/fields.ts';

const file = { name: 'file', type: 'file', required: true, description: 'The file to read' } as const;

export const document = defineKind({
  kind: 'document',
  config: z.object({ encoding: z._default(z.string(), 'utf-8') }),
  inputs: () => [file],
  outputs: () => [
    { name: 'text', type: 'text' },
    { name: 'rows', type: 'array' },
  ],
  forModel: ({ text }) => text,
  fromModel: (text) => ({ text, rows: [] }),
  async run({ config, inputs, node, span }) {
    const request = { file: bindField(file, inputs.file, node.name) as FileValue, encoding: config.encoding };
    const { text, rows, warnings } = await span.perform('document', request);
    for (const warning of warnings) span.emit({ type: 'warning', warning });
    return { text, rows };
  },
});
