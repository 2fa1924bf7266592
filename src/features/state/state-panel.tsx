import { Database, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { cached } from '../../core/cached.ts';
import { excerpt } from '../../core/json.ts';
import { turns } from '../../storage/conversations.ts';
import { stateRecords } from '../../storage/state.ts';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { TextInput } from '../../ui/controls/text-input.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { JsonView } from '../../ui/json-view.tsx';
import { confirm } from '../../ui/overlays/prompts.tsx';
import { Section } from '../../ui/section.tsx';
import { chatStoreOf } from '../../workspace/chat/chat-state.ts';
import { attempt } from '../../workspace/notices.ts';
import { useFlow, useQuery } from '../editor/index.ts';
import { conversationValues, deleteValues, storedValues, titleOf, type KeptValue } from './kept-values.ts';
import { t } from './messages.ts';

const pageSize = 100;

export function StatePanel(): ReactNode {
  const flowId = useFlow(({ id }) => id);
  const chosen = useStore(chatStoreOf(flowId), ({ conversationId }) => conversationId);
  const inConversation = useQuery(turns, () => conversationValues(flowId, chosen), chosen);
  const stored = useQuery(stateRecords, () => storedValues(flowId));
  const [query, setQuery] = useState('');
  const [shown, setShown] = useState(pageSize);
  if (!inConversation || !stored) return null;
  const all = [...inConversation, ...stored];
  if (all.length === 0) {
    return (
      <EmptyState icon={Database} title={t('none')}>
        {t('noneHint')}
      </EmptyState>
    );
  }

  const found = all.filter(({ user = '', key }) => `${user} ${key}`.toLowerCase().includes(query.toLowerCase()));
  const groups = new Map<string, KeptValue[]>();
  for (const value of found.slice(0, shown)) cached(groups, titleOf(value), () => []).push(value);
  const remove = (values: KeptValue[]): void =>
    attempt(async () => {
      const question = { title: t('confirm', { count: values.length }), message: t('confirmHint') };
      if (await confirm({ ...question, confirmLabel: t('delete'), danger: true })) await deleteValues(flowId, values);
    });

  return (
    <div className="flex min-h-0 grow flex-col">
      <div className="flex h-10 shrink-0 items-center gap-1.5 border-b px-3">
        <TextInput aria-label={t('search')} placeholder={t('search')} value={query} onChange={setQuery} />
        <Button size="sm" variant="ghost" icon={Trash2} onClick={() => remove(all)}>
          {t('clearAll')}
        </Button>
      </div>
      <div className="min-h-0 grow overflow-y-auto">
        {found.length === 0 && <EmptyState title={t('noMatch')} />}
        {[...groups].map(([title, values]) => (
          <Section
            key={title}
            title={shortened(title)}
            action={
              <Button
                size="sm"
                variant="ghost"
                aria-label={t('clearOne', { title: shortened(title) })}
                onClick={() => remove(all.filter((value) => titleOf(value) === title))}
              >
                {t('clear')}
              </Button>
            }
          >
            <ul aria-label={shortened(title)} className="flex flex-col gap-2">
              {values.map((value) => (
                <ValueRow key={value.key} kept={value} onRemove={() => remove([value])} />
              ))}
            </ul>
          </Section>
        ))}
        {found.length > shown && (
          <Button size="sm" variant="ghost" className="m-2" onClick={() => setShown(shown + pageSize)}>
            {t('more', { count: found.length - shown })}
          </Button>
        )}
      </div>
      <p className="shrink-0 border-t p-3 text-sm text-muted">{t('where')}</p>
    </div>
  );
}

function shortened(title: string): string {
  return title.length > 44 ? `${title.slice(0, 32)}…${title.slice(-10)}` : title;
}

function ValueRow({ kept: { key, value }, onRemove }: { kept: KeptValue; onRemove: () => void }): ReactNode {
  return (
    <li className="flex flex-col gap-0.5">
      <div className="flex items-center gap-1">
        <span title={key} className="min-w-0 grow truncate font-mono text-sm">
          {key}
        </span>
        <IconButton size="sm" icon={Trash2} label={t('remove', { key: excerpt(key) })} onClick={onRemove} />
      </div>
      <JsonView value={value} depth={1} />
    </li>
  );
}
