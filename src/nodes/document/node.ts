import * as z from 'zod/mini';
import { defineKind } from '../../core/engine/kind.ts';
import { FlowError, toFailure } from '../../core/failure.ts';
import { filesIn, type FileValue } from '../../core/files/file.ts';
import { bindField } from '../../core/flow/fields.ts';
import type { Json } from '../../core/json.ts';
import { errors } from './errors.ts';

const file = { name: 'file', type: 'file', required: true, description: 'The file to read' } as const;

function fileFrom(given: Json | undefined, owner: string): FileValue {
  try {
    return bindField(file, given, owner) as FileValue;
  } catch (error) {
    throw given && filesIn(given).length === 0 ? new FlowError(errors.notAFile({ cause: toFailure(error) })) : error;
  }
}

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
    const request = { file: fileFrom(inputs.file, node.name), encoding: config.encoding };
    const { text, rows, warnings } = await span.perform('document', request);
    for (const warning of warnings) span.emit({ type: 'warning', warning });
    return { text, rows };
  },
});
