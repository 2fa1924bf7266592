import { addressedTo } from '../../core/agent/handoff.ts';
import { onDemand } from '../../core/cached.ts';
import type { EffectHandlers, Host } from '../../core/engine/host.ts';
import { memoryFiles, type FileStore } from '../../core/files/file.ts';
import { newId } from '../../core/new-id.ts';
import type { DocumentReader } from '../documents/document.ts';
import type { Network } from '../http/network.ts';
import type { Connection } from '../models/connection.ts';
import { waitForAnswer } from './nobody.ts';
import { sleep } from './sleep.ts';

/** What differs between the page, the command and the library. */
export type HostParts = Pick<EffectHandlers, 'code' | 'knowledge' | 'state' | 'approve'> & {
  /** The connection of that name, or the default one. Throws if there is none: the demo model never stands in. */
  connection: (name: string | undefined) => Connection | 'demo';
  network: Network;
  /** Loads the document reader of this platform. */
  documents: () => Promise<DocumentReader>;
  /** Default: in memory, for as long as the Host lasts. */
  files?: FileStore;
  /** Default: the run waits. */
  ask?: EffectHandlers['ask'];
};

const models = onDemand(() => import('../models/ask.ts'));
const demo = onDemand(() => import('../models/demo/demo-model.ts'));
const http = onDemand(() => import('../http/send.ts'));
const reading = onDemand(() => import('../documents/effect.ts'));
const mcp = onDemand(() => import('../stdio/local-server.ts'));

export function createHost({
  connection,
  network,
  documents,
  files = memoryFiles(),
  code,
  knowledge,
  state,
  approve,
  ask = waitForAnswer,
}: HostParts): Host {
  const { timeOrigin } = performance;
  return {
    async model(asked, context) {
      // Only as it is sent, so that recordings hold the history that the agents share.
      const request = context.speaker ? { ...asked, messages: addressedTo(context.speaker, asked.messages) } : asked;
      const chosen = connection(request.connection);
      return chosen === 'demo'
        ? (await demo()).askDemoModel(request, context, documents)
        : (await models()).askModel(chosen, request, context, documents);
    },
    http: async (request, context) => (await http()).sendHttp(network, request, context),
    document: async (request, context) => (await reading()).readForNode(await documents(), request, context),
    mcpTools: async (request, context) => (await mcp()).listMcpTools(network, request, context),
    mcpCall: async (request, context) => (await mcp()).callMcpTool(network, request, context),
    files,
    code,
    knowledge,
    state,
    approve,
    ask,
    moment: async () => ({ time: new Date().toISOString(), id: newId() }),
    now: () => timeOrigin + performance.now(),
    sleep,
  };
}
