import * as z from 'zod/mini';
import type { Effects, McpServer } from '../../core/engine/host.ts';
import { defineKind, withReferences, type NodeContext } from '../../core/engine/kind.ts';
import { jsonObject, whole } from '../../core/flow/shape.ts';
import { limits } from '../../core/limits.ts';
import { credential, serverFindings } from '../http/credential.ts';
import { headerFindings } from '../http/problems.ts';
import { Reader, type Read } from '../http/reader.ts';
import { addressed, buildHeaders } from '../http/request.ts';
import { buildUrl } from '../http/url.ts';
import { errors } from './errors.ts';

const config = z.object({
  /** A name among the user's own `mcpServers`. It takes the place of the URL, the headers and the credential. */
  server: z.optional(z.string()),
  url: withReferences(z._default(z.string(), '')),
  headers: withReferences(z._default(jsonObject, {})),
  credential: z.optional(credential),
  /** The server's own names for the tools to offer. Unset for all of them. */
  allow: z.optional(z.array(z.string())),
  timeoutMs: z._default(whole(1, limits.timerMs), limits.httpMs),
});

export const mcp = defineKind({
  kind: 'mcp',
  config,
  problems: ({ config }) =>
    config.server ? [] : [...serverFindings(config, 'mcp'), ...headerFindings(config.headers)],
  unused: ({ server }) => (server ? ['url', 'headers', 'credential'].map((key) => ['config', key]) : []),
  async offers(context) {
    const { span, node, config } = context;
    const tools = await span.perform('mcpTools', serverOf(config, new Reader(context)));
    const missing = config.allow?.filter((name) => !tools.some((tool) => tool.name === name)) ?? [];
    if (missing.length > 0)
      span.emit({ type: 'warning', warning: errors.missingTools({ node: node.name, tools: missing.join(', ') }) });
    return tools.filter(({ name }) => config.allow?.includes(name) ?? true);
  },
  resources: { localServer: 'server', url: 'url', headers: 'headers', credential: 'credential' },
  changesData: () => true,
  sendsArguments: true,
  effect: (context) => ({ type: 'mcp', ...callOf(context) }),
  async run(context) {
    const { span, approved, redactions } = context;
    const { type: _type, ...request } = approved?.type === 'mcp' ? approved : { type: 'mcp', ...callOf(context) };
    let isVerbatim = false;
    const result = await span.perform('mcpCall', request, ({ type }) => (isVerbatim ||= type === 'verbatim'));
    redactions.add(result, isVerbatim);
    return result;
  },
});

export type Config = z.infer<typeof config>;
type Context = NodeContext<Config>;

export function serverOf(config: Config, reader: { read: Read; redacted?: string }): McpServer {
  const { server, timeoutMs } = config;
  const { redacted } = reader;
  if (server) return { server, url: `stdio:${server}`, timeoutMs, ...(redacted !== undefined && { redacted }) };
  const parts = { url: buildUrl(config.url, reader.read), headers: buildHeaders(config.headers, reader.read) };
  return addressed(config, parts, reader.redacted);
}

function callOf(context: Context): Effects['mcpCall']['request'] {
  const call = context.call!;
  const { offered = '', arguments: given } = call;
  const integers = context.sentIntegers;
  const reader = new Reader(context);
  reader.noteRedacted(call, Object.keys(given));
  const server = serverOf(context.config, reader);
  return { ...server, name: offered, arguments: given, ...(integers.length > 0 && { integers }) };
}
