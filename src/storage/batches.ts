import type { Charge } from '../adapters/models/prices.ts';
import type { Conventions } from '../adapters/table/bind-rows.ts';
import type { Table as Source } from '../adapters/table/table.ts';
import type { Failure } from '../core/failure.ts';
import type { FlowFile } from '../core/flow/types.ts';
import type { JsonObject } from '../core/json.ts';
import type { Changes } from '../runtime/recording/guard.ts';
import { putNext, Table, deleteWithOwned } from './table.ts';
import { read, write } from './transaction.ts';

export interface BatchRecord {
  id: string;
  ownerId: string;
  /** The flow as it was when the user last started the batch, which a reload goes on with. */
  file: FlowFile;
  /** Each mapped field's name, and the index of its column. */
  columns: [field: string, column: number][];
  conventions: Conventions;
  concurrency: number;
  /** The table's file name. This and `startedAt` are unset in a batch that the first release stored. */
  name?: string;
  startedAt?: number;
}

/** A row with neither `output` nor `error` has yet to end. */
export interface RowResult {
  output?: JsonObject;
  error?: Failure;
  /** It has an `error`, and is to be tried again with the rows that have yet to end. */
  waiting?: boolean;
  warning?: Failure;
  /** The demo model answered. */
  demo?: boolean;
  /** The model requests of its last try. They are priced when shown. */
  charges?: Charge[];
  /** The calls of its tries so far that changed something. */
  changes?: Changes;
}

/** Results are only ever appended, many to a record. Of two for one row, the later counts. */
export interface ResultsRecord {
  /** The batch's id, a slash, and `sequence`. */
  id: string;
  ownerId: string;
  sequence: number;
  results: [row: number, result: RowResult][];
}

export const batches = new Table<BatchRecord>('batches');
export const batchResults = new Table<ResultsRecord>('batchRows');
/** Under the batch's own id. As JSON text, which is far quicker to store than 100,000 objects. */
const sources = new Table<{ id: string; ownerId: string; text: string }>('batchRows');

export function addBatch(batch: BatchRecord, source: Source): Promise<void> {
  const text = JSON.stringify(source);
  return write([batches.name, sources.name], async (transaction) => {
    await putNext(transaction(batches), batch);
    await putNext(transaction(sources), { id: batch.id, ownerId: batch.id, text });
  });
}

export async function readSource(batchId: string): Promise<Source> {
  return JSON.parse((await sources.get(batchId))!.text) as Source;
}

/** The records from a place in the sequence on, in order. */
export function readResults(batchId: string, from: number): Promise<ResultsRecord[]> {
  return read([batchResults.name], async (transaction) => {
    const records: ResultsRecord[] = [];
    // Reading many at a time saves a round trip for each.
    for (let step = 1; ; step = Math.min(2 * step, 512)) {
      const wanted = Array.from({ length: step }, (_, index) => `${batchId}/${from + records.length + index}`);
      const found = (await Promise.all(wanted.map(transaction(batchResults).get))).filter(
        (record) => record !== undefined,
      );
      records.push(...found);
      if (found.length < step) return records;
    }
  });
}

/** `taken` if another tab, where a waiting row was answered, has written that place in the sequence. */
export function appendResults(
  ownerId: string,
  sequence: number,
  results: ResultsRecord['results'],
): Promise<'stored' | 'taken' | 'deleted'> {
  return write(
    [batchResults.name],
    async (transaction) => {
      const store = transaction(batchResults);
      if (!(await store.get(sequence === 0 ? ownerId : `${ownerId}/${sequence - 1}`))) return 'deleted';
      if (await store.get(`${ownerId}/${sequence}`)) return 'taken';
      await putNext(store, { id: `${ownerId}/${sequence}`, ownerId, sequence, results });
      return 'stored';
    },
    { makeRoom: true },
  );
}

export function deleteBatch(id: string): Promise<void> {
  return write([batches.name, batchResults.name, 'waiting', 'checkpoints'], (transaction) =>
    deleteWithOwned(transaction, batches.name, id),
  );
}
