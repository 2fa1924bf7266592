import * as z from 'zod/mini';
import type { KnowledgeChunk } from '../../core/engine/host.ts';
import { defineKind } from '../../core/engine/kind.ts';
import { whole } from '../../core/flow/shape.ts';
import { toText } from '../../core/json.ts';
import { errors } from './errors.ts';

export const knowledge = defineKind({
  kind: 'knowledge',
  config: z.object({ knowledgeBaseId: z._default(z.string(), ''), topK: z._default(whole(1, 100), 4) }),
  resources: { knowledgeBase: 'knowledgeBaseId' },
  inputs: () => [{ name: 'query', type: 'text', required: true, description: 'What to search for' }],
  outputs: () => [
    { name: 'context', type: 'text' },
    { name: 'chunks', type: 'array' },
  ],
  problems: ({ config }) =>
    config.knowledgeBaseId ? [] : [{ at: ['config', 'knowledgeBaseId'], failure: errors.noBase() }],
  forModel: ({ context }) => context,
  fromModel: (context) => ({ context, chunks: [] }),
  async run({ config, inputs, span }) {
    const chunks = await span.perform('knowledge', { ...config, query: toText(inputs.query) });
    if (chunks.length === 0) span.emit({ type: 'warning', warning: errors.noMatch() });
    const passages = chunks.map((chunk, index) => `[${index + 1}] ${sourceOf(chunk)}\n${chunk.text}`);
    return { context: passages.join('\n\n') || errors.noMatch().message, chunks };
  },
});

export function sourceOf({ file, page, heading }: KnowledgeChunk): string {
  return [file, page && `p. ${page}`, heading].filter(Boolean).join(' › ');
}
