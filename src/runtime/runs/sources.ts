import type { KnowledgeChunk } from '../../core/engine/host.ts';
import type { Trace } from '../../core/engine/trace.ts';

const mostSources = 20;

/** The passages that a run's knowledge searches found, at any depth, each once. */
export function sourcesOf({ spans }: Trace): KnowledgeChunk[] {
  const found = new Map<string, KnowledgeChunk>();
  for (const { exchanges } of spans.values())
    for (const { effect, response } of exchanges)
      if (effect === 'knowledge') for (const chunk of response ?? []) found.set(`${chunk.file}\n${chunk.text}`, chunk);
  return [...found.values()].slice(0, mostSources);
}
