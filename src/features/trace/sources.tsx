import { Search } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { Source } from '../../runtime/runs/sources.ts';
import { Fold } from './fold.tsx';
import { t } from './messages.ts';

export function Sources({ chunks }: { chunks: readonly Source[] }): ReactNode {
  if (chunks.length === 0) return null;
  const searchedOnce = chunks.every(({ query }) => query === chunks[0]?.query);
  return (
    <div role="group" aria-label={t('sources')}>
      <div className="text-xs text-faint">{t('sources')}</div>
      {chunks.map(({ query, number, file, page, heading, text }, index) => {
        const place = [file, page && t('page', { page }), heading].filter(Boolean).join(' · ');
        return (
          <Fragment key={index}>
            {!searchedOnce && query !== chunks[index - 1]?.query && (
              <div className="mt-1 flex items-center gap-1 text-xs text-faint">
                <Search className="size-3" />
                <span className="truncate">{query}</span>
              </div>
            )}
            <Fold title={number ? `[${number}] ${place}` : place}>
              <blockquote className="mb-1 ml-1.5 border-l pl-2.5 text-sm wrap-anywhere whitespace-pre-wrap text-muted">
                {text}
              </blockquote>
            </Fold>
          </Fragment>
        );
      })}
    </div>
  );
}
