import type { Network } from '../../adapters/http/network.ts';
import { currentSettings, settingsStore } from './store.ts';

/** It follows the settings as they change, so a credential that is deleted is at once out of reach. */
export async function pageNetwork(): Promise<Network> {
  await currentSettings();
  const now = settingsStore.getState;
  return {
    base: new URL(document.baseURI),
    credential: (name) => now().credentials.find((credential) => credential.name === name)?.secret,
    credentials: () => now().credentials.flatMap(({ secret }) => secret ?? []),
    relay: (origin) => now().relays.find((relay) => relay.origin === origin)?.address,
  };
}
