import { History, MessageSquare, SquarePen, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { ConversationSummary } from '../runtime/app/wire.ts';
import { IconButton } from '../ui/controls/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { formatRelativeTime } from '../ui/format.ts';
import { Dialog } from '../ui/overlays/dialog.tsx';
import { confirm } from '../ui/overlays/prompts.tsx';
import { attempt } from '../workspace/notices.ts';
import { t } from './messages.ts';
import type { Session } from './session.ts';

export function ConversationButtons({ session }: { session: Session }): ReactNode {
  const [all, setAll] = useState<ConversationSummary[]>();
  const opened = useStore(session.opened);
  const list = async (): Promise<void> => setAll(await session.backend.conversations());

  async function remove({ id, title }: ConversationSummary): Promise<void> {
    const question = { title: t('deleteTitle', { title }), message: t('deleteHint'), confirmLabel: t('delete') };
    if (!(await confirm({ ...question, danger: true }))) return;
    await session.backend.forget(id);
    if (id === opened) await session.open(null);
    await list();
  }

  function open(id: string | null): void {
    setAll(undefined);
    if (id === null || id !== opened) void session.open(id);
  }

  return (
    <>
      <IconButton icon={History} label={t('conversations')} onClick={() => attempt(list)} />
      <IconButton icon={SquarePen} label={t('newConversation')} onClick={() => open(null)} />
      {all && (
        <Dialog title={t('conversations')} size="sm" onClose={() => setAll(undefined)}>
          {all.length === 0 && <EmptyState icon={MessageSquare} title={t('noConversations')} />}
          <ul className="-mx-2 empty:hidden">
            {all.map((conversation) => {
              const { id, updatedAt } = conversation;
              const title = conversation.title || t('conversation');
              return (
                <li key={id} className="flex items-center gap-1">
                  <button
                    type="button"
                    aria-current={id === opened}
                    className="option min-w-0 hover:bg-hover aria-[current=true]:bg-subtle"
                    onClick={() => open(id)}
                  >
                    <span className="min-w-0">
                      <span className="block truncate">{title}</span>{' '}
                      <span className="block text-xs text-faint">{formatRelativeTime(updatedAt)}</span>
                    </span>
                  </button>
                  <IconButton
                    icon={Trash2}
                    label={t('deleteNamed', { title })}
                    onClick={() => attempt(() => remove(conversation))}
                  />
                </li>
              );
            })}
          </ul>
        </Dialog>
      )}
    </>
  );
}
