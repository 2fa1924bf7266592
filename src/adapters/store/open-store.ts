import { resolve } from 'node:path';
import { onDemand } from '../../core/cached.ts';
import { FlowError, toFailure } from '../../core/failure.ts';
import { errors } from './errors.ts';
import type { Shelf } from './shelf.ts';
import type { Store } from './store.ts';

/** A store in a folder or in Redis. Nothing is created or connected until it is first used, and it needs no closing. */
export function openStore(place: string): Store {
  if (/^rediss?:\/\//.test(place) && URL.canParse(place)) {
    // Without the password, since errors show it.
    const { protocol, host } = new URL(place);
    return loadedOnDemand(`${protocol}//${host}`, async () => (await import('./redis.ts')).redisStore(place));
  }
  if (typeof place !== 'string' || place === '' || /^[a-z][\w+.-]+:\//i.test(place))
    throw new FlowError(errors.badPlace());
  const folder = resolve(place);
  return loadedOnDemand(folder, async () => (await import('./folder.ts')).folderStore(folder));
}

/** Also puts the store's place into its errors. */
function loadedOnDemand(place: string, load: () => Promise<Required<Store>>): Store {
  const loaded = onDemand(load);
  const using = <T>(work: (store: Required<Store>) => Promise<T>): Promise<T> =>
    loaded()
      .then(work)
      .catch((error: unknown) => {
        throw error instanceof FlowError ? error : new FlowError(errors.failed({ place, cause: toFailure(error) }));
      });
  return {
    get: (space, key) => using((store) => store.get(space, key)),
    set: (space, key, value) => using((store) => store.set(space, key, value)),
    delete: (space, key) => using((store) => store.delete(space, key)),
    entries: (space) => using((store) => store.entries(space)),
    shelf(name, limits) {
      let shelf: Shelf | undefined;
      const on = <T>(work: (opened: Shelf) => Promise<T>): Promise<T> =>
        using((store) => work((shelf ??= store.shelf(name, limits))));
      return {
        get: (key) => on((opened) => opened.get(key)),
        set: (key, text, durable) => on((opened) => opened.set(key, text, durable)),
        claim: (key, text, durable) => on((opened) => opened.claim(key, text, durable)),
        delete: (key) => on((opened) => opened.delete(key)),
        keys: (most) => on((opened) => opened.keys(most)),
        count: (key, amount) => on((opened) => opened.count(key, amount)),
      };
    },
    files: {
      get: (id) => using((store) => store.files.get(id)),
      put: (id, bytes) => using((store) => store.files.put(id, bytes)),
      delete: (id) => using((store) => store.files.delete(id)),
    },
  };
}
