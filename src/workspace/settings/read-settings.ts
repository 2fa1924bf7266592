import { listSecrets } from '../../storage/secrets.ts';
import { listSettings, settingId, type Setting, type SettingOf } from '../../storage/settings.ts';
import { findConnection, type Settings } from './store.ts';

export const relayPrefix = 'relay ';

export async function readSettings(): Promise<Settings> {
  const [items, stored] = await Promise.all([listSettings(), listSecrets()]);
  const secrets = new Map(stored.map((secret) => [secret.id, secret]));
  const all = <Kind extends Setting['kind']>(kind: Kind): SettingOf<Kind>[] =>
    items.filter((item): item is SettingOf<Kind> => item.kind === kind);

  const connections = all('connection').map((item) => ({ ...item, secret: secrets.get(settingId(item)) }));
  const credentials = all('credential').map((item) => {
    const secret = secrets.get(settingId(item));
    return { ...item, secret, origins: secret?.origins ?? item.origins };
  });
  const relays = stored
    .filter(({ id }) => id.startsWith(relayPrefix))
    .map(({ id, value }) => ({ origin: id.slice(relayPrefix.length), address: value }));
  const chosen = all('default')[0]?.connection;
  const defaultConnection = chosen === '' ? undefined : (findConnection(connections, chosen ?? '') ?? connections[0]);
  return { loaded: true, connections, defaultConnection, credentials, relays, prices: all('price') };
}
