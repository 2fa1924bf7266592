/*
 * Deletes the files that nothing refers to. It searches the records for their ids instead of counting references, so
 * no write pays for it, and no table can forget to count.
 */
import { tableNames, type TableName } from './database.ts';
import { fileIdsIn, holdCounts, lockOf, releases } from './file-holds.ts';
import { contents } from './files.ts';
import { createPreference, tryStorage } from './preferences.ts';
import { Table } from './table.ts';
import { watchChanges } from './transaction.ts';

type Place = [table: TableName, id: string];

const withoutFiles: TableName[] = [
  'files',
  'knowledgeBases',
  'knowledgeFiles',
  'settings',
  'secrets',
  'links',
  'folders',
];
/** Traces are by far the largest, and are read only if a file is found nowhere else. */
const searched = [...tableNames.filter((name) => name !== 'traces' && !withoutFiles.includes(name)), 'traces' as const];

/** Where each file was found, until that record changes. */
const found = new Map<string, Place>();
/** The records that last referred to files. Looking there first spares most sweeps the search. */
const likely = createPreference<Place[]>('filePlaces', []);

const quietMs = 1500;
const graceWithoutLocksMs = 7 * 24 * 3_600_000;

let queue: Promise<unknown> = Promise.resolve();

/** Gives the number of files deleted. Rejects, and deletes none, if a record cannot be read. */
export function sweepFiles(): Promise<number> {
  const sweeping = queue.then(sweep);
  queue = sweeping.catch(() => undefined);
  return sweeping;
}

async function sweep(): Promise<number> {
  const { held = [] } = (await globalThis.navigator?.locks?.query().catch(() => undefined)) ?? {};
  const locks = new Set(held.map(({ name }) => name));
  const unclaimed = new Set((await contents.ids()).filter((id) => !holdCounts.get(id) && !locks.has(lockOf(id))));
  for (const id of [...found.keys(), ...idsInLocalStorage()]) unclaimed.delete(id);
  if (unclaimed.size === 0) return 0;

  // A reference may move to a record that the search has already passed.
  const changed: Place[] = [];
  const stop = watchChanges(({ table, ids }) => {
    if (searched.includes(table)) for (const id of ids) changed.push([table, id]);
  });
  try {
    await search(likely.getState(), unclaimed);
    for (const name of searched) {
      const ids = unclaimed.size > 0 ? await new Table(name).ids() : [];
      await search(
        ids.map((id) => [name, id]),
        unclaimed,
      );
    }
    likely.setState([...new Set(found.values())], true);
    let count = 0;
    for (const id of unclaimed) {
      await ifUnheld(id, async () => {
        while (changed.length > 0) await search(changed.splice(0), unclaimed);
        if (!unclaimed.has(id) || holdCounts.get(id) || idsInLocalStorage().includes(id)) return;
        await contents.delete(id);
        count++;
      });
    }
    return count;
  } finally {
    stop();
  }
}

/** Takes the files that these records refer to out of `unclaimed`. It reads one at a time, so that no save waits. */
async function search(places: readonly Place[], unclaimed: Set<string>): Promise<void> {
  for (const place of places) {
    if (unclaimed.size === 0) return;
    const record = await new Table(place[0]).get(place[1]);
    const texts = Object.values(record ?? {}).map((part) => (typeof part === 'string' ? part : JSON.stringify(part)));
    for (const id of fileIdsIn(texts.join())) if (unclaimed.delete(id)) found.set(id, place);
  }
}

/** Unsent messages, half-filled answers and the last edits of a closed tab are there. */
function idsInLocalStorage(): string[] {
  return fileIdsIn(tryStorage(() => Object.values(localStorage).join()) ?? '');
}

async function ifUnheld(id: string, work: () => Promise<void>): Promise<void> {
  const locks = globalThis.navigator?.locks;
  if (locks) await locks.request(lockOf(id), { ifAvailable: true }, (lock) => lock && work());
  else if (Date.now() - ((await contents.get(id))?.storedAt ?? 0) > graceWithoutLocksMs) await work();
}

let onLoss = (): void => {};

watchChanges(({ table, ids }) => {
  const changed = new Set(ids);
  for (const [id, [name, recordId]] of found) if (name === table && changed.has(recordId) && found.delete(id)) onLoss();
});

/** Sweeps now, and again whenever a file may have lost its last reference. */
export function keepSweeping(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  onLoss = () => {
    clearTimeout(timer);
    // A sweep that fails has lost nothing, and storage that is out of order is reported elsewhere.
    timer = setTimeout(() => void sweepFiles().catch(() => undefined), quietMs);
  };
  releases.subscribe(onLoss);
  onLoss();
}
