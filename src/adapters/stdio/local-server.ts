import type { ToolSpec } from '../../core/agent/message.ts';
import { cached } from '../../core/cached.ts';
import type { EffectContext, Effects, McpServer } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import type { Json } from '../../core/json.ts';
import type { Network } from '../http/network.ts';
import * as client from '../mcp/tools.ts';
import { endedMark, errors, withheldMark } from './errors.ts';

/** The MCP client wants an address. Nothing is ever sent to this one. */
const origin = 'http://stdio.invalid';

const bridged = new WeakMap<Network, Network>();

/** The `mcpTools` effect, for a server at a URL or a local one. */
export function listMcpTools(network: Network, server: McpServer, context: EffectContext): Promise<ToolSpec[]> {
  return reachServer(network, server, (...reached) => client.listMcpTools(...reached, context));
}

/** The `mcpCall` effect, for either sort. */
export function callMcpTool(
  network: Network,
  call: Effects['mcpCall']['request'],
  context: EffectContext,
): Promise<Json> {
  return reachServer(network, call, (...reached) => client.callMcpTool(...reached, context));
}

/** Runs an exchange with an MCP server. For a local one, `work` gets a network that leads only to the bridge. */
async function reachServer<Request extends McpServer, T>(
  network: Network,
  request: Request,
  work: (network: Network, request: Request) => Promise<T>,
): Promise<T> {
  const { server: name } = request;
  if (name === undefined) return work(network, request);
  const { base, askLocalServer } = network;
  if (!askLocalServer) throw new FlowError(errors.hosted({ name }));
  const local = cached(bridged, network, (): Network => ({
    base,
    credential: () => undefined,
    credentials: () => [{ value: withheldMark, origins: [origin] }],
    fetch: (url, init = {}) => askLocalServer(new URL(url as URL).searchParams.get('name') ?? '', init),
  }));
  try {
    return await work(local, { ...request, url: `${origin}/?name=${encodeURIComponent(name)}` });
  } catch (error) {
    if (!(error instanceof FlowError) || error.failure.values.origin !== origin) throw error;
    const { code, message, values } = error.failure;
    const detail = typeof values.reason === 'string' ? values.reason.split(endedMark)[1] : undefined;
    if (detail !== undefined) throw new FlowError(errors.ended({ name, detail }));
    const { url } = request;
    throw new FlowError({ code, message: message.replaceAll(origin, () => url), values: { ...values, origin: url } });
  }
}
