import { rowBinder, type BoundRow } from '../../adapters/table/bind-rows.ts';
import { fieldsOf } from '../../adapters/table/mapping.ts';
import type { Row, Table } from '../../adapters/table/table.ts';
import type { RunEvent } from '../../core/engine/events.ts';
import { FlowError } from '../../core/failure.ts';
import { Plan } from '../../core/flow/plan.ts';
import { newId } from '../../core/new-id.ts';
import { kinds } from '../../nodes/kinds.ts';
import { addBatch, batches, type BatchRecord, type RowResult } from '../../storage/batches.ts';
import { compile } from '../runs/execute.ts';
import { prepareRows, type RunRow } from '../runs/rows.ts';
import { loadBatch, type Batch } from './batch.ts';
import { errors } from './errors.ts';
import { useRunningBatches } from './running.ts';

type Choice = (result: RowResult | undefined) => boolean;

export const unfinished: Choice = (result) => !result?.output && !result?.error;
export const failed: Choice = (result) => result?.error !== undefined;

/** Stores a new batch of the open flow and runs it. `onStored` hears when the setup is no longer needed. */
export async function startBatch(
  table: Table,
  settings: Omit<BatchRecord, 'id' | 'ownerId' | 'file'>,
  onStored: () => void,
): Promise<void> {
  const program = await compile();
  program.assertRunnable();
  const record = { ...settings, id: newId(), ownerId: program.main.flow.id, file: program.file };
  await addBatch(record, table);
  onStored();
  await runBatch(record, unfinished);
}

/** Runs the chosen rows on the open flow as it is now, so that a retry has the benefit of a fix. */
export async function continueBatch(record: BatchRecord, chosen: Choice): Promise<void> {
  await runBatch({ ...record, file: (await compile()).file }, chosen);
}

export async function resumeBatch(id: string): Promise<void> {
  const record = await batches.get(id);
  if (record) await runBatch(record, unfinished);
}

/** The tab that a reload replaces may hold the lock a moment longer. */
const lockPatienceMs = 1500;

/** Only one tab at a time may work on a batch. Plain HTTP has no locks. */
export async function alone(batchId: string, work: () => Promise<void>): Promise<void> {
  const signal = AbortSignal.timeout(lockPatienceMs);
  try {
    await (navigator.locks?.request(`tabloom-batch-${batchId}`, { signal }, work) ?? work());
  } catch (error) {
    throw error === signal.reason ? new FlowError(errors.elsewhere()) : error;
  }
}

async function runBatch(record: BatchRecord, chosen: Choice): Promise<void> {
  const { id } = record;
  if (useRunningBatches.getState().includes(id)) return;
  useRunningBatches.setState((ids) => [...ids, id], true);
  try {
    const batch = await loadBatch(id);
    const abort = new AbortController();
    batch.stop = () => abort.abort();
    await alone(id, async () => {
      const bind = binderOf(record, batch.table);
      const run = await prepareRows(record.file, batch.stop);
      if (!run) return;
      await Promise.all([batch.catchUp(), batches.update(id, (current) => current && record)]);
      const rows = batch.results.flatMap((result, row) => (chosen(result) ? row : []));
      // Stored as waiting, so that a reload goes on with a retry too.
      for (const row of rows) if (batch.results[row]?.error) batch.set(row, { changes: batch.results[row].changes });
      await batch.save();
      await work(batch, rows, record.concurrency, abort, (row) => runRow(batch, row, bind, run, abort.signal));
    });
  } finally {
    useRunningBatches.setState((ids) => ids.filter((other) => other !== id), true);
  }
}

function binderOf({ file, columns, conventions }: BatchRecord, table: Table): (row: Row) => BoundRow {
  const plan = new Plan(file.flows[0], kinds);
  const names = fieldsOf(plan).map(({ name }) => name);
  const gone = columns.find(([field]) => !names.includes(field));
  if (gone) throw new FlowError(errors.fieldGone({ field: gone[0] }));
  const byName = new Map(columns);
  return rowBinder(
    table,
    plan,
    names.map((name) => byName.get(name)),
    conventions,
  );
}

const sliceMs = 12;

/** Stops at the first result that cannot be stored, since a reload would otherwise do those rows again. */
async function work(
  batch: Batch,
  rows: number[],
  concurrency: number,
  abort: AbortController,
  run: (row: number) => Promise<void>,
): Promise<void> {
  const waiting = rows.values();
  async function worker(): Promise<void> {
    let savedAt = performance.now();
    for (const row of waiting) {
      if (abort.signal.aborted) break;
      await run(row);
      if (performance.now() - savedAt < sliceMs) continue;
      // Waiting for the write also lets the page draw between rows that never wait for anything.
      await batch.save();
      savedAt = performance.now();
    }
    await batch.save();
  }
  const workers = Array.from({ length: concurrency }, worker);
  try {
    await Promise.all(workers);
  } finally {
    abort.abort();
    await Promise.allSettled(workers);
  }
}

async function runRow(
  batch: Batch,
  row: number,
  bind: (row: Row) => BoundRow,
  run: RunRow,
  signal: AbortSignal,
): Promise<void> {
  let { changes } = batch.results[row] ?? {};
  const start = bind(batch.table.rows[row]!);
  if (start.error) return batch.set(row, { error: start.error, changes });
  let demo: true | undefined;
  const options = {
    ...start,
    signal,
    earlier: changes,
    onChanges(latest: RowResult['changes']): Promise<void> {
      changes = latest;
      batch.set(row, { ...batch.results[row], changes });
      return batch.save();
    },
    onEvent(event: RunEvent): void {
      if (event.type === 'response' && event.effect === 'model' && event.response.demo) demo = true;
    },
  };
  batch.underWay.add(row);
  batch.changed();
  const { status, output, error } = await run(options).finally(() => batch.underWay.delete(row));
  batch.set(row, status === 'succeeded' ? { output, demo } : { error: error ?? undefined, changes });
}
