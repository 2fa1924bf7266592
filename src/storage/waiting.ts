import type { Waiting } from '../core/engine/waiting.ts';
import { batches } from './batches.ts';
import { holdLoosely } from './file-holds.ts';
import { putNext, Table } from './table.ts';
import { write, type Transaction } from './transaction.ts';

/** A run or a batch's row that waits for a person. Whoever deletes this record may go on with it, and nobody else. */
export interface WaitingRecord {
  /** The run's id, or `rowId`. */
  id: string;
  /** The flow's id, or the batch's. */
  ownerId: string;
  flow: { id: string; name: string };
  /** New each time that the run comes to wait, so that an answer to an earlier form is not taken for this one. */
  stamp: string;
  since: number;
  /** The start of its message or inputs. */
  asked: string;
  waiting: Waiting[];
  /** Where `checkpoints` has the flow as it was. The rows that a batch runs in one go share it. */
  fileId: string;
  conversationId?: string;
  /** A row's index, and its number in the file. */
  row?: { index: number; number: number };
}

export const waitingRuns = new Table<WaitingRecord>('waiting');
/** What a waiting run goes on from, as JSON text under the same id. It is apart so that listing reads none of it. */
export const checkpoints = new Table<{ id: string; ownerId: string; text: string }>('checkpoints');

export function rowId(batchId: string, row: number): string {
  return `${batchId}/${row}`;
}

/** Undefined for the id of a run. */
export function parseRowId(id: string): { batchId: string; row: number } | undefined {
  const [batchId, row] = id.split('/');
  return batchId && row ? { batchId, row: Number(row) } : undefined;
}

/** The rows that these ids stand for, in the table's order. */
export function rowsOf(ids: readonly string[]): number[] {
  return ids.flatMap((id) => parseRowId(id)?.row ?? []).sort((a, b) => a - b);
}

export async function waitingRunIds(transaction: Transaction): Promise<string[]> {
  return (await transaction(waitingRuns).ids()).filter((id) => !parseRowId(id));
}

/** Stores nothing for a row whose batch was deleted while it ran, since it could be neither answered nor cancelled. */
export function putWaiting(record: WaitingRecord, text: string, fileText: string): Promise<void> {
  const { id, ownerId, fileId, row } = record;
  return write(
    [waitingRuns.name, checkpoints.name, batches.name],
    async (transaction) => {
      if (row && !(await transaction(batches).get(ownerId))) return;
      const store = transaction(checkpoints);
      await Promise.all([
        putNext(transaction(waitingRuns), record),
        putNext(store, { id, ownerId, text }),
        putNext(store, { id: fileId, ownerId, text: fileText }),
      ]);
    },
    { makeRoom: true },
  );
}

/** Takes a waiting run out of the store. False if it was answered or cancelled first, in this tab or another. */
export function claimWaiting({ id, stamp, fileId, row }: WaitingRecord): Promise<boolean> {
  return write([waitingRuns.name, checkpoints.name], async (transaction) => {
    if ((await transaction(waitingRuns).get(id))?.stamp !== stamp) return false;
    // Until the run is stored again, only this tab knows of its files.
    holdLoosely((await transaction(checkpoints).get(id))?.text);
    const parts = row ? [id] : [id, fileId];
    await Promise.all([transaction(waitingRuns).delete(id), ...parts.map(transaction(checkpoints).delete)]);
    return true;
  });
}
