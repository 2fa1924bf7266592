import { createStore } from 'zustand/vanilla';
import { listSecrets, type Secret } from '../../storage/secrets.ts';
import { listSettings, settingId, type SettingsItem, type SettingsItemOf } from '../../storage/settings.ts';
import { watchChanges } from '../../storage/transaction.ts';
import { attempt } from '../notices.ts';

/** `secret` is unset when it was kept for another tab only, or the item came from a backup. */
export type SavedConnection = SettingsItemOf<'connection'> & { secret?: Secret };
export type SavedCredential = SettingsItemOf<'credential'> & { secret?: Secret };
export type Relay = { origin: string; address: string };
/** In US dollars for a million tokens. */
export type Price = SettingsItemOf<'price'>;

/** A relay is kept among the secrets, under this prefix and its origin. */
export const relayPrefix = 'relay ';

/** So is a sign-in, under this one and its server's address. */
export const signInPrefix = 'sign-in ';

/** A relay's address when it is the command that serves the page. */
export const localRelay = 'tabloom';

export interface Settings {
  loaded: boolean;
  connections: SavedConnection[];
  /** Unset while the demo model answers. */
  defaultConnection: SavedConnection | undefined;
  credentials: SavedCredential[];
  relays: Relay[];
  signIns: (Secret & { address: string })[];
  prices: Price[];
}

export const settingsStore = createStore<Settings>(() => ({
  loaded: false,
  connections: [],
  defaultConnection: undefined,
  credentials: [],
  relays: [],
  signIns: [],
  prices: [],
}));

let latest: Promise<void>;

export function reloadSettings(): Promise<void> {
  const loading: Promise<void> = readSettings().then((settings) =>
    latest === loading ? settingsStore.setState(settings) : latest,
  );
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

async function readSettings(): Promise<Settings> {
  const [items, stored] = await Promise.all([listSettings(), listSecrets()]);
  const secrets = new Map(stored.map((secret) => [secret.id, secret]));
  const all = <Kind extends SettingsItem['kind']>(kind: Kind): SettingsItemOf<Kind>[] =>
    items.filter((item): item is SettingsItemOf<Kind> => item.kind === kind);

  const connections = all('connection').map((item) => ({ ...item, secret: secrets.get(settingId(item)) }));
  const credentials = all('credential').map((item) => {
    const secret = secrets.get(settingId(item));
    return { ...item, secret, origins: secret?.origins ?? item.origins };
  });
  const relays = stored
    .filter(({ id }) => id.startsWith(relayPrefix))
    .map(({ id, value }) => ({ origin: id.slice(relayPrefix.length), address: value }));
  const signIns = stored
    .filter(({ id }) => id.startsWith(signInPrefix))
    .map((secret) => ({ ...secret, address: secret.id.slice(signInPrefix.length) }));
  const chosen = all('default')[0]?.connection;
  const defaultConnection = chosen === '' ? undefined : (findConnection(connections, chosen ?? '') ?? connections[0]);
  return { loaded: true, connections, defaultConnection, credentials, relays, signIns, prices: all('price') };
}
