import pLimit from 'p-limit';
import type { NewCredential } from '../../adapters/secrets/new-credential.ts';
import type { CredentialRef } from '../../core/engine/host.ts';
import { sameJson } from '../../core/json.ts';
import { changeTabSecrets, secrets, type Secret } from '../../storage/secrets.ts';
import { settingId, settings, toRecord, type SettingsItem } from '../../storage/settings.ts';
import { putNext } from '../../storage/table.ts';
import { write } from '../../storage/transaction.ts';
import { freeName } from './free-name.ts';
import { currentSettings, relayPrefix, reloadSettings, type Relay, type SavedConnection } from './store.ts';

type SecretPart = Omit<Secret, 'id'>;

/** Writes an item with its secret, in place of the one that was called `earlierName`. */
export async function saveSetting(item: SettingsItem, secret?: SecretPart, earlierName = item.name): Promise<void> {
  const record = toRecord(item);
  const ids = [record.id, settingId({ ...item, name: earlierName })];
  const kept = secret && { ...secret, id: record.id };
  await write(['settings', 'secrets'], async (transaction) => {
    const current = await transaction(settings).get(record.id);
    await Promise.all(ids.flatMap((id) => [transaction(settings).delete(id), transaction(secrets).delete(id)]));
    await putNext(transaction(settings), record, current);
    if (kept && !kept.tabOnly) await putNext(transaction(secrets), kept);
  });
  changeTabSecrets(ids, kept?.tabOnly ? kept : undefined);
  await reloadSettings();
}

/** Adds a credential under a free name, and gives that. It is chosen in the transaction, so no two tabs share one. */
export async function addCredential(wanted: CredentialRef, secret: SecretPart): Promise<string> {
  const { id, name } = await write(['settings', 'secrets'], async (transaction) => {
    const others = (await transaction(settings).list()).filter(({ kind }) => kind === 'credential');
    const free = freeName(wanted.name, others, '_');
    const record = toRecord({ ...wanted, kind: 'credential', name: free, origins: secret.origins });
    await putNext(transaction(secrets), { ...secret, id: record.id });
    return putNext(transaction(settings), record);
  });
  changeTabSecrets([id]);
  await reloadSettings();
  return name;
}

export async function deleteSetting(item: SettingsItem): Promise<void> {
  const id = settingId(item);
  changeTabSecrets([id]);
  await write(['settings', 'secrets'], (transaction) =>
    Promise.all([transaction(settings).delete(id), transaction(secrets).delete(id)]),
  );
  await (item.kind === 'connection' ? nameTheDefault() : currentSettings());
}

/**
 * Stores the current default by name. After a renaming or deletion it is only a fallback, and would change when a
 * connection is added.
 */
async function nameTheDefault(): Promise<void> {
  const { defaultConnection } = await currentSettings();
  if (defaultConnection) await setDefaultConnection(defaultConnection.name);
}

/** An empty name chooses the demo model. */
export function setDefaultConnection(connection: string): Promise<void> {
  return saveSetting({ kind: 'default', name: 'model', connection });
}

export async function saveConnection(
  connection: SavedConnection,
  secret: SecretPart | undefined,
  earlier?: SavedConnection,
): Promise<void> {
  const { connections } = await currentSettings();
  const names = earlier ? [...earlier.formerNames, earlier.name] : [];
  const formerNames = names.filter((name) => name !== connection.name);
  // A secret that the form left alone may have been changed in another tab since the form opened.
  const untouched = secret && sameJson(secret, earlier?.secret, ['id', 'revision']);
  const now = untouched ? connections.find(({ name }) => name === earlier?.name) : undefined;
  const { keyless } = now ?? connection;
  await saveSetting({ ...connection, formerNames, keyless }, now ? now.secret : secret, earlier?.name);
  if (connections.length === 0) await setDefaultConnection(connection.name);
  else if (earlier && earlier.name !== connection.name) await nameTheDefault();
}

export async function saveRelay({ origin, address }: Relay): Promise<void> {
  await secrets.put({ id: relayPrefix + origin, value: address, origins: [] });
}

export function deleteRelay({ origin }: Relay): Promise<void> {
  return secrets.delete(relayPrefix + origin);
}

// One at a time, or a secret that is found twice would be stored twice.
const oneAtATime = pLimit(1);

/** Keeps a typed secret as a credential for its origin. It never changes an existing one, nor where that may go. */
export function storeFoundSecret(found: NewCredential): Promise<CredentialRef> {
  return oneAtATime(findOrAddCredential, found);
}

async function findOrAddCredential({ credential, value, origin }: NewCredential): Promise<CredentialRef> {
  const { credentials } = await currentSettings();
  const same = credentials.find(
    ({ secret }) => secret?.value === value && (!origin || secret.origins.includes(origin)),
  );
  if (same) return { ...credential, name: same.name };
  return { ...credential, name: await addCredential(credential, { value, origins: origin ? [origin] : [] }) };
}
