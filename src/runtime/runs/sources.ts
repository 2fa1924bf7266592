import type { KnowledgeChunk } from '../../core/engine/host.ts';
import type { Trace } from '../../core/engine/trace.ts';

/** A passage, with the search that found it and the number that a model cites it by. Turns of format 1 have neither. */
export type Source = KnowledgeChunk & { query?: string; number?: number };

const mostSources = 20;

/** The passages that a run's knowledge searches found, at any depth. Each search numbers its own from 1. */
export function sourcesOf({ spans }: Trace): Source[] {
  const found = new Map<string, Source>();
  for (const { exchanges } of spans.values())
    for (const { effect, request, response } of exchanges) {
      if (effect !== 'knowledge') continue;
      const { query } = request;
      response?.forEach((chunk, index) =>
        found.set([query, index, chunk.file, chunk.text].join('\n'), { ...chunk, query, number: index + 1 }),
      );
    }
  return [...found.values()].slice(0, mostSources);
}
