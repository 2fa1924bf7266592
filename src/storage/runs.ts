import { chooseOldest, historyBudget, planDeletion } from '../runtime/runs/history.ts';
import type { RunSummary } from '../runtime/runs/run-data.ts';
import { errors, lossStore } from './errors.ts';
import { findRecord } from './flows.ts';
import { putNext, Table } from './table.ts';
import { type Stored, write, type Transaction } from './transaction.ts';
import { waitingRunIds, waitingRuns } from './waiting.ts';

export const runs = new Table<RunSummary>('runs');
/** The rest of a run, as JSON text, under the same id. */
export const traces = new Table<{ id: string; ownerId: string; text: string }>('traces');

/** How much can be written before the total must be counted again. Counting after every run would grow with history. */
let headroom = 0;

export async function putRun(summary: RunSummary, text: string): Promise<void> {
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

export function bytesOf(records: readonly RunSummary[]): number {
  return records.reduce((sum, { bytes }) => sum + bytes, 0);
}

async function remove(transaction: Transaction, all: Stored<RunSummary>[], ids: readonly string[]): Promise<void> {
  const store = transaction(runs);
  const { emptied, removed } = planDeletion(all, ids);
  await Promise.all([
    ...emptied.map((run) => putNext(store, run, run)),
    ...removed.map(({ id }) => store.delete(id)),
    ...ids.map(transaction(traces).delete),
  ]);
}

export function deleteRuns(ids: readonly string[]): Promise<void> {
  return write([runs.name, traces.name], async (transaction) =>
    remove(transaction, await transaction(runs).list(), ids),
  );
}

/** The runs are chosen in the transaction that deletes them, so one that is starred or waits meanwhile stays. */
export function deleteOldest(bytes: number, keptIds: readonly string[]): Promise<RunSummary[]> {
  return write([runs.name, traces.name, waitingRuns.name], async (transaction) => {
    const all = await transaction(runs).list();
    const deleted = chooseOldest(all, bytes, [...keptIds, ...(await waitingRunIds(transaction))]);
    const ids = deleted.map(({ id }) => id);
    if (ids.length > 0) await remove(transaction, all, ids);
    return deleted;
  });
}

/** Such as `3 × Order support, 1 × Digest`. */
export async function describeRuns(records: readonly RunSummary[]): Promise<string> {
  const counts = new Map<string, number>();
  for (const { ownerId } of records) counts.set(ownerId, (counts.get(ownerId) ?? 0) + 1);
  const parts = [...counts].map(async ([id, count]) => `${count} × ${(await findRecord(id))?.name ?? id}`);
  return (await Promise.all(parts)).join(', ');
}

/** Newest first. */
export async function listRuns(flowId: string): Promise<RunSummary[]> {
  return (await runs.list(flowId)).filter(({ bytes }) => bytes > 0).sort((a, b) => b.startedAt - a.startedAt);
}
