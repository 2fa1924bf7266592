import { create, type StoreApi, type UseBoundStore } from 'zustand';

/**
 * A store for a small choice that is needed before the first paint, and so lives in localStorage.
 * Where the browser blocks that, the choice lasts until the tab closes.
 */
export function createPreference<T>(name: string, initial: T): UseBoundStore<StoreApi<T>> {
  const key = `tabloom.${name}`;
  const store = create<T>(() => quietly(() => JSON.parse(localStorage.getItem(key) ?? 'null') as T | null) ?? initial);
  store.subscribe((value) => quietly(() => localStorage.setItem(key, JSON.stringify(value))));
  return store;
}

function quietly<T>(access: () => T): T | undefined {
  try {
    return access();
  } catch {
    return undefined;
  }
}
