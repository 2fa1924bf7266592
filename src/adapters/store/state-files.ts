/*
 * The files in a store's state. Their bytes are stored once, and go when no key holds them. A store has no
 * transactions, so a writer claims its files again after it has written, and one that deletes looks again afterwards.
 */
import type { StateRequest } from '../../core/engine/state.ts';
import { filesIn, type FileStore } from '../../core/files/file.ts';
import type { Json } from '../../core/json.ts';
import { accessState, stateSpace, storeFiles, type Store } from './store.ts';

type Place = [space: string, key: string];

/** The spaces that list the keys which hold a file, and the files which a key holds. */
const holdersOf = (id: string): string => JSON.stringify(['holders', id]);
const heldBy = (place: Place): string => JSON.stringify(['held', ...place]);

const idsIn = (value: unknown): string[] => [...new Set(filesIn(value).map(({ id }) => id))];

/** `accessState`, which also moves the bytes of files between the store and the run's `files`. */
export async function accessWithFiles(
  store: Store,
  files: FileStore,
  flowId: string,
  request: StateRequest,
): Promise<{ value: Json }> {
  const access = (): Promise<{ value: Json }> => accessState(store, flowId, request);
  if (request.key === undefined || request.value === undefined) {
    const response = await access();
    if (await fetchFiles(store, files, response)) return response;
    // The value was replaced just after it was read.
    const later = await access();
    await fetchFiles(store, files, later);
    return later;
  }
  const place: Place = [stateSpace(flowId, request.user), request.key];
  const ids = idsIn(request.value);
  const claimAll = async (): Promise<void> => {
    for (const id of ids) await claim(store, place, id, await files.get(id));
  };
  await claimAll();
  const response = await access();
  await claimAll();
  // The value is written, whatever becomes of this. The key's next write tries again.
  await releaseOthers(store, place, ids).catch(() => undefined);
  return response;
}

/** False if one is gone. */
async function fetchFiles(store: Store, files: FileStore, value: unknown): Promise<boolean> {
  let isWhole = true;
  for (const id of idsIn(value)) {
    const bytes = await storeFiles(store).get(id);
    if (bytes) await files.put(id, bytes);
    else isWhole = false;
  }
  return isWhole;
}

async function claim(store: Store, place: Place, id: string, bytes: Blob | undefined): Promise<void> {
  await store.set(heldBy(place), id, true);
  await store.set(holdersOf(id), JSON.stringify(place), true);
  if (bytes) await storeFiles(store).put(id, bytes);
}

async function releaseOthers(store: Store, place: Place, kept: string[]): Promise<void> {
  const files = storeFiles(store);
  for (const [id] of await store.entries(heldBy(place))) {
    const isInKey = async (): Promise<boolean> => idsIn(await store.get(...place)).includes(id);
    const hasHolders = async (): Promise<boolean> => (await store.entries(holdersOf(id))).length > 0;
    if (kept.includes(id) || (await isInKey())) continue;
    await store.delete(holdersOf(id), JSON.stringify(place));
    const deleted = (await hasHolders()) ? undefined : await files.get(id);
    if (deleted) await files.delete(id);
    if (deleted && (await hasHolders())) await files.put(id, deleted);
    await store.delete(heldBy(place), id);
    if (await isInKey()) await claim(store, place, id, deleted);
  }
}
