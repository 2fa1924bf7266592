import { keysOf } from '../../adapters/models/connection.ts';
import { recordCleaner } from '../../adapters/secrets/records.ts';
import type { KnownSecret } from '../../adapters/secrets/suspects.ts';
import { settingsStore } from './store.ts';

/** A shorter key is taken for a placeholder, not a secret. */
const shortestKey = 8;

/** Every stored key and credential. A placeholder key such as "ollama" is an ordinary word, and is left out. */
export function storedSecrets(): KnownSecret[] {
  const { connections, credentials, signIns } = settingsStore.getState();
  const keys = connections.flatMap(({ name, secret }) =>
    keysOf({ apiKey: secret?.value, headers: secret?.headers })
      .filter(({ length }) => length >= shortestKey)
      .map((value) => ({ name, value })),
  );
  const tokens = signIns.flatMap(({ address: name, value: token, grant }) =>
    [token, grant?.refreshToken, grant?.client.client_secret].flatMap((value) => (value ? { name, value } : [])),
  );
  return [
    ...keys,
    ...tokens,
    ...credentials.flatMap(({ name, secret }) => (secret ? { name, value: secret.value } : [])),
  ];
}

let clean: ReturnType<typeof recordCleaner> | undefined;
settingsStore.subscribe(() => (clean = undefined));

/** A copy of a trace or recording without the stored secrets. Never for a flow, a conversation or a result. */
export function cleanRecord<T>(value: T): T {
  clean ??= recordCleaner(storedSecrets().map(({ value }) => value));
  return clean(value);
}
