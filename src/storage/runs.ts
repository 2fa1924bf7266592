import { putNext, Table, type Stored } from './table.ts';
import { write, type Transaction } from './transaction.ts';

/** What the history lists of a run. `ownerId` is the flow's id. */
export interface RunRecord {
  id: string;
  ownerId: string;
  /** Stays `running` if the tab is closed first. */
  status: 'running' | 'succeeded' | 'failed' | 'cancelled';
  way: string;
  /** Shared by a run and all that build on it. */
  family: string;
  /** It holds a call that changes something. */
  changed: boolean;
  /** The start of its message or inputs, and of its answer or error. */
  asked: string;
  answered: string;
  startedAt: number;
  durationMs?: number;
  tokens?: number;
  /** 0 once the run is deleted. */
  bytes: number;
  starred?: boolean;
}

export const runs = new Table<RunRecord>('runs');
/** The rest of a run, as JSON text, under the same id. */
export const traces = new Table<{ id: string; ownerId: string; text: string }>('traces');

export const historyBudget = 100_000_000;
/** A larger run is not kept, or one runaway would push all others out. */
export const mostRunBytes = historyBudget / 2;

/** How much can be written before the total must be counted again. Counting after every run would grow with history. */
let headroom = 0;

export async function putRun(summary: RunRecord, text: string): Promise<void> {
  const { id, ownerId, bytes } = summary;
  await write([runs.name, traces.name], async (transaction) => {
    const current = await transaction(runs).get(id);
    await putNext(transaction(runs), { ...summary, starred: current?.starred }, current);
    await putNext(transaction(traces), { id, ownerId, text });
  });
  headroom -= bytes;
  if (headroom >= 0) return;
  const total = bytesOf(await runs.list());
  const freed = total > historyBudget ? await deleteOldest(total - historyBudget * 0.9, id) : 0;
  // Other tabs write too, so never all that is left.
  headroom = Math.min(historyBudget - total + freed, historyBudget / 10);
}

export function bytesOf(records: readonly RunRecord[]): number {
  return records.reduce((sum, { bytes }) => sum + bytes, 0);
}

export function mayHaveChanged({ changed, status }: Omit<RunRecord, 'bytes'>): boolean {
  return changed || status === 'running';
}

/**
 * A run that may have changed something leaves an empty record for as long as a relative is kept,
 * so that resuming the relative asks before it does the same again.
 */
async function remove(transaction: Transaction, all: Stored<RunRecord>[], ids: readonly string[]): Promise<void> {
  const store = transaction(runs);
  const gone = new Set([...ids, ...all.filter(({ bytes }) => bytes === 0).map(({ id }) => id)]);
  const keptFamilies = new Set(all.filter(({ id }) => !gone.has(id)).map(({ family }) => family));
  const clear = (run: Stored<RunRecord>): Promise<unknown> =>
    mayHaveChanged(run) && keptFamilies.has(run.family)
      ? putNext(store, { ...run, asked: '', answered: '', bytes: 0, starred: false }, run)
      : store.delete(run.id);
  await Promise.all([...all.filter(({ id }) => gone.has(id)).map(clear), ...ids.map(transaction(traces).delete)]);
}

export function deleteRuns(ids: readonly string[]): Promise<void> {
  return write([runs.name, traces.name], async (transaction) =>
    remove(transaction, await transaction(runs).list(), ids),
  );
}

/** Gives the bytes freed. The runs are chosen in the transaction that deletes them, so a starred one always stays. */
export function deleteOldest(bytes: number, keptId?: string): Promise<number> {
  return write([runs.name, traces.name], async (transaction) => {
    const all = await transaction(runs).list();
    const spare = all.filter(({ id, starred }) => !starred && id !== keptId).sort((a, b) => a.startedAt - b.startedAt);
    const ids: string[] = [];
    let freed = 0;
    for (const run of spare) {
      if (freed >= bytes) break;
      ids.push(run.id);
      freed += run.bytes;
    }
    if (ids.length > 0) await remove(transaction, all, ids);
    return freed;
  });
}

/** Newest first. */
export async function listRuns(flowId: string): Promise<RunRecord[]> {
  return (await runs.list(flowId)).filter(({ bytes }) => bytes > 0).sort((a, b) => b.startedAt - a.startedAt);
}
