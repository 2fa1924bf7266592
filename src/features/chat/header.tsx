import { ChevronDown, Download, Ellipsis, FlaskConical, Pencil, SquarePen, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { conversations, deleteConversation, listTurns, type ConversationRecord } from '../../storage/conversations.ts';
import { waitingRuns } from '../../storage/waiting.ts';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { formatRelativeTime } from '../../ui/format.ts';
import { Menu, Popover, type MenuItem } from '../../ui/overlays/menu.tsx';
import { Picker } from '../../ui/overlays/picker.tsx';
import { askText, confirm } from '../../ui/overlays/prompts.tsx';
import { chatStoreOf, startConversation } from '../../workspace/chat/chat-state.ts';
import { isBusy, type Transcript } from '../../workspace/chat/transcript.ts';
import { attempt } from '../../workspace/notices.ts';
import { runsStore } from '../../workspace/runs/store.ts';
import { cancelWaiting } from '../../workspace/waiting/answer.ts';
import { saveAsTest } from '../tests/index.ts';
import { exportJson, exportMarkdown } from './export.ts';
import { t } from './messages.ts';

async function rename({ id, title: initial }: ConversationRecord): Promise<void> {
  const title = await askText({ title: t('renameTitle'), label: t('name'), initial, confirmLabel: t('rename') });
  if (title) await conversations.update(id, (current) => current && { ...current, title });
}

async function remove({ id, ownerId, title }: ConversationRecord, transcript: Transcript): Promise<void> {
  if (
    !(await confirm({
      title: t('deleteTitle', { title }),
      message: t('deleteHint'),
      confirmLabel: t('delete'),
      danger: true,
    }))
  )
    return;
  const waiting = await waitingRuns.get(transcript.turns.at(-1)?.runId ?? '');
  if (waiting) await cancelWaiting(waiting);
  const { turns } = transcript;
  await deleteConversation(ownerId, id);
  transcript.change(
    [],
    turns.map((turn) => turn.id),
  );
  for (const run of runsStore.getState().active) if (turns.some(({ runId }) => runId === run.id)) run.abort.abort();
  startConversation(ownerId);
}

/** A conversation comes back with the fields that it was held with, such as its customer. */
async function switchTo(flowId: string, conversationId: string): Promise<void> {
  const inputs = (await listTurns(flowId, conversationId)).at(-1)?.inputs ?? {};
  chatStoreOf(flowId).setState({ conversationId, inputs });
}

export function Header({ all, transcript }: { all: ConversationRecord[]; transcript: Transcript }): ReactNode {
  const current = all.find(({ id }) => id === transcript.id);
  const busy = useStore(transcript.store, isBusy);
  const actions: MenuItem[] | undefined = current && [
    { label: t('rename'), icon: Pencil, onSelect: () => attempt(() => rename(current)) },
    {
      label: t('saveAsTest'),
      icon: FlaskConical,
      disabled: busy,
      onSelect: () => attempt(() => saveAsTest({ runIds: transcript.turns.map(({ runId }) => runId) })),
    },
    {
      label: t('exportMarkdown'),
      icon: Download,
      onSelect: () => attempt(() => exportMarkdown(current, transcript.turns)),
    },
    { label: t('exportJson'), icon: Download, onSelect: () => attempt(() => exportJson(current, transcript.turns)) },
    'separator',
    { label: t('delete'), icon: Trash2, danger: true, onSelect: () => attempt(() => remove(current, transcript)) },
  ];
  const title = current?.title ?? t('newConversation');
  const trigger = (
    <Button variant="ghost" size="sm" className="min-w-0 shrink" aria-label={t('switch', { title })}>
      <span className="truncate">{title}</span>
      <ChevronDown className="size-3" />
    </Button>
  );
  return (
    <div className="flex h-9 shrink-0 items-center gap-0.5 border-b px-1.5">
      <Popover trigger={trigger} label={t('conversations')} className="w-80">
        {(close) => (
          <Picker
            placeholder={t('search')}
            items={all.map(({ id, title: label, updatedAt }) => ({
              id,
              label,
              description: formatRelativeTime(updatedAt),
            }))}
            onPick={({ id }) => {
              close();
              if (id !== transcript.id) attempt(() => switchTo(transcript.flowId, id));
            }}
          />
        )}
      </Popover>
      <span className="flex-1" />
      {actions && (
        <>
          <IconButton
            size="sm"
            icon={SquarePen}
            label={t('newConversation')}
            onClick={() => startConversation(transcript.flowId)}
          />
          <Menu align="end" trigger={<IconButton size="sm" icon={Ellipsis} label={t('menu')} />} items={actions} />
        </>
      )}
    </div>
  );
}
