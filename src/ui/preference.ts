import { create, type StoreApi, type UseBoundStore } from 'zustand';
import { tryStorage } from './web-storage.ts';

/**
 * A store for a small choice that is needed before the first paint, and so lives in localStorage.
 * Where the browser blocks that, the choice lasts until the tab closes.
 */
export function createPreference<T>(name: string, initial: T): UseBoundStore<StoreApi<T>> {
  const key = `tabloom.${name}`;
  const store = create<T>(
    () => tryStorage(() => JSON.parse(localStorage.getItem(key) ?? 'null') as T | null) ?? initial,
  );
  store.subscribe((value) => tryStorage(() => localStorage.setItem(key, JSON.stringify(value))));
  return store;
}
