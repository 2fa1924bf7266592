import { cached } from '../core/cached.ts';
import type { TableName } from './database.ts';
import type { Keyed, Store, Stored, Transaction } from './transaction.ts';

const tables = new Map<TableName, Map<string, Stored<Keyed>>>();
let queue: Promise<unknown> = Promise.resolve();

/** Stands in for a database that the browser refuses, so that the page works until it is closed. */
export function inMemory<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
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
    list: async (ownerId) => ids(ownerId).flatMap((id) => structuredClone(records.get(id)) ?? []),
    ids: async (ownerId) => ids(ownerId),
    put: async (record) => records.set(record.id, structuredClone(record)),
    delete: async (id) => records.delete(id),
  };
}
