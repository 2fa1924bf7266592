import { chargesOf } from '../../adapters/models/prices.ts';
import { rowBinder, type BoundRow } from '../../adapters/table/bind-rows.ts';
import { fieldsOf } from '../../adapters/table/mapping.ts';
import type { Row, Table } from '../../adapters/table/table.ts';
import type { RunEvent } from '../../core/engine/events.ts';
import type { Host } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import type { Plan } from '../../core/flow/plan.ts';
import { Program } from '../../core/flow/program.ts';
import { restoreFile } from '../../core/flow/restore.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { toText } from '../../core/json.ts';
import { newId } from '../../core/new-id.ts';
import { TimeSlicer } from '../../core/time-slicer.ts';
import { kinds } from '../../nodes/kinds.ts';
import { refusedLast, runRows, type RowsJob } from '../../runtime/rows.ts';
import { failsEveryRow } from '../../runtime/shared-failure.ts';
import type { GoOn } from '../../runtime/waiting/checkpoint.ts';
import { addBatch, batches, type BatchRecord, type RowResult } from '../../storage/batches.ts';
import { rowId, type WaitingRecord } from '../../storage/waiting.ts';
import { confirmTrust } from '../host.ts';
import { compile, execute, pageGuard } from '../runs/execute.ts';
import { holding } from '../runs/locks.ts';
import { inBackground } from '../runs/store.ts';
import { showDrawer } from '../view.ts';
import { claim, keepWaiting, waitingHost } from '../waiting/keep.ts';
import { loadBatch, unfinished, type Batch } from './batch.ts';
import { errors } from './errors.ts';
import { whileRunning, withBatchLock } from './locks.ts';

export type RowFilter = (result: RowResult | undefined, row: number) => boolean;

/** A row with more events than this keeps no trace, so that they do not fill the memory while it runs. */
const mostEvents = 100_000;

export const failed = (result: RowResult | undefined): boolean => result?.error !== undefined;

/** Stores a new batch of the open flow and runs it. `onStored` hears when the setup is no longer needed. */
export async function startBatch(
  table: Table,
  settings: Omit<BatchRecord, 'id' | 'ownerId' | 'file' | 'name' | 'startedAt'>,
  onStored: (id: string) => void,
): Promise<void> {
  const program = await compile();
  program.assertRunnable();
  if (!(await confirmTrust(program))) return;
  const record = {
    ...settings,
    id: newId(),
    ownerId: program.main.flow.id,
    file: program.file,
    name: table.file,
    startedAt: Date.now(),
  };
  await addBatch(record, table);
  onStored(record.id);
  await runBatch(record, unfinished);
}

/** Runs the chosen rows on the open flow as it is now, so that a retry has the benefit of a fix. */
export async function continueBatch(record: BatchRecord, chosen: RowFilter): Promise<void> {
  await runBatch({ ...record, file: (await compile()).file }, chosen);
}

/**
 * Runs a row that has succeeded again, as an ordinary run. The batch has forgotten what that row changed outside the
 * flow, so the user is asked before each change.
 */
export async function debugRow(record: BatchRecord, { table }: Batch, row: number): Promise<void> {
  const program = await compile();
  const start = binderOf(program.main, record, table)(table.rows[row]!);
  if (start.error) throw new FlowError(start.error);
  await execute(program, { way: 'run', start, earlier: [], incomplete: true, onStart: () => showDrawer('trace') });
}

export function runBatch(record: BatchRecord, chosen: RowFilter): Promise<void> {
  return whileRunning(record.id, async (abort) => {
    const batch = await loadBatch(record.id);
    batch.stop = () => abort.abort();
    await withBatchLock(record.id, () => runChosen(record, batch, chosen, abort.signal));
  });
}

async function runChosen(record: BatchRecord, batch: Batch, chosen: RowFilter, signal: AbortSignal): Promise<void> {
  // A batch that an earlier release stored holds its flow in that release's format.
  const program = new Program(restoreFile(record.file), kinds);
  program.assertRunnable();
  const bind = binderOf(program.main, record, batch.table);
  if (!(await confirmTrust(program))) return;
  const host = await waitingHost(program.file);
  const rows = await holding(answersLock(record.id), async () => {
    await Promise.all([batch.catchUp(), batch.findAsking(), batches.update(record.id, (current) => current && record)]);
    return batch.results.flatMap((result, row) => (chosen(result, row) && !batch.asking.has(row) ? row : []));
  });
  // Stored as waiting, so that a reload goes on with a retry too.
  for (const row of rows) if (failed(batch.results[row])) batch.set(row, { ...batch.results[row], waiting: true });
  await batch.save();
  batch.stoppedBy = undefined;
  try {
    batch.stoppedBy = await runRows({
      program,
      rows: refusedLast(rows, (row) => batch.results[row]?.error).values(),
      concurrency: record.concurrency,
      signal,
      // Cancelling a question stops the batch, or the next row would ask it again at once.
      guard: pageGuard(batch.stop),
      startOf: (row) => bind(batch.table.rows[row]!),
      ...rowCallbacks(batch, program.file, host, `${record.id}/flow-${newId()}`),
    });
  } finally {
    batch.changed();
    await batch.save();
  }
}

/** Shared by the rows that go on from an answer, in any tab. Until they end, they look like rows that have yet to run. */
function answersLock(batchId: string): string {
  return `tabloom-answers-${batchId}`;
}

/** Goes on with a waiting row, whether or not its batch is running. */
export async function goOnWithRow(record: WaitingRecord, row: number, program: Program, goOn: GoOn): Promise<void> {
  if (!(await confirmTrust(program))) return;
  const [batch, host] = await Promise.all([loadBatch(record.ownerId), waitingHost(program.file)]);
  const abort = new AbortController();
  async function work(): Promise<void> {
    await batch.catchUp();
    if (!(await claim(record))) return;
    const callbacks = rowCallbacks(batch, program.file, host, record.fileId);
    try {
      await runRows({
        program,
        rows: [row].values(),
        concurrency: 1,
        signal: abort.signal,
        guard: pageGuard(() => abort.abort()),
        startOf: () => ({ inputs: {}, ...goOn.start }),
        ...callbacks,
        begin: (...given) => ({ ...callbacks.begin(...given), goOn }),
      });
    } finally {
      await batch.save();
    }
  }
  await inBackground(abort, () => holding(answersLock(batch.id), work, { mode: 'shared' }));
}

export async function cancelRow(record: WaitingRecord, row: number): Promise<void> {
  const batch = await loadBatch(record.ownerId);
  async function work(): Promise<void> {
    await batch.catchUp();
    if (!(await claim(record))) return;
    batch.traces.forget(row);
    batch.set(row, { error: errors.rowCancelled(), changes: batch.results[row]?.changes });
    await batch.save();
  }
  await holding(answersLock(batch.id), work, { mode: 'shared' });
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

/** Puts what the rows report into the batch. Rows that end in quick succession share one write. */
function rowCallbacks(
  batch: Batch,
  file: FlowFile,
  host: Host,
  fileId: string,
): Pick<RowsJob, 'begin' | 'saveChanges' | 'saveEnding'> {
  const traces = new Map<number, RunEvent[]>();
  // Waiting for a write also lets the page draw between rows that never wait for anything.
  const slicer = new TimeSlicer(sliceMs, () => batch.save());
  let lateSave: ReturnType<typeof setTimeout> | undefined;
  return {
    begin(row) {
      traces.set(row, []);
      batch.underWay.add(row);
      batch.changed();
      function onEvent(event: RunEvent): void {
        if ((traces.get(row)?.push(event) ?? 0) > mostEvents) traces.delete(row);
      }
      return { host, earlier: batch.results[row]?.changes, keepWhole: true, onEvent };
    },
    saveChanges(row, changes) {
      // A call that its row did not wait for can end after the row has succeeded.
      if (!batch.results[row]?.output) batch.set(row, { ...batch.results[row], changes });
      return batch.save();
    },
    async saveEnding(row, { status, output, error, warning, demo, waiting, checkpoint, entries }) {
      const events = traces.get(row);
      traces.delete(row);
      if (waiting && checkpoint) {
        const { number, cells } = batch.table.rows[row]!;
        const asked = cells.map(toText).filter(Boolean).join(' · ');
        const place = { id: rowId(batch.id, row), ownerId: batch.id, fileId, row: { index: row, number } };
        await keepWaiting({ ...place, asked, waiting }, file, { checkpoint }).finally(() => batch.underWay.delete(row));
      }
      batch.underWay.delete(row);
      // A stopped row keeps the error and the trace of its last try.
      if (status === 'cancelled') return batch.changed();
      batch.traces.forget(row);
      if (events) batch.traces.keep(row, error ? 'failed' : 'succeeded', file, events);
      const { changes } = batch.results[row] ?? {};
      const charges = chargesOf(entries);
      if (waiting) batch.set(row, { changes, demo, charges });
      else
        batch.set(
          row,
          error ? { error, changes, charges, waiting: failsEveryRow(error) } : { output, warning, demo, charges },
        );
      // Save soon, since the next row may run for minutes. The save that ends the batch reports a failure.
      lateSave ??= setTimeout(() => {
        lateSave = undefined;
        batch.save().catch(() => batch.stop?.());
      });
      await slicer.yieldIfDue();
    },
  };
}
