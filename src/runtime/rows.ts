import type { BoundRow } from '../adapters/table/bind-rows.ts';
import type { Host } from '../core/engine/host.ts';
import type { Failure } from '../core/failure.ts';
import type { Plan } from '../core/flow/plan.ts';
import type { Program } from '../core/flow/program.ts';
import type { Start } from './recording/entry.ts';
import type { Changes, GuardOptions } from './recording/guard.ts';
import { runRow, type RowEnding, type RowOptions } from './row.ts';
import { failsEveryRow, refusingServer } from './shared-failure.ts';

/** A table's rows, and the place where their progress is kept. */
export interface RowsJob<Row = number> {
  program: Program;
  /** The rows to run. The next is taken only when it can start at once. */
  rows: IterableIterator<Row>;
  concurrency: number;
  /** Cancels the rows under way. */
  signal: AbortSignal;
  guard: Pick<GuardOptions, 'ask' | 'clean'>;
  startOf: (row: Row) => BoundRow;
  /** Called as a row starts. `earlier` is what `saveChanges` last got for it. */
  begin: (
    row: Row,
    start: Start,
  ) => { host: Host } & Pick<RowOptions, 'earlier' | 'goOn' | 'keepWhole' | 'onEvent' | 'defaults' | 'region'>;
  /** Awaited before a call that changes something is sent, and again when it has ended. */
  saveChanges?: (row: Row, changes: Changes) => Promise<void> | void;
  /** Awaited before another row takes this one's place. Cancelled rows come here too. */
  saveEnding: (row: Row, ending: RowEnding) => Promise<void> | void;
}

/** When one server has refused this many rows in succession, it is expected to refuse the rest. */
const refusalsToStop = 3;

/**
 * Runs rows side by side, past those that fail. At a failure that the other rows would share it starts no more, lets
 * those under way end, and gives that failure. It rejects if something cannot be saved, since that work would be redone.
 */
export async function runRows<Row>(job: RowsJob<Row>): Promise<Failure | undefined> {
  const halt = new AbortController();
  const signal = AbortSignal.any([job.signal, halt.signal]);
  let shared: Failure | undefined;
  let refusals = { server: '', count: 0 };

  async function saving(save: () => Promise<void> | void): Promise<void> {
    try {
      await save();
    } catch (error) {
      // Stops the rows too, or a node's `onError` could carry on past the failed write.
      halt.abort(error);
    }
  }

  function checkForSharedFailure({ error }: RowEnding): void {
    const server = (error && refusingServer(error)) ?? '';
    refusals = { server, count: server === refusals.server ? refusals.count + 1 : 1 };
    if (error && (failsEveryRow(error) || (server && refusals.count >= refusalsToStop))) shared ??= error;
  }

  async function runOne(row: Row): Promise<RowEnding> {
    const start = job.startOf(row);
    if (start.error) return notRun(job.program.main, start.error);
    const { host, ...options } = job.begin(row, start);
    const onChanges = (changes: Changes): Promise<void> => saving(() => job.saveChanges?.(row, changes));
    const ending = await runRow(job.program, host, job.guard, { ...start, ...options, signal, onChanges });
    checkForSharedFailure(ending);
    return ending;
  }

  async function work(): Promise<void> {
    while (!shared && !signal.aborted) {
      const { done, value: row } = job.rows.next();
      if (done) return;
      const ending = await runOne(row);
      await saving(() => job.saveEnding(row, ending));
    }
  }

  await Promise.all(Array.from({ length: job.concurrency }, () => work().catch((error: unknown) => halt.abort(error))));
  halt.signal.throwIfAborted();
  return shared;
}

/** Rows that a server refused on their last try go last, or they could stop every later try before it got further. */
export function refusedLast<Row>(rows: Row[], lastErrorOf: (row: Row) => Failure | undefined): Row[] {
  const wasRefused = (row: Row): number => {
    const error = lastErrorOf(row);
    return error && refusingServer(error) ? 1 : 0;
  };
  return rows.toSorted((a, b) => wasRefused(a) - wasRefused(b));
}

/** The ending of a row that never started: failed if it could not be read, else cancelled. */
export function notRun({ nodes }: Plan, error?: Failure): RowEnding {
  const each = { status: error ? 'skipped' : 'cancelled', output: null } as const;
  return {
    status: error ? 'failed' : 'cancelled',
    output: {},
    error: error ? { ...error, nodeId: null } : null,
    usage: null,
    durationMs: 0,
    nodes: Object.fromEntries(nodes.map(({ node }) => [node.id, each])),
    entries: [],
  };
}
