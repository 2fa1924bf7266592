import { renew, revoke, signIn, type SignInRequest } from '../../adapters/mcp/oauth.ts';
import { secrets } from '../../storage/secrets.ts';
import { pageNetwork } from './network.ts';
import { reloadSettings, signInPrefix } from './store.ts';

/**
 * One tab at a time changes a sign-in. A refresh token may be good for one use only, and a server that sees it twice
 * ends the whole grant.
 */
async function changing<T>(address: string, change: (id: string) => Promise<T>): Promise<T> {
  const id = signInPrefix + address;
  const result = await navigator.locks.request(`tabloom.${id}`, () => change(id));
  await reloadSettings();
  return result;
}

export async function signInTo(address: string, request: SignInRequest): Promise<void> {
  const server = new URL(address);
  const { token: value, grant } = await signIn(await pageNetwork(), server, request);
  await changing(address, (id) => secrets.put({ id, value, grant, origins: [server.origin] }));
}

/** The token to use in place of one that was refused: another tab's, if that has renewed it meanwhile. */
export function renewSignIn(address: string, refused: string): Promise<string | undefined> {
  return changing(address, async (id) => {
    const stored = await secrets.get(id);
    if (stored?.value !== refused || !stored.grant) return stored?.value;
    const access = await renew(await pageNetwork(), new URL(address), stored.grant);
    await (access ? secrets.put({ ...stored, value: access.token, grant: access.grant }) : secrets.delete(id));
    return access?.token;
  });
}

export async function signOut(address: string): Promise<void> {
  const stored = await changing(address, async (id) => {
    const last = await secrets.get(id);
    await secrets.delete(id);
    return last;
  });
  if (!stored?.grant) return;
  // The tokens are gone from here whether or not their server hears of it.
  await revoke(await pageNetwork(), new URL(address), { token: stored.value, grant: stored.grant }).catch(
    () => undefined,
  );
}
