import type { TableName } from './database.ts';
import { errors, lossStore } from './errors.ts';
import {
  read,
  watchChanges,
  write,
  type Change,
  type Keyed,
  type Store,
  type Stored,
  type Transaction,
} from './transaction.ts';

export class Table<T extends Keyed> {
  /** Never set: it tells a transaction the type of the records. */
  declare readonly record?: T;

  constructor(readonly name: TableName) {}

  get(id: string): Promise<Stored<T> | undefined> {
    return read([this.name], (transaction) => transaction<T>(this).get(id));
  }

  /** The ids of all records, or of one owner's, in order. */
  ids(ownerId?: string): Promise<string[]> {
    return read([this.name], (transaction) => transaction<T>(this).ids(ownerId));
  }

  /** All records, or those of one owner. */
  async list(ownerId?: string): Promise<Stored<T>[]> {
    try {
      return await read([this.name], (transaction) => transaction<T>(this).list(ownerId));
    } catch {
      // One record that the browser cannot read from its disk fails the whole request.
      const records = await Promise.allSettled((await this.ids(ownerId)).map((id) => this.get(id)));
      const count = records.filter(({ status }) => status === 'rejected').length;
      if (count > 0) lossStore.setState(errors.unreadable({ table: this.name, count }), true);
      return records.flatMap((record) => (record.status === 'fulfilled' && record.value ? [record.value] : []));
    }
  }

  /** Reads and writes in one transaction. `change` may return undefined to write nothing. */
  update(id: string, change: (current: Stored<T> | undefined) => T | undefined): Promise<Stored<T> | undefined> {
    return this.write(async (store) => {
      const current = await store.get(id);
      const next = change(current);
      return next && putNext(store, next, current);
    });
  }

  put(record: T): Promise<Stored<T>> {
    return this.write(async (store) => putNext(store, record, await store.get(record.id)));
  }

  async delete(...ids: string[]): Promise<void> {
    await this.write((store) => Promise.all(ids.map(store.delete)));
  }

  /** Calls back after each write, in this tab or another. Returns a function that ends it. */
  watch(onChange: (change: Change) => void): () => void {
    return watchChanges((change) => {
      if (change.table === this.name) onChange(change);
    });
  }

  private write<Result>(work: (store: Store<T>) => Promise<Result>): Promise<Result> {
    return write([this.name], (transaction) => work(transaction<T>(this)), { makeRoom: true });
  }
}

/** Writes the record that follows `current`. */
export async function putNext<T extends Keyed>(
  store: Store<T>,
  next: NoInfer<T>,
  current?: { revision: number },
): Promise<Stored<T>> {
  const record = { ...next, revision: (current?.revision ?? 0) + 1 };
  await store.put(record);
  return record;
}

/** By table, the tables whose records it owns. */
const owned: Partial<Record<TableName, TableName[]>> = {
  flows: [
    'versions',
    'conversations',
    'runs',
    'traces',
    'pins',
    'state',
    'batches',
    'waiting',
    'checkpoints',
    'evaluations',
    'answers',
    'evaluationParts',
  ],
  evaluations: ['evaluationParts'],
  batches: ['batchRows', 'waiting', 'checkpoints'],
  knowledgeBases: ['knowledgeFiles'],
  runs: ['traces'],
};

/** Deletes a record with all that it owns, at any depth. */
export async function deleteWithOwned(transaction: Transaction, name: TableName, id: string): Promise<void> {
  for (const part of owned[name] ?? []) {
    const ids = await transaction({ name: part }).ids(id);
    await Promise.all(ids.map((partId) => deleteWithOwned(transaction, part, partId)));
  }
  await transaction({ name }).delete(id);
}
