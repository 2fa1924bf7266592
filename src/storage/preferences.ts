import { createStore, type StoreApi } from 'zustand/vanilla';

/** Runs an access to localStorage or sessionStorage, which throw when blocked or full. Undefined if it did. */
export function tryStorage<T>(access: () => T): T | undefined {
  try {
    return access();
  } catch {
    return undefined;
  }
}

const keyOf = (name: string): string => `tabloom.${name}`;

function read<T>(name: string): T | undefined {
  return tryStorage(() => JSON.parse(localStorage.getItem(keyOf(name)) ?? 'null') as T | null) ?? undefined;
}

/**
 * A store for a small choice that is needed before the first paint, and so lives in localStorage.
 * Where the browser blocks that, the choice lasts until the tab closes.
 */
export function createPreference<T>(name: string, initial: T): StoreApi<T> {
  const store = createStore<T>(() => read(name) ?? initial);
  store.subscribe((value) => tryStorage(() => localStorage.setItem(keyOf(name), JSON.stringify(value))));
  return store;
}

export function forgetPreference(name: string): void {
  tryStorage(() => localStorage.removeItem(keyOf(name)));
}

/** Calls `listener` when another tab changes the preference. */
export function watchPreference<T>(name: string, listener: (value: T) => void): void {
  globalThis.addEventListener?.('storage', ({ key }) => {
    // Not the event's value, which may be out of date: setting that would store it again, over the newer choice.
    const value = key === keyOf(name) ? read<T>(name) : undefined;
    if (value !== undefined) listener(value);
  });
}
