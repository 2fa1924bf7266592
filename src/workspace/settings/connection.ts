import type { Connection } from '../../adapters/models/connection.ts';
import { FlowError } from '../../core/failure.ts';
import { errors } from './errors.ts';
import { pageFetch } from './network.ts';
import { webOrigin } from './origins.ts';
import { findConnection, settingsStore, type SavedConnection } from './store.ts';

/** The connection with its key. Throws if the key is missing, or was saved for another origin. */
export function unlock({ secret, ...connection }: SavedConnection): Connection {
  const { name, baseURL } = connection;
  if (connection.keyless) return { ...connection, send: pageFetch };
  if (!secret) throw new FlowError(errors.noKey({ name }));
  const origin = webOrigin(baseURL) ?? baseURL;
  if (!secret.origins.includes(origin)) throw new FlowError(errors.otherOrigin({ name, origin }));
  return { ...connection, apiKey: secret.value, headers: secret.headers, send: pageFetch };
}

export function namedConnection(name: string): Connection {
  const found = findConnection(settingsStore.getState().connections, name);
  if (!found) throw new FlowError(errors.noConnection({ name }));
  return unlock(found);
}

export function chooseConnection(name: string | undefined): Connection | 'demo' {
  const chosen = name || settingsStore.getState().defaultConnection?.name;
  return chosen ? namedConnection(chosen) : 'demo';
}
