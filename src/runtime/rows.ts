import type { BoundRow } from '../adapters/table/bind-rows.ts';
import type { Host } from '../core/engine/host.ts';
import type { Failure } from '../core/failure.ts';
import type { Plan } from '../core/flow/plan.ts';
import type { Plans } from '../core/flow/plans.ts';
import type { Program } from '../core/flow/program.ts';
import type { Start } from './recording/entry.ts';
import type { Changes, GuardOptions } from './recording/guard.ts';
import { runRow, type RowEnding, type RowOptions } from './row.ts';
import { FailureWatch, refusingServer } from './shared-failure.ts';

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

/** What a row works with. */
export interface Turn {
  signal: AbortSignal;
  /** If a write fails, every row is stopped, or a node's `onError` could carry on past it. */
  saving: (save: () => Promise<void> | void) => Promise<void>;
}

/** Works on several rows at a time. It rejects if something cannot be saved, since that work would be redone. */
export async function sideBySide<Row>(
  job: Pick<RowsJob<Row>, 'rows' | 'concurrency' | 'signal'>,
  work: (row: Row, turn: Turn) => Promise<void>,
  isOver: () => unknown = () => false,
): Promise<void> {
  const halt = new AbortController();
  const turn: Turn = {
    signal: AbortSignal.any([job.signal, halt.signal]),
    async saving(save) {
      try {
        await save();
      } catch (error) {
        halt.abort(error);
      }
    },
  };

  async function take(): Promise<void> {
    while (!isOver() && !turn.signal.aborted) {
      const { done, value: row } = job.rows.next();
      if (done) return;
      await work(row, turn);
    }
  }

  await Promise.all(Array.from({ length: job.concurrency }, () => take().catch((error: unknown) => halt.abort(error))));
  halt.signal.throwIfAborted();
}

/**
 * Runs rows side by side, past those that fail. At a failure that the other rows would share it starts no more, lets
 * those under way end, and gives that failure.
 */
export async function runRows<Row>(job: RowsJob<Row>): Promise<Failure | undefined> {
  const watch = new FailureWatch();

  async function runOne(row: Row, { signal, saving }: Turn): Promise<RowEnding> {
    const start = job.startOf(row);
    if (start.error) return notRun(job.program.main, start.error);
    const { host, ...options } = job.begin(row, start);
    const onChanges = (changes: Changes): Promise<void> => saving(() => job.saveChanges?.(row, changes));
    const ending = await runRow(job.program, host, job.guard, { signal, onChanges, ...start, ...options });
    watch.add(ending.error);
    return ending;
  }

  async function work(row: Row, turn: Turn): Promise<void> {
    const ending = await runOne(row, turn);
    await turn.saving(() => job.saveEnding(row, ending));
  }

  await sideBySide(job, work, () => watch.shared);
  return watch.shared;
}

/** Rows that a server refused on their last try go last, or they could stop every later try before it got further. */
export function refusedLast<Row>(rows: Row[], lastErrorOf: (row: Row) => Failure | undefined): Row[] {
  const wasRefused = (row: Row): number => {
    const error = lastErrorOf(row);
    return error && refusingServer(error) ? 1 : 0;
  };
  return rows.toSorted((a, b) => wasRefused(a) - wasRefused(b));
}

export function outputNames({ main, findPlan }: Plans): string[] {
  const outputs = main.endingNodes.flatMap(({ kind, config, node, step }) =>
    step ? (kind.outputs?.({ config, node, findPlan }) ?? []) : [],
  );
  return [...new Set(outputs.map(({ name }) => name))];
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
