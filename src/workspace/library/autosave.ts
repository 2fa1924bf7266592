import { toFailure } from '../../core/failure.ts';
import { restoreFlow } from '../../core/flow/restore.ts';
import type { Flow } from '../../core/flow/types.ts';
import { limits } from '../../core/limits.ts';
import { newId } from '../../core/new-id.ts';
import { beforeYielding, openDatabase, outageStore } from '../../storage/database.ts';
import { drafts, draftTables, flows, loadDraft, restoreRecord } from '../../storage/flows.ts';
import { write, type Transaction } from '../../storage/transaction.ts';
import { documentStore, openDocument } from '../document.ts';
import { notify } from '../notices.ts';
import { hasDraft } from './incoming.ts';
import { t } from './messages.ts';
import { putDraft } from './records.ts';
import { saveStateStore, wouldLoseWork } from './save-state.ts';

const delayMs = 200;
const retryMs = 5000;

export const tabId = newId();
/** Edited flows that are not stored yet, the open one and any that were left while saving failed. */
export const unsavedFlows = new Map<string, Flow>();
/**
 * By flow id, the stamp of the stored draft that this tab's copy is based on. Another stamp in storage means that
 * another tab has written.
 */
export const baseStamps = new Map<string, string>();

/** Nodes, lists of tests and evaluations that are known to open. */
const valid = new WeakSet<object>();
let shown: Flow | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let saving = Promise.resolve();

/** Puts a flow in the editor without counting that as an edit. */
export function showFlow(flow: Flow, stamp?: string): void {
  if (stamp !== undefined) baseStamps.set(flow.id, stamp);
  if (stamp !== undefined) noteValid(flow.nodes, flow);
  openDocument((shown = flow));
}

export function saveSoon(flow: Flow): void {
  unsavedFlows.set(flow.id, flow);
  if (!saveStateStore.getState().unsaved) saveStateStore.setState({ unsaved: true });
  timer ??= setTimeout(() => void saveNow(), delayMs);
}

/** Never rejects: a failure shows in the save state, and is tried again. */
export function saveNow(): Promise<void> {
  clearTimeout(timer);
  timer = undefined;
  return (saving = saving.then(saveAll));
}

async function saveAll(): Promise<void> {
  let failure;
  for (const id of Array.from(unsavedFlows.keys())) {
    try {
      await save(unsavedFlows.get(id)!);
    } catch (error) {
      failure = toFailure(error);
      timer ??= setTimeout(() => void saveNow(), retryMs);
    }
  }
  const inMemory = (await openDatabase().catch(() => 'lost')) === undefined;
  saveStateStore.setState({ unsaved: unsavedFlows.size > 0 || inMemory, failure });
}

/** A draft that could not be opened again must not replace one that can. Only what was edited is checked. */
function assertOpenable(flow: Flow): void {
  const edited = flow.nodes.filter((node) => !valid.has(node));
  const nodes = flow.nodes.length > limits.nodes ? flow.nodes : edited.map((node) => ({ ...node, uses: [] }));
  const [tests, evaluation] = [flow.tests, flow.evaluation].map((part) => (part && valid.has(part) ? undefined : part));
  restoreFlow({ ...flow, nodes, edges: [], tests, evaluation });
  noteValid(edited, flow);
}

function noteValid(nodes: Flow['nodes'], { tests = [], evaluation = {} }: Flow): void {
  for (const part of [...nodes, tests, evaluation]) valid.add(part);
}

async function save(flow: Flow): Promise<void> {
  assertOpenable(flow);
  const { id, name, stamp } = await storeEdit(flow, baseStamps.get(flow.id), tabId);
  baseStamps.set(id, stamp);
  const latest = unsavedFlows.get(flow.id)!;
  if (latest === flow || id !== flow.id) unsavedFlows.delete(flow.id);
  if (id === flow.id) return;

  const asCopy = (state: Flow): Flow => ({ ...state, id, name });
  if (latest !== flow) saveSoon(asCopy(latest));
  const { flow: open, past, future } = documentStore.getState();
  if (open?.id === flow.id)
    documentStore.setState({ flow: (shown = asCopy(latest)), past: past.map(asCopy), future: future.map(asCopy) });
}

/** Stores a tab's edit, or, if someone else has written the flow since `base`, stores it as a new flow beside that. */
export async function storeEdit(
  flow: Flow,
  base: string | undefined,
  writer: string,
): Promise<{ id: string; name: string; stamp: string }> {
  const stamp = `${writer} ${newId()}`;
  async function store(transaction: Transaction): ReturnType<typeof putDraft> {
    const stored = await transaction(flows).get(flow.id);
    const current = stored && restoreRecord(stored);
    // If the record was deleted meanwhile, nothing says any more that the flow was trusted.
    if (!current) return putDraft(transaction, flow, base === undefined ? { stamp } : { stamp, untrusted: true });
    if (current.stamp === base || current.stamp.startsWith(writer))
      return putDraft(transaction, flow, { stamp }, current);
    if (await hasDraft(transaction, flow)) return current;
    const copy = { ...flow, id: newId(), name: t('conflictName', { name: flow.name }) };
    return putDraft(transaction, copy, { stamp, folder: current.folder, untrusted: current.untrusted });
  }
  const saved = await write(draftTables, store, { makeRoom: true });
  if (saved.id !== flow.id)
    notify(t('conflict', { name: flow.name, copy: saved.name }), { tone: 'warning', durationMs: 60_000 });
  return saved;
}

/** Shows what another tab or an import has written, unless there are edits here: saving settles those. */
async function follow(id: string): Promise<void> {
  await saving;
  const before = documentStore.getState().flow;
  const stamp = (await flows.get(id))?.stamp;
  if (stamp === baseStamps.get(id)) return;
  const loaded = await loadDraft(id);
  const untouched = before?.id === id && before === documentStore.getState().flow && !unsavedFlows.has(id);
  if (loaded && untouched) showFlow(loaded.flow, loaded.record.stamp);
}

export function startAutosave(): void {
  documentStore.subscribe(({ flow }, earlier) => {
    if (!flow || flow === earlier.flow) return;
    if (flow !== shown) saveSoon(flow);
    shown = undefined;
  });

  let following = Promise.resolve();
  drafts.watch(({ ids }) => {
    const id = documentStore.getState().flow?.id;
    // A draft that cannot be read leaves this tab's copy as it is.
    if (id && ids.includes(id)) following = following.then(() => follow(id)).catch(() => undefined);
  });

  // What was stored may be gone, so the open flow must be written again.
  outageStore.subscribe((outage) => {
    const { flow } = documentStore.getState();
    if (outage === 'closed' && flow) saveSoon(flow);
  });
  beforeYielding(saveNow);
  document.addEventListener('visibilitychange', () => void saveNow());
  addEventListener('beforeunload', (event) => {
    if (wouldLoseWork()) event.preventDefault();
    void saveNow();
  });
}
