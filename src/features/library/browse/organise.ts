import { newId } from '../../../core/new-id.ts';
import {
  deleteTrashed,
  findRecord,
  flows,
  isPublished,
  listRecords,
  loadDraft,
  type FlowRecord,
} from '../../../storage/flows.ts';
import { putNext } from '../../../storage/table.ts';
import { write } from '../../../storage/transaction.ts';
import { confirm } from '../../../ui/overlays/prompts.tsx';
import { toast } from '../../../ui/overlays/toast.tsx';
import { forgetChatState } from '../../../workspace/chat/chat-state.ts';
import { currentFlow } from '../../../workspace/document.ts';
import { saveNow, unsavedFlows } from '../../../workspace/library/autosave.ts';
import { openFlow, openLatest } from '../../../workspace/library/navigation.ts';
import { changeRecord, flowTables, flowNamer, putDraft } from '../../../workspace/library/records.ts';
import { attempt } from '../../../workspace/notices.ts';
import { forgetDrafts } from '../../../workspace/waiting/drafts.ts';
import { confirmDespite } from '../publishing/caller-list.tsx';
import { callersOf } from '../publishing/callers.ts';
import { t as publishing } from '../publishing/messages.ts';
import { t } from './messages.ts';

/** The copy is an unpublished draft, trusted no more than the original. */
export async function duplicateFlow(id: string): Promise<void> {
  await saveNow();
  const { flow, record } = (await loadDraft(id))!;
  const name = flowNamer(await listRecords())(t('copyName', { name: flow.name }));
  const copy = { ...(unsavedFlows.get(id) ?? flow), id: newId(), name };
  const { folder, untrusted } = record;
  await write(flowTables, (transaction) => putDraft(transaction, copy, { folder, untrusted }));
  await openFlow(copy.id);
}

/** A folder is only the name that its flows share. */
export async function moveToFolder(ids: string[], folder: string | undefined): Promise<void> {
  await write(['flows'], async (transaction) => {
    const store = transaction(flows);
    for (const record of await Promise.all(ids.map(store.get)))
      if (record) await putNext(store, { ...record, folder }, record);
  });
}

export async function trashFlow(id: string): Promise<void> {
  await saveNow();
  const record = await findRecord(id);
  if (!record) return;
  const { name } = record;
  const callers = isPublished(record) ? callersOf(id, await listRecords()) : [];
  const question = { title: publishing('trashTitle', { name }), effect: publishing('willFail') };
  if (!(await confirmDespite(callers, { ...question, confirmLabel: t('toTrash') }))) return;
  await changeRecord(id, { trashedAt: Date.now() });
  const wasOpen = currentFlow().id === id;
  if (wasOpen) await openLatest();
  const undo = async (): Promise<void> => {
    await restoreFromTrash(id);
    if (wasOpen) await openFlow(id);
  };
  toast(t('trashed', { name }), { action: { label: t('undo'), onSelect: () => attempt(undo) } });
}

export function restoreFromTrash(id: string): Promise<void> {
  return changeRecord(id, { trashedAt: undefined });
}

export async function deleteForever(records: FlowRecord[]): Promise<void> {
  const [count, first] = [records.length, records[0]];
  const title = first && count === 1 ? t('deleteOne', { name: first.name }) : t('deleteTitle', { count });
  if (!(await confirm({ title, message: t('deleteWarning'), confirmLabel: t('deleteForever'), danger: true }))) return;
  await saveNow();
  for (const id of await deleteTrashed(records.map(({ id }) => id))) forgetChatState(id);
  await forgetDrafts();
}
