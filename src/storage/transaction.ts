import type { IDBPDatabase } from 'idb';
import { cached } from '../core/cached.ts';
import { FlowError } from '../core/failure.ts';
import { openDatabase, type TableName } from './database.ts';
import { errors } from './errors.ts';

export interface Keyed {
  id: string;
  ownerId?: string;
}

/** `revision` counts a record's writes, so that a tab can tell whether another has written since it read. */
export type Stored<T> = T & { revision: number };

/** A table as one transaction sees it. */
export interface Store<T extends Keyed> {
  get: (id: string) => Promise<Stored<T> | undefined>;
  /** Reads nothing of the record, which may be large. */
  has: (id: string) => Promise<boolean>;
  list: (ownerId?: string) => Promise<Stored<T>[]>;
  ids: (ownerId?: string) => Promise<string[]>;
  put: (record: Stored<T>) => Promise<unknown>;
  delete: (id: string) => Promise<unknown>;
}

export type Transaction = <T extends Keyed = Keyed>(table: { name: TableName; record?: T }) => Store<T>;

/**
 * The body of a transaction. IndexedDB commits if it awaits anything but its own requests. It runs again after old
 * runs were deleted to make room.
 */
type Work<Result> = (transaction: Transaction) => Promise<Result>;

export interface Change {
  table: TableName;
  ids: string[];
  /** Made in another tab. */
  remote: boolean;
}

const listeners = new Set<(change: Change) => void>();
let channel: BroadcastChannel | undefined;
try {
  channel = new BroadcastChannel('tabloom');
  channel.onmessage = ({ data }: MessageEvent<Change>) =>
    listeners.forEach((listener) => listener({ ...data, remote: true }));
} catch {
  // A browser that blocks storage may refuse this too, and then tabs have nothing to tell each other.
}

export function watchChanges(listener: (change: Change) => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function announce(table: TableName, ids: string[]): void {
  const change = { table, ids, remote: false };
  channel?.postMessage(change);
  listeners.forEach((listener) => listener(change));
}

export function read<Result>(names: readonly TableName[], work: Work<Result>): Promise<Result> {
  return transact(names, 'readonly', work);
}

/**
 * Writes all or nothing, then tells every tab. With `makeRoom`, old runs give way when storage is full: that is for what
 * exists nowhere else, such as an edit or a run, and not for a file that the user still has.
 */
export async function write<Result>(
  names: readonly TableName[],
  work: Work<Result>,
  { makeRoom = false } = {},
): Promise<Result> {
  const written: Keyed[] = [];
  const changed = new Map<TableName, Set<string>>();
  const note = (name: TableName, id: string): unknown => changed.set(name, (changed.get(name) ?? new Set()).add(id));
  try {
    const result = await transact(names, 'readwrite', (transaction) =>
      work((table) => {
        const store = transaction(table);
        return {
          ...store,
          put: (record) => (note(table.name, record.id), written.push(record), store.put(record)),
          delete: (id) => (note(table.name, id), store.delete(id)),
        };
      }),
    );
    for (const [name, ids] of changed) announce(name, [...ids]);
    return result;
  } catch (error) {
    if ((error as Error | null)?.name !== 'QuotaExceededError') throw error;
    if (makeRoom && (await (await import('./evict-history.ts')).evictHistory(written)))
      return write(names, work, { makeRoom });
    throw new FlowError(errors.full());
  }
}

async function transact<Result>(
  names: readonly TableName[],
  mode: 'readonly' | 'readwrite',
  work: Work<Result>,
): Promise<Result> {
  const database = await openDatabase();
  return database ? inDatabase(database, names, mode, work) : inMemory(work);
}

async function inDatabase<Result>(
  database: IDBPDatabase,
  names: readonly TableName[],
  mode: 'readonly' | 'readwrite',
  work: Work<Result>,
): Promise<Result> {
  // A flow counts as saved, and a waiting run as answered, only once that is on the disk.
  const durability = names.includes('flows') || names.includes('checkpoints') ? 'strict' : 'default';
  const transaction = database.transaction([...names], mode as 'readwrite', { durability });
  const working = work(({ name }) => {
    const store = transaction.objectStore(name);
    const source = (ownerId?: string): Pick<typeof store, 'getAll' | 'getAllKeys'> =>
      ownerId === undefined ? store : store.index('ownerId');
    return {
      get: (id) => store.get(id),
      has: async (id) => (await store.count(id)) > 0,
      list: (ownerId) => source(ownerId).getAll(ownerId),
      ids: (ownerId) => source(ownerId).getAllKeys(ownerId) as Promise<string[]>,
      put: (record) => store.put(record),
      delete: (id) => store.delete(id),
    };
  });
  try {
    return (await Promise.all([working, transaction.done]))[0];
  } catch (error) {
    try {
      transaction.abort();
    } catch {
      // It has ended already.
    }
    throw transaction.error ?? error;
  }
}

const tables = new Map<TableName, Map<string, Stored<Keyed>>>();
let queue: Promise<unknown> = Promise.resolve();

/** Stands in for a database that the browser refuses, so that the page works until it is closed. */
function inMemory<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
  const result = queue.then(() => work((({ name }) => storeOf(name)) as Transaction));
  queue = result.catch(() => undefined);
  return result;
}

function storeOf(name: TableName): Store<Keyed> {
  const records = cached(tables, name, () => new Map());
  const ids = (ownerId?: string): string[] =>
    [...records.keys()].filter((id) => ownerId === undefined || records.get(id)?.ownerId === ownerId).sort();
  return {
    get: async (id) => structuredClone(records.get(id)),
    has: async (id) => records.has(id),
    list: async (ownerId) => ids(ownerId).flatMap((id) => structuredClone(records.get(id)) ?? []),
    ids: async (ownerId) => ids(ownerId),
    put: async (record) => records.set(record.id, structuredClone(record)),
    delete: async (id) => records.delete(id),
  };
}
