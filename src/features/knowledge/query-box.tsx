import { Search, SearchX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { KnowledgeChunk } from '../../core/engine/host.ts';
import { sourceOf } from '../../nodes/knowledge/node.ts';
import { Button } from '../../ui/controls/button.tsx';
import { TextInput } from '../../ui/controls/text-input.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { Notice } from '../../ui/notice.tsx';
import { searchBase } from '../../workspace/knowledge/search-base.ts';
import { Form, useRequest } from '../settings/index.ts';
import { t } from './messages.ts';

const shownPassages = 8;

export function QueryBox({ baseId }: { baseId: string }): ReactNode {
  const [query, setQuery] = useState('');
  const { value: chunks, error, busy, start } = useRequest<KnowledgeChunk[]>();
  const submit = (): void =>
    start((signal) => searchBase({ knowledgeBaseId: baseId, query, topK: shownPassages }, signal));
  return (
    <div className="flex min-h-0 flex-col gap-3 rounded-lg bg-subtle p-3">
      <Form className="flex gap-2" onSubmit={submit}>
        <TextInput aria-label={t('tryQuery')} placeholder={t('tryQuery')} value={query} onChange={setQuery} />
        <Button type="submit" icon={Search} disabled={!query.trim()}>
          {t('search')}
        </Button>
      </Form>
      {error && <Notice tone="danger">{error}</Notice>}
      {!chunks && !error && (
        <EmptyState icon={Search} title={t(busy ? 'searching' : 'tryQuery')} className="flex-1">
          {t('queryHint')}
        </EmptyState>
      )}
      <div role="status" className="flex flex-1 justify-center empty:hidden">
        {chunks?.length === 0 && <EmptyState icon={SearchX} title={t('noMatch')} />}
      </div>
      {Boolean(chunks?.length) && (
        <ol aria-label={t('results')} tabIndex={0} className="flex flex-col gap-2 overflow-auto">
          {chunks?.map((chunk, index) => (
            <li key={index} className="rounded-lg border bg-surface px-3 py-2">
              <div className="mb-1 flex justify-between gap-3 text-sm">
                <span className="font-medium wrap-anywhere">{sourceOf(chunk)}</span>
                <span className="shrink-0 text-faint">{t('score', chunk)}</span>
              </div>
              <p className="wrap-anywhere whitespace-pre-line text-muted">{chunk.text}</p>
            </li>
          ))}
        </ol>
      )}
    </div>
  );
}
