import { errors, lossStore } from './errors.ts';
import { findRecord } from './flows.ts';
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
  await write(
    [runs.name, traces.name],
    async (transaction) => {
      const current = await transaction(runs).get(id);
      await putNext(transaction(runs), { ...summary, starred: current?.starred }, current);
      await putNext(transaction(traces), { id, ownerId, text });
    },
    { makeRoom: true },
  );
  headroom -= bytes;
  if (headroom >= 0) return;
  const total = bytesOf(await runs.list());
  const deleted = total > historyBudget ? await deleteOldest(total - historyBudget * 0.9, [id]) : [];
  if (deleted.length > 0)
    lossStore.setState(errors.overBudget({ limit: historyBudget / 1e6, runs: await describeRuns(deleted) }), true);
  // Other tabs write too, so never all that is left.
  headroom = Math.min(historyBudget - total + bytesOf(deleted), historyBudget / 10);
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

/**
 * Deletes the oldest runs of whichever flow has the most, so that a busy flow does not push out the others' history.
 * The runs are chosen in the transaction that deletes them, so a starred one always stays.
 */
export function deleteOldest(bytes: number, keptIds: readonly string[]): Promise<RunRecord[]> {
  return write([runs.name, traces.name], async (transaction) => {
    const all = await transaction(runs).list();
    const spare = all.filter((run) => run.bytes > 0 && !run.starred && !keptIds.includes(run.id));
    const totals = new Map<string, number>();
    const add = ({ ownerId, bytes }: RunRecord): number =>
      totals.set(ownerId, (totals.get(ownerId) ?? 0) + bytes).get(ownerId)!;
    for (const run of all) if (keptIds.includes(run.id)) add(run);
    // A run's weight is what its flow holds from that run on.
    const weighed = spare.sort((a, b) => b.startedAt - a.startedAt).map((run) => ({ run, weight: add(run) }));
    const deleted: RunRecord[] = [];
    let freed = 0;
    for (const { run } of weighed.sort((a, b) => b.weight - a.weight)) {
      if (freed >= bytes) break;
      deleted.push(run);
      freed += run.bytes;
    }
    const ids = deleted.map(({ id }) => id);
    if (ids.length > 0) await remove(transaction, all, ids);
    return deleted;
  });
}

/** Such as `3 × Order support, 1 × Digest`. */
export async function describeRuns(records: readonly RunRecord[]): Promise<string> {
  const counts = new Map<string, number>();
  for (const { ownerId } of records) counts.set(ownerId, (counts.get(ownerId) ?? 0) + 1);
  const parts = [...counts].map(async ([id, count]) => `${count} × ${(await findRecord(id))?.name ?? id}`);
  return (await Promise.all(parts)).join(', ');
}

/** Newest first. */
export async function listRuns(flowId: string): Promise<RunRecord[]> {
  return (await runs.list(flowId)).filter(({ bytes }) => bytes > 0).sort((a, b) => b.startedAt - a.startedAt);
}
