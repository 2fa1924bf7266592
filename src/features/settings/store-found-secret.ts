import type { FoundSecret } from '../../adapters/http/secrets.ts';
import type { CredentialRef } from '../../core/engine/host.ts';
import { namer } from '../../core/flow/edits/names.ts';
import { saveSetting } from './save.ts';
import { currentSettings } from './store.ts';

let turn: Promise<unknown> = Promise.resolve();

/** Keeps a typed secret as a credential for its origin. It never changes an existing one, nor where that may go. */
export function storeFoundSecret(found: FoundSecret): Promise<CredentialRef> {
  // One at a time, or two secrets for one host would take the same name.
  const stored = turn.then(() => store(found));
  turn = stored.catch(() => undefined);
  return stored;
}

async function store({ credential, value, origin }: FoundSecret): Promise<CredentialRef> {
  const { credentials } = await currentSettings();
  const same = credentials.find(
    ({ secret }) => secret?.value === value && (!origin || secret.origins.includes(origin)),
  );
  if (same) return { ...credential, name: same.name };
  const name = freeName(credential.name, credentials, '_');
  const origins = origin ? [origin] : [];
  await saveSetting({ ...credential, kind: 'credential', name, origins }, { value, origins });
  return { ...credential, name };
}

export function freeName(wanted: string, taken: { name: string }[], separator = ' '): string {
  return namer(
    taken.map(({ name }) => name),
    separator,
  )(wanted);
}
