import { createHost } from '../adapters/host/create-host.ts';
import type { Network } from '../adapters/http/network.ts';
import { runCode } from '../adapters/sandbox/browser.ts';
import { onDemand } from '../core/cached.ts';
import type { Host } from '../core/engine/host.ts';
import type { FlowFile } from '../core/flow/types.ts';
import { askingNow } from '../features/waiting/index.ts';
import { pageFiles } from '../storage/files.ts';
import { accessState } from '../storage/state.ts';
import { chooseConnection } from '../workspace/settings/connection.ts';
import { currentSettings, settingsStore } from '../workspace/settings/store.ts';

const knowledge = onDemand(() => import('../workspace/knowledge/search-base.ts'));

/** It follows the settings as they change, so a credential that is deleted is at once out of reach. */
async function pageNetwork(): Promise<Network> {
  await currentSettings();
  const now = settingsStore.getState;
  return {
    base: new URL(document.baseURI),
    credential: (name) => now().credentials.find((credential) => credential.name === name)?.secret,
    credentials: () => now().credentials.flatMap(({ secret }) => secret ?? []),
    relay: (origin) => now().relays.find((relay) => relay.origin === origin)?.address,
  };
}

export async function createPageHost(file: FlowFile): Promise<Host> {
  return createHost({
    connection: chooseConnection,
    network: await pageNetwork(),
    files: pageFiles,
    documents: async () => (await import('../adapters/documents/browser.ts')).reader,
    code: runCode,
    knowledge: async (request, { signal }) => (await knowledge()).searchBase(request, signal),
    state: async (request) => ({ value: await accessState(file.flows[0].id, request) }),
    ...askingNow(file),
  });
}
