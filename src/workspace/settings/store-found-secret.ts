import type { NewCredential } from '../../adapters/secrets/new-credential.ts';
import type { CredentialRef } from '../../core/engine/host.ts';
import { addCredential } from './save.ts';
import { currentSettings } from './store.ts';

let turn: Promise<unknown> = Promise.resolve();

/** Keeps a typed secret as a credential for its origin. It never changes an existing one, nor where that may go. */
export function storeFoundSecret(found: NewCredential): Promise<CredentialRef> {
  // One at a time, or a secret that is found twice would be stored twice.
  const stored = turn.then(() => store(found));
  turn = stored.catch(() => undefined);
  return stored;
}

async function store({ credential, value, origin }: NewCredential): Promise<CredentialRef> {
  const { credentials } = await currentSettings();
  const same = credentials.find(
    ({ secret }) => secret?.value === value && (!origin || secret.origins.includes(origin)),
  );
  if (same) return { ...credential, name: same.name };
  return { ...credential, name: await addCredential(credential, { value, origins: origin ? [origin] : [] }) };
}
