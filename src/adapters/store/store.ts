import { blobToBase64, fromBase64 } from '../../core/base64.ts';
import { stateObject, type StateRequest } from '../../core/engine/state.ts';
import type { FileStore } from '../../core/files/file.ts';
import type { Json } from '../../core/json.ts';
import type { Shelf, ShelfLimits } from './shelf.ts';

type StoreFiles = FileStore & { delete(id: string): Promise<unknown> };

/**
 * Keeps JSON values by space and key, both of which may be any text. A call touches only its own key, so that writers
 * of different keys need no lock.
 */
export interface Store {
  /** Undefined or null if it is not set. */
  get(space: string, key: string): Promise<Json | undefined>;
  set(space: string, key: string, value: Json): Promise<unknown>;
  delete(space: string, key: string): Promise<unknown>;
  /** All of a space, in any order. */
  entries(space: string): Promise<[key: string, value: Json][]>;
  /** For the bytes of files. Without it they are set like any value, as base64. */
  files?: StoreFiles;
  /** For what a served flow keeps. The name is like a shelf's key. */
  shelf?(name: string, limits: ShelfLimits): Shelf;
}

export function storeFiles(store: Store): StoreFiles {
  return (
    store.files ?? {
      async get(id) {
        const base64 = await store.get('files', id);
        return typeof base64 === 'string' ? new Blob([fromBase64(base64)]) : undefined;
      },
      put: async (id, bytes) => store.set('files', id, await blobToBase64(bytes)),
      delete: (id) => store.delete('files', id),
    }
  );
}

/** Names the state of a flow, or of one of its users. As JSON, no id can be written to pass for another's. */
export function stateSpace(flowId: string, user: string | undefined): string {
  return JSON.stringify(user === undefined ? ['state', flowId] : ['state', flowId, user]);
}

/** The `state` effect, for runs of one flow. Its subflows ask the same Host, and so share its state. */
export async function accessState(
  store: Store,
  flowId: string,
  { user, key, value }: StateRequest,
): Promise<{ value: Json }> {
  const space = stateSpace(flowId, user);
  if (key === undefined) return { value: stateObject(await store.entries(space)) };
  if (value === undefined) return { value: (await store.get(space, key)) ?? null };
  await (value === null ? store.delete(space, key) : store.set(space, key, value));
  return { value };
}
