import { createHost } from '../../adapters/host/create-host.ts';
import type { Network } from '../../adapters/http/network.ts';
import { runCode } from '../../adapters/sandbox/browser.ts';
import type { Host } from '../../core/engine/host.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { onDemand } from '../../core/on-demand.ts';
import { askApproval } from '../trust/approvals.ts';
import { chooseConnection } from './connection.ts';
import { currentSettings, useSettings } from './store.ts';
import { secretValues, withoutSecrets } from './without-secrets.ts';

const knowledge = onDemand(() => import('../knowledge/search-base.ts'));

/** It follows the settings as they change, so a credential that is deleted is at once out of reach. */
async function pageNetwork(): Promise<Network> {
  await currentSettings();
  const now = useSettings.getState;
  return {
    base: new URL(document.baseURI),
    credential: (name) => now().credentials.find((credential) => credential.name === name)?.secret,
    secrets: secretValues,
    relay: (origin) => now().relays.find((relay) => relay.origin === origin)?.address,
  };
}

export async function pageHost(file: FlowFile): Promise<Host> {
  const host = createHost({
    connection: chooseConnection,
    network: await pageNetwork(),
    code: runCode,
    knowledge: async (request, { signal }) => withoutSecrets(await (await knowledge()).searchBase(request, signal)),
    approve: (request, { signal }) => askApproval({ request, flowName: file.flows[0].name }, signal),
  });
  // A model client knows only its own key, but a user may paste any into a prompt.
  return { ...host, model: (request, context) => host.model(withoutSecrets(request), context) };
}
