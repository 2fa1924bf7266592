import { createStore } from 'zustand/vanilla';
import type { Secret } from '../../storage/secrets.ts';
import type { SettingOf } from '../../storage/settings.ts';
import { watchChanges } from '../../storage/transaction.ts';
import { attempt } from '../notices.ts';

/** `secret` is unset when it was kept for another tab only, or the item came from a backup. */
export type SavedConnection = SettingOf<'connection'> & { secret?: Secret };
export type SavedCredential = SettingOf<'credential'> & { secret?: Secret };
export type Relay = { origin: string; address: string };
/** In US dollars for a million tokens. */
export type Price = SettingOf<'price'>;

export interface Settings {
  loaded: boolean;
  connections: SavedConnection[];
  /** Unset while the demo model answers. */
  defaultConnection: SavedConnection | undefined;
  credentials: SavedCredential[];
  relays: Relay[];
  prices: Price[];
}

export const settingsStore = createStore<Settings>(() => ({
  loaded: false,
  connections: [],
  defaultConnection: undefined,
  credentials: [],
  relays: [],
  prices: [],
}));

let latest: Promise<void>;

export function reloadSettings(): Promise<void> {
  const loading: Promise<void> = import('./read-settings.ts')
    .then(({ readSettings }) => readSettings())
    .then((settings) => (latest === loading ? settingsStore.setState(settings) : latest));
  return (latest = loading);
}

/** The settings with every change so far. If storage has been lost since, those that were read before. */
export async function currentSettings(): Promise<Settings> {
  await latest.catch(() => (settingsStore.getState().loaded ? undefined : reloadSettings()));
  return settingsStore.getState();
}

// The storage banner reports a failure, and a run tries again.
reloadSettings().catch(() => undefined);
watchChanges(({ table }) => {
  if (table === 'settings' || table === 'secrets') attempt(reloadSettings);
});

export function findConnection(connections: SavedConnection[], name: string): SavedConnection | undefined {
  return (
    connections.find((connection) => connection.name === name) ??
    connections.find(({ formerNames }) => formerNames.includes(name))
  );
}

/** A server may answer under a dated name, such as `gpt-4o-2024-08-06` for `gpt-4o`. */
export function priceOf(model: string): Price | undefined {
  const { prices } = settingsStore.getState();
  const undated = model.replace(/-\d{4}-?\d\d-?\d\d$/, '');
  return prices.find(({ name }) => name === model) ?? prices.find(({ name }) => name === undated);
}
