import type { ReactNode } from 'react';
import type { KnowledgeChunk } from '../../core/engine/host.ts';
import type { Trace } from '../../core/engine/trace.ts';
import { Fold } from './fold.tsx';
import { t } from './messages.ts';

const mostSources = 20;

/** The passages that a run's knowledge searches found, at any depth, each once. */
export function sourcesOf({ spans }: Trace): KnowledgeChunk[] {
  const found = new Map<string, KnowledgeChunk>();
  for (const { exchanges } of spans.values())
    for (const { effect, response } of exchanges)
      if (effect === 'knowledge') for (const chunk of response ?? []) found.set(`${chunk.file}\n${chunk.text}`, chunk);
  return [...found.values()].slice(0, mostSources);
}

export function Sources({ chunks }: { chunks: readonly KnowledgeChunk[] }): ReactNode {
  if (chunks.length === 0) return null;
  return (
    <div role="group" aria-label={t('sources')}>
      <div className="text-xs text-faint">{t('sources')}</div>
      {chunks.map(({ file, page, heading, text }, index) => (
        <Fold key={index} title={[file, page && t('page', { page }), heading].filter(Boolean).join(' · ')}>
          <blockquote className="mb-1 ml-1.5 border-l pl-2.5 text-sm wrap-anywhere whitespace-pre-wrap text-muted">
            {text}
          </blockquote>
        </Fold>
      ))}
    </div>
  );
}
