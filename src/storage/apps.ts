import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import type { Turn } from '../core/agent/conversation.ts';
import { onDemand } from '../core/cached.ts';
import { stateObject, type StateRequest } from '../core/engine/state.ts';
import { filesIn, type FileStore, type FileValue } from '../core/files/file.ts';
import type { FlowFile } from '../core/flow/types.ts';
import { own, type Json, type JsonObject } from '../core/json.ts';
import type { ServedResult } from '../runtime/app/wire.ts';

/** A run of an app link: a turn of one of its conversations, or a run of its form. */
export interface AppRun {
  at: number;
  message?: string;
  files?: FileValue[];
  result: ServedResult;
  /** What it adds to its conversation. */
  turn?: Turn;
  /** While it waits: what it goes on from, and the flow with the connections that it began with. */
  kept?: { checkpoint: JsonObject; file: FlowFile };
}

/** Every key is the app's id and then the record's own. */
type Key = [appId: string, id: string];

interface Tables extends DBSchema {
  runs: { key: Key; value: AppRun };
  /** All the values of one scope. */
  state: { key: Key; value: JsonObject };
  files: { key: Key; value: { bytes: ArrayBuffer; type: string } };
}

/** Apart from the editor's database, so that a stranger's app reaches nothing there, whatever ids its flow claims. */
const database = onDemand<IDBPDatabase<Tables>>(() =>
  openDB<Tables>('tabloom-apps', 1, {
    upgrade: (created) => (['runs', 'state', 'files'] as const).forEach((name) => created.createObjectStore(name)),
  }),
);

/** What one app link keeps in this browser. */
export class AppStore {
  constructor(private readonly appId: string) {}

  readonly files: FileStore = {
    get: async (id) => {
      const found = await (await database()).get('files', [this.appId, id]);
      return found && new Blob([found.bytes], { type: found.type });
    },
    // As bytes, since Safari's private windows refuse a Blob.
    put: async (id, blob) =>
      (await database()).put('files', { bytes: await blob.arrayBuffer(), type: blob.type }, [this.appId, id]),
  };

  /** The oldest first. */
  async runs(): Promise<AppRun[]> {
    return (await (await database()).getAll('runs', this.range())).sort((a, b) => a.at - b.at);
  }

  async run(id: string): Promise<AppRun | undefined> {
    return (await database()).get('runs', [this.appId, id]);
  }

  /** Stores what `change` gives, unless that is undefined, in one transaction. Gives the run as it was before. */
  async update(id: string, change: (run: AppRun | undefined) => AppRun | undefined): Promise<AppRun | undefined> {
    const { store, done } = (await database()).transaction('runs', 'readwrite');
    const before = await store.get([this.appId, id]);
    const after = change(before);
    await Promise.all([after && store.put(after, [this.appId, id]), done]);
    return before;
  }

  /** Deletes the runs that pass the test, and their files, but for those that are `spared` or used elsewhere. */
  async delete(isDoomed: (run: AppRun) => boolean, spared?: unknown): Promise<void> {
    const transaction = (await database()).transaction(['runs', 'state', 'files'], 'readwrite');
    const runs = transaction.objectStore('runs');
    const all = await runs.getAll(this.range());
    const [doomed, others] = [all.filter(isDoomed), all.filter((run) => !isDoomed(run))];
    // A checkpoint holds its files as text, so ids are looked for in text.
    const used = JSON.stringify([others, spared, await transaction.objectStore('state').getAll(this.range())]);
    const unused = filesIn(doomed).filter(({ id }) => !used.includes(id));
    await Promise.all([
      ...doomed.map(({ result }) => runs.delete([this.appId, result.runId])),
      ...unused.map(({ id }) => transaction.objectStore('files').delete([this.appId, id])),
      transaction.done,
    ]);
  }

  async accessState({ user, key, value }: StateRequest): Promise<Json> {
    const place: Key = [this.appId, JSON.stringify(user ?? null)];
    const { store, done } = (await database()).transaction('state', 'readwrite');
    const values = (await store.get(place)) ?? {};
    if (key === undefined) return values;
    if (value === undefined) return own(values, key) ?? null;
    await Promise.all([store.put(stateObject([...Object.entries(values), [key, value]]), place), done]);
    return value;
  }

  private range(): IDBKeyRange {
    // A list sorts after all text.
    return IDBKeyRange.bound([this.appId], [this.appId, []]);
  }
}
