import { runRow as runGuarded, type RowOptions } from '../../adapters/recording/row.ts';
import { rowBinder, type BoundRow } from '../../adapters/table/bind-rows.ts';
import { fieldsOf } from '../../adapters/table/mapping.ts';
import type { Row, Table } from '../../adapters/table/table.ts';
import type { RunEvent } from '../../core/engine/events.ts';
import type { RunResult } from '../../core/engine/run.ts';
import { FlowError } from '../../core/failure.ts';
import type { Plan } from '../../core/flow/plan.ts';
import { Program } from '../../core/flow/program.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { newId } from '../../core/new-id.ts';
import { kinds } from '../../nodes/kinds.ts';
import { addBatch, batches, type BatchRecord, type RowResult } from '../../storage/batches.ts';
import { showDrawer } from '../editor/view.ts';
import { inBackground } from '../runs/background.ts';
import { compile, execute, guarded, pageGuard } from '../runs/execute.ts';
import { holding } from '../runs/locks.ts';
import { pageHost } from '../settings/page-host.ts';
import { confirmTrust } from '../trust/confirm-trust.ts';
import { loadBatch, type Batch } from './batch.ts';
import { errors } from './errors.ts';
import { useRunningBatches } from './running.ts';

type RunRow = (options: RowOptions) => Promise<RunResult>;
type Choice = (result: RowResult | undefined, row: number) => boolean;

/** A row with more keeps no trace, and need not hold them while it runs. */
const mostEvents = 100_000;

export const unfinished: Choice = (result) => !result?.output && !result?.error;
export const failed = (result: RowResult | undefined): boolean => result?.error !== undefined;

/** Stores a new batch of the open flow and runs it. `onStored` hears when the setup is no longer needed. */
export async function startBatch(
  table: Table,
  settings: Omit<BatchRecord, 'id' | 'ownerId' | 'file'>,
  onStored: () => void,
): Promise<void> {
  const program = await compile();
  program.assertRunnable();
  if (!(await confirmTrust(program))) return;
  const record = { ...settings, id: newId(), ownerId: program.main.flow.id, file: program.file };
  await addBatch(record, table);
  onStored();
  await runBatch(record, unfinished);
}

/** Runs the chosen rows on the open flow as it is now, so that a retry has the benefit of a fix. */
export async function continueBatch(record: BatchRecord, chosen: Choice): Promise<void> {
  await runBatch({ ...record, file: (await compile()).file }, chosen);
}

/** Runs a row that has succeeded as an ordinary run. The batch no longer knows what it changed, so each change asks. */
export async function debugRow(record: BatchRecord, { table }: Batch, row: number): Promise<void> {
  const program = await compile();
  const start = binderOf(program.main, record, table)(table.rows[row]!);
  if (start.error) throw new FlowError(start.error);
  const guard = guarded({ earlier: [], incomplete: true });
  await execute(program, { way: 'run', start, ...guard, onStart: () => showDrawer('trace') });
}

export async function resumeBatch(id: string): Promise<void> {
  const record = await batches.get(id);
  if (record) await runBatch(record, unfinished);
}

/** The tab that a reload replaces may hold the lock a moment longer. */
const lockPatienceMs = 1500;

/** Only one tab at a time may work on a batch. */
export async function alone(batchId: string, work: () => Promise<void>): Promise<void> {
  const signal = AbortSignal.timeout(lockPatienceMs);
  try {
    await holding(`tabloom-batch-${batchId}`, work, { signal });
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
    await inBackground(abort, () => alone(id, () => runChosen(record, batch, chosen, abort)));
  } finally {
    useRunningBatches.setState((ids) => ids.filter((other) => other !== id), true);
  }
}

async function runChosen(record: BatchRecord, batch: Batch, chosen: Choice, abort: AbortController): Promise<void> {
  const program = new Program(record.file, kinds);
  program.assertRunnable();
  const bind = binderOf(program.main, record, batch.table);
  if (!(await confirmTrust(program))) return;
  const host = await pageHost(record.file);
  // Cancelling a question stops the batch, or the next row would ask it again at once.
  const guard = pageGuard(batch.stop);
  const run: RunRow = (options) => runGuarded(program, host, guard, options);
  await Promise.all([batch.catchUp(), batches.update(record.id, (current) => current && record)]);
  const rows = batch.results.flatMap((result, row) => (chosen(result, row) ? row : []));
  // Stored as waiting, so that a reload goes on with a retry too.
  for (const row of rows) if (batch.results[row]?.error) batch.set(row, { changes: batch.results[row].changes });
  await batch.save();
  await work(batch, rows, record.concurrency, abort, (row) => runRow(batch, row, record.file, bind, run, abort.signal));
}

function binderOf(plan: Plan, { columns, conventions }: BatchRecord, table: Table): (row: Row) => BoundRow {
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
  let lateSave: ReturnType<typeof setTimeout> | undefined;
  /** The row after a quick one may take long. A worker's last save reports a failure. */
  function saveSoon(): void {
    lateSave ??= setTimeout(() => {
      lateSave = undefined;
      batch.save().catch(() => abort.abort());
    });
  }
  async function worker(): Promise<void> {
    let savedAt = performance.now();
    for (const row of waiting) {
      if (abort.signal.aborted) break;
      await run(row);
      saveSoon();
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
  file: FlowFile,
  bind: (row: Row) => BoundRow,
  run: RunRow,
  signal: AbortSignal,
): Promise<void> {
  let { changes } = batch.results[row] ?? {};
  batch.traces.forget(row);
  const start = bind(batch.table.rows[row]!);
  if (start.error) return batch.set(row, { error: start.error, changes });
  let demo: true | undefined;
  let events: RunEvent[] | undefined = [];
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
      if (events && events.push(event) > mostEvents) events = undefined;
      if (event.type === 'response' && event.effect === 'model' && event.response.demo) demo = true;
    },
  };
  batch.underWay.add(row);
  batch.changed();
  const { status, output, error } = await run(options).finally(() => batch.underWay.delete(row));
  if (events && status !== 'cancelled') batch.traces.keep(row, status, file, events);
  batch.set(row, status === 'succeeded' ? { output, demo } : { error: error ?? undefined, changes });
}
