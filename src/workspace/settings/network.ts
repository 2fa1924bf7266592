import type { Network } from '../../adapters/http/network.ts';
import { onDemand } from '../../core/cached.ts';
import { currentToken } from '../local/token.ts';
import { currentSettings, localRelay, settingsStore } from './store.ts';

const relay = onDemand(() => import('../local/relay.ts'));

/** The page's `fetch`, for flows and models. A hosted page has no local relay, and loads none of it. */
export async function pageFetch(url: URL | RequestInfo, init: RequestInit = {}): Promise<Response> {
  return url instanceof URL && (await currentToken()) ? (await relay()).fetchOrRelay(url, init) : fetch(url, init);
}

/** It follows the settings as they change, so a credential that is deleted is at once out of reach. */
export async function pageNetwork(): Promise<Network> {
  await currentSettings();
  const now = settingsStore.getState;
  return {
    base: new URL(document.baseURI),
    credential: (name) => now().credentials.find((credential) => credential.name === name)?.secret,
    credentials: () => [...now().credentials.flatMap(({ secret }) => secret ?? []), ...now().signIns],
    signIn(address) {
      const { grant, value: token = '' } = now().signIns.find((signIn) => signIn.address === address) ?? {};
      const renew = async (): Promise<string | undefined> =>
        (await import('./sign-ins.ts')).renewSignIn(address, token);
      return grant && { id: grant.id, token, renew };
    },
    relay: (origin) => now().relays.find((each) => each.origin === origin && each.address !== localRelay)?.address,
    fetch: pageFetch,
    askLocalServer: async (name, init) => (await import('../local/pass-on.ts')).askLocalServer(name, init),
  };
}
