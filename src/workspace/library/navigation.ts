import type { Flow } from '../../core/flow/types.ts';
import { newId } from '../../core/new-id.ts';
import { drafts, findRecord, listRecords, loadDraft } from '../../storage/flows.ts';
import { documentStore } from '../document.ts';
import { downloadDamaged } from '../download.ts';
import { withPositions } from '../layout/layout.ts';
import { attempt, notify } from '../notices.ts';
import { saveNow, saveSoon, showFlow, unsavedFlows } from './autosave.ts';
import { t } from './messages.ts';
import { flowNamer } from './records.ts';

type Entry = 'push' | 'replace';

/** The address names a flow in its fragment, which no host needs to understand. */
export function addressOf(id: string): string {
  return `#${new URLSearchParams({ flow: id }).toString()}`;
}

export function setAddress(id: string, entry: Entry): void {
  if (location.hash !== addressOf(id)) history[`${entry}State`](null, '', addressOf(id));
}

let opens = 0;

/** False if the flow is missing or damaged, which the user is told. */
export async function openFlow(id: string, entry: Entry = 'push'): Promise<boolean> {
  const turn = ++opens;
  if (documentStore.getState().flow?.id === id) return true;
  await saveNow();
  const unsaved = unsavedFlows.get(id);
  const loaded = unsaved ? { flow: unsaved, record: undefined } : await loadOrExplain(id);
  if (!loaded) return false;
  const flow = await withPositions(loaded.flow);
  if (turn !== opens) return true;
  setAddress(id, entry);
  showFlow(flow, loaded.record?.stamp);
  return true;
}

async function loadOrExplain(id: string): ReturnType<typeof loadDraft> {
  const record = await findRecord(id);
  if (!record) return void notify(t('missing'), { tone: 'warning' });
  try {
    return await loadDraft(id);
  } catch {
    const action = { label: t('download'), onSelect: () => attempt(() => downloadDamaged(drafts, id, record.name)) };
    return void notify(t('damaged', { name: record.name }), { tone: 'danger', action });
  }
}

/** Opens the flow edited last, or a new one if there is none. */
export async function openLatest(): Promise<void> {
  for (const { id, trashedAt } of await listRecords()) if (!trashedAt && (await openFlow(id, 'replace'))) return;
  await createFlow({}, { entry: 'replace' });
}

/** Adds a flow to the library. If it cannot be stored, it is kept in memory like any unsaved edit. */
export async function createFlow(
  partial: Partial<Flow> = {},
  { open = true, entry = 'push' }: { open?: boolean; entry?: Entry } = {},
): Promise<Flow> {
  // When storage is gone, which has its own notice, a new flow must still open.
  const name = flowNamer(await listRecords().catch(() => []))(t('untitled'));
  const flow = await withPositions({ id: newId(), name, nodes: [], edges: [], ...partial });
  saveSoon(flow);
  await (open ? openFlow(flow.id, entry) : saveNow());
  return flow;
}
