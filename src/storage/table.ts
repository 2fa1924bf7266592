import { openDatabase, type TableName } from './database.ts';

export interface Keyed {
  id: string;
  ownerId?: string;
}

/** `revision` counts a record's writes, so that a tab can tell whether another has written since it read. */
export type Stored<T> = T & { revision: number };

export interface Change {
  table: TableName;
  ids: string[];
  /** Made in another tab. */
  remote: boolean;
}

const listeners = new Set<(change: Change) => void>();
const channel = new BroadcastChannel('tabloom');
channel.onmessage = ({ data }: MessageEvent<Change>) =>
  listeners.forEach((listener) => listener({ ...data, remote: true }));

function announce(table: TableName, ids: string[]): void {
  const change = { table, ids, remote: false };
  channel.postMessage(change);
  listeners.forEach((listener) => listener(change));
}

export class Table<T extends Keyed> {
  readonly name: TableName;

  constructor(name: TableName) {
    this.name = name;
  }

  async get(id: string): Promise<Stored<T> | undefined> {
    return (await openDatabase()).get(this.name, id) as Promise<Stored<T> | undefined>;
  }

  /** All records, or those of one owner. */
  async list(ownerId?: string): Promise<Stored<T>[]> {
    const database = await openDatabase();
    return ownerId === undefined ? database.getAll(this.name) : database.getAllFromIndex(this.name, 'ownerId', ownerId);
  }

  /** Reads and writes in one transaction. `change` may return undefined to write nothing. */
  async update(id: string, change: (current: Stored<T> | undefined) => T | undefined): Promise<Stored<T> | undefined> {
    const transaction = (await openDatabase()).transaction(this.name, 'readwrite');
    const current = (await transaction.store.get(id)) as Stored<T> | undefined;
    const next = change(current);
    if (!next) return undefined;
    const record = { ...next, revision: (current?.revision ?? 0) + 1 };
    await Promise.all([transaction.store.put(record), transaction.done]);
    announce(this.name, [id]);
    return record;
  }

  async put(record: T): Promise<Stored<T>> {
    return (await this.update(record.id, () => record))!;
  }

  async delete(...ids: string[]): Promise<void> {
    const transaction = (await openDatabase()).transaction(this.name, 'readwrite');
    await Promise.all([...ids.map((id) => transaction.store.delete(id)), transaction.done]);
    announce(this.name, ids);
  }

  async deleteOwnedBy(ownerId: string): Promise<void> {
    const ids = await (await openDatabase()).getAllKeysFromIndex(this.name, 'ownerId', ownerId);
    await this.delete(...(ids as string[]));
  }

  /** Calls back after each write, in this tab or another. Returns a function that ends it. */
  watch(onChange: (change: Change) => void): () => void {
    const listener = (change: Change): void => {
      if (change.table === this.name) onChange(change);
    };
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }
}
