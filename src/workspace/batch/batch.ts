import { createStore } from 'zustand/vanilla';
import type { Table } from '../../adapters/table/table.ts';
import { FlowError, type Failure } from '../../core/failure.ts';
import {
  appendResults,
  batches,
  batchResults,
  readResults,
  readSource,
  type RowResult,
} from '../../storage/batches.ts';
import { parseRowId, rowId, rowsOf, waitingRuns } from '../../storage/waiting.ts';
import { attempt } from '../notices.ts';
import { errors } from './errors.ts';
import { RowTraces } from './row-traces.ts';

/** A row that has not run, or that failed and is waiting to be tried again by Resume. */
export function unfinished({ output, error, waiting }: RowResult = {}): boolean {
  return !output && (!error || waiting === true);
}

/** A batch's rows and results as this tab knows them. They change in place, and `store` tells when. */
export class Batch {
  readonly id: string;
  readonly table: Table;
  readonly results: (RowResult | undefined)[];
  readonly underWay = new Set<number>();
  /** The rows that wait for a person. */
  readonly asking = new Set<number>();
  readonly outputNames = new Set<string>();
  readonly traces = new RowTraces();
  private readonly totals = { succeeded: 0, failed: 0, toRetry: 0, demo: false };
  readonly store = createStore(() => ({ ...this.totals }));
  stop: (() => void) | undefined;
  /** The failure that ended its last run early, because the other rows would share it. */
  stoppedBy: Failure | undefined;
  private readonly unsaved = new Map<number, RowResult>();
  private sequence = 0;
  /** Reads and writes run one at a time, since both advance `sequence`. */
  private queue: Promise<unknown> = Promise.resolve();
  private drawing = false;

  constructor(id: string, table: Table) {
    this.id = id;
    this.table = table;
    this.results = table.rows.map(() => undefined);
  }

  set(row: number, result: RowResult): void {
    this.unsaved.set(row, result);
    this.apply(row, result);
  }

  /** Stores every result so far. Those that come during one write share the next. */
  save(): Promise<void> {
    return this.enqueue(async () => {
      const results = [...this.unsaved];
      if (results.length === 0) return;
      let outcome;
      while ((outcome = await appendResults(this.id, this.sequence, results)) === 'taken') await this.readOn();
      if (outcome === 'deleted') throw new FlowError(errors.deleted());
      this.sequence++;
      for (const [row, result] of results) if (this.unsaved.get(row) === result) this.unsaved.delete(row);
    });
  }

  /** Reads the results that this tab has not seen. */
  catchUp(): Promise<void> {
    return this.enqueue(() => this.readOn());
  }

  /** Looks up which of these rows wait for a person. Default: all. */
  async findAsking(rows?: number[]): Promise<void> {
    const found = rows
      ? await Promise.all(rows.map(async (row) => (await waitingRuns.get(rowId(this.id, row)))?.id ?? ''))
      : await waitingRuns.ids(this.id);
    for (const row of rows ?? this.asking) this.asking.delete(row);
    for (const row of rowsOf(found)) this.asking.add(row);
    this.changed();
  }

  /** Tells the store's listeners, at most once a frame. */
  changed(): void {
    if (this.drawing) return;
    this.drawing = true;
    requestAnimationFrame(() => {
      this.drawing = false;
      this.store.setState({ ...this.totals });
    });
  }

  private async readOn(): Promise<void> {
    for (const { results, sequence } of await readResults(this.id, this.sequence)) {
      for (const [row, result] of results) {
        // Another tab has run it since.
        this.traces.forget(row);
        this.apply(row, result);
      }
      this.sequence = sequence + 1;
    }
    this.store.setState({ ...this.totals });
  }

  private apply(row: number, result: RowResult): void {
    const { totals, results } = this;
    totals.succeeded += Number(!!result.output) - Number(!!results[row]?.output);
    totals.failed += Number(!!result.error) - Number(!!results[row]?.error);
    totals.toRetry += Number(!!result.waiting) - Number(!!results[row]?.waiting);
    totals.demo ||= result.demo === true;
    results[row] = result;
    for (const name in result.output) this.outputNames.add(name);
    this.changed();
  }

  private enqueue(work: () => Promise<void>): Promise<void> {
    return (this.queue = this.queue.then(work, work));
  }
}

const loaded = new Map<string, Promise<Batch>>();

export function loadBatch(id: string): Promise<Batch> {
  async function load(): Promise<Batch> {
    const batch = new Batch(id, await readSource(id));
    await Promise.all([batch.catchUp(), batch.findAsking()]);
    return batch;
  }
  const batch = loaded.get(id) ?? load();
  loaded.set(id, batch);
  return batch;
}

batches.watch(({ ids }) => {
  for (const id of ids)
    attempt(async () => {
      if (await batches.get(id)) return;
      const batch = loaded.get(id);
      loaded.delete(id);
      (await batch?.catch(() => undefined))?.traces.forgetAll();
    });
});

batchResults.watch(({ ids, remote }) => {
  if (!remote) return;
  for (const [id, batch] of loaded)
    if (ids.some((changed) => changed.startsWith(id))) attempt(async () => (await batch).catchUp());
});

waitingRuns.watch(({ ids }) => {
  for (const { batchId, row } of ids.flatMap((id) => parseRowId(id) ?? []))
    attempt(async () => (await loaded.get(batchId))?.findAsking([row]));
});
