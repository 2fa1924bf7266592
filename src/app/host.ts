import { createHost } from '../adapters/host/create-host.ts';
import { runCode } from '../adapters/sandbox/browser.ts';
import { onDemand } from '../core/cached.ts';
import type { Host } from '../core/engine/host.ts';
import type { FlowFile } from '../core/flow/types.ts';
import { askingNow } from '../features/waiting/index.ts';
import { pageFiles } from '../storage/files.ts';
import { accessState } from '../storage/state.ts';
import { chooseConnection } from '../workspace/settings/connection.ts';
import { pageNetwork } from '../workspace/settings/network.ts';

const knowledge = onDemand(() => import('../workspace/knowledge/search-base.ts'));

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
