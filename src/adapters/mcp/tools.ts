import type { CallToolResult, Client, ContentBlock, RequestOptions } from '@modelcontextprotocol/client';
import type { ToolSpec } from '../../core/agent/message.ts';
import type { EffectContext, Effects, McpServer } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import { canonical, toText, tryParseJson, type Json, type JsonObject } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { resolveUrl, type Network } from '../http/network.ts';
import { withDeadline } from '../http/reach.ts';
import { redacting } from '../http/redact.ts';
import { diagnose, statusOf } from './diagnose.ts';
import { errors } from './errors.ts';
import './no-eval.ts';
import { withAllProperties } from './parameters.ts';

/** The `mcpTools` effect: every page of the server's tools, under the server's own names. */
export function listMcpTools(network: Network, request: McpServer, context: EffectContext): Promise<ToolSpec[]> {
  return redacting(network.secrets(), context.signal, async () => {
    const { tools } = await ask(network, request, context, (client, options) =>
      client.listTools(undefined, { ...options, cacheMode: 'bypass' }),
    );
    return tools.map(({ name, title, description, inputSchema }) => ({
      name,
      description: description ?? title ?? '',
      parameters: withAllProperties(inputSchema as JsonObject),
    }));
  });
}

/** The `mcpCall` effect: the structured content if there is any, else the text. */
export function callMcpTool(
  network: Network,
  request: Effects['mcpCall']['request'],
  context: EffectContext,
): Promise<Json> {
  return redacting(network.secrets(), context.signal, async () => {
    const { name } = request;
    const result = await ask(network, request, context, (client, options) =>
      client.callTool({ name, arguments: request.arguments }, options),
    );
    const structured = result.structuredContent as Json | undefined;
    if (result.isError) throw new FlowError(errors.tool({ name, reason: textOf(result) || toText(structured) }));
    return unrounded(structured, textOf(result)) ?? textOf(result);
  });
}

async function ask<T>(
  network: Network,
  { url: written, credential, timeoutMs }: McpServer,
  context: EffectContext,
  work: (client: Client, options: RequestOptions) => Promise<T>,
): Promise<T> {
  const url = resolveUrl(network, written);
  // The client library is large, and most flows never need it.
  const { sessionFor } = await import('./session.ts');
  const attempt = async (signal: AbortSignal): Promise<T> => {
    const session = sessionFor(network, url, credential);
    const reused = session.connected;
    try {
      return await session.use(signal, (client) => work(client, { signal, timeout: limits.timerMs }));
    } catch (error) {
      // A server that forgot the session says 404, or 400 against the specification. Either way the call did not run.
      if (reused && !signal.aborted && [400, 404].includes(statusOf(error))) return attempt(signal);
      throw new FlowError(diagnose(error, url, session.connected));
    }
  };
  return withDeadline(url, timeoutMs, context.signal, attempt);
}

/** The client library rounds a long id, but the copy that servers also send as text still has it whole. */
function unrounded(structured: Json | undefined, text: string): Json | undefined {
  const exact = /\d{16}/.test(text) ? tryParseJson(text) : undefined;
  return exact !== undefined && canonical(JSON.parse(text)) === canonical(structured) ? exact : structured;
}

function textOf({ content }: CallToolResult): string {
  return content.map(describeBlock).join('\n');
}

/** A tool's result reaches the model as text, where a picture's base64 would only burn tokens. */
function describeBlock(block: ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return `[${block.name}](${block.uri})`;
  if (block.type === 'resource') return 'text' in block.resource ? block.resource.text : `[${block.resource.uri}]`;
  return `[${block.type}: ${block.mimeType}]`;
}
