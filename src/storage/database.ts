import { openDB, type IDBPDatabase, type IDBPTransaction } from 'idb';
import { createStore } from 'zustand/vanilla';
import { FlowError } from '../core/failure.ts';
import { errors } from './errors.ts';

/** The tables of version 1. A later table comes with a migration of its own. */
const firstTables = [
  'flows',
  'drafts',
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

const secondTables = [
  'links',
  'folders',
  'tests',
  'state',
  'waiting',
  'checkpoints',
  'files',
  'evaluations',
  'answers',
  'evaluationParts',
] as const;

/** Each holds records with an `id`, and is indexed by their `ownerId`: the flow, base or batch that they belong to. */
export const tableNames = [...firstTables, ...secondTables] as const;

export type TableName = (typeof tableNames)[number];

type Migration = (database: IDBPDatabase, transaction: IDBPTransaction<unknown, string[], 'versionchange'>) => void;

function createTable(database: IDBPDatabase, name: TableName): void {
  database.createObjectStore(name, { keyPath: 'id' }).createIndex('ownerId', 'ownerId');
}

/**
 * The one at index n lifts the database from version n to n + 1. None rewrites a flow: each is stored with its format's
 * version and migrated when it is read, so an upgrade is quick and a damaged flow cannot fail it.
 */
const migrations: Migration[] = [
  (database) => firstTables.forEach((name) => createTable(database, name)),
  (database) => secondTables.forEach((name) => createTable(database, name)),
];

export const databaseVersion = migrations.length;

type Outage = 'blocked' | 'held' | 'closed' | 'outdated';

/** Why nothing can be stored now, if that is so. */
export const outageStore = createStore<Outage | undefined>(() => undefined);

let opening: Promise<IDBPDatabase | undefined> | undefined;
let lastWrites = async (): Promise<unknown> => undefined;

/**
 * Gives undefined if the database never opened, in which case records live in memory. Rejects once it was open and has
 * been lost.
 */
export function openDatabase(): Promise<IDBPDatabase | undefined> {
  return (opening ??= connect().catch(() => undefined));
}

/** Opens the database again after the browser closed it. */
export async function reopenDatabase(): Promise<void> {
  await (opening = connect());
  outageStore.setState(undefined, true);
}

/** Sets what must be written before the database is handed to a newer tab. */
export function beforeYielding(write: () => Promise<unknown>): void {
  lastWrites = write;
}

function reportOutage(outage: Outage): FlowError {
  const error = new FlowError(errors[outage]());
  outageStore.setState(outage, true);
  return error;
}

function refuseFromNow(outage: Outage): void {
  opening = Promise.reject(reportOutage(outage));
  opening.catch(() => undefined);
}

/**
 * How long to wait for the database to open. Behind another tab's blocked upgrade, the request would wait forever and
 * fire no event.
 */
const openTimeoutMs = 10_000;

async function connect(): Promise<IDBPDatabase> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    return await new Promise<IDBPDatabase>((resolve, reject) => {
      let abandoned = false;
      timer = setTimeout(() => {
        abandoned = true;
        reject(new DOMException('', 'TimeoutError'));
      }, openTimeoutMs);
      const request = openDB('tabloom', databaseVersion, {
        upgrade(database, from, _to, transaction) {
          clearTimeout(timer);
          for (const migrate of migrations.slice(from)) migrate(database, transaction);
        },
        blocking: (_current, wanted) => void request.then((database) => handOver(database, wanted)),
        terminated: () => refuseFromNow('closed'),
      });
      request.then((database) => (abandoned ? database.close() : resolve(database)), reject);
    });
  } catch (error) {
    const { name } = error as Error;
    throw reportOutage(name === 'VersionError' ? 'outdated' : name === 'TimeoutError' ? 'held' : 'blocked');
  } finally {
    clearTimeout(timer);
  }
}

/** `wanted` is the version that another tab upgrades to, or null if the database is being deleted. */
async function handOver(database: IDBPDatabase, wanted: number | null): Promise<void> {
  await lastWrites();
  database.close();
  refuseFromNow(wanted === null ? 'closed' : 'outdated');
}
