import type { ReactNode } from 'react';
import type { KnowledgeChunk } from '../../core/engine/host.ts';
import { Fold } from './fold.tsx';
import { t } from './messages.ts';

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
