import { openDB, type IDBPDatabase, type IDBPTransaction } from 'idb';

/** Each holds records with an `id`, and is indexed by their `ownerId`: the flow, base or batch that they belong to. */
export const tableNames = [
  'flows',
  'versions',
  'conversations',
  'runs',
  'traces',
  'pins',
  'batches',
  'batchRows',
  'knowledgeBases',
  'knowledgeFiles',
  'settings',
  'secrets',
] as const;

export type TableName = (typeof tableNames)[number];

type Migration = (database: IDBPDatabase, transaction: IDBPTransaction<unknown, string[], 'versionchange'>) => void;

/** The one at index n lifts the database from version n to n + 1. */
const migrations: Migration[] = [
  (database) => {
    for (const name of tableNames)
      database.createObjectStore(name, { keyPath: 'id' }).createIndex('ownerId', 'ownerId');
  },
];

let opening: Promise<IDBPDatabase> | undefined;

export function openDatabase(): Promise<IDBPDatabase> {
  return (opening ??= openDB('tabloom', migrations.length, {
    upgrade(database, from, _to, transaction) {
      for (const migrate of migrations.slice(from)) migrate(database, transaction);
    },
  }));
}
