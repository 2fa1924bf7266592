import * as z from 'zod/mini';
import {
  unfinishedKey,
  type Effects,
  type FormAnswer,
  type McpServer,
  type ServerForm,
  type Unfinished,
} from '../../core/engine/host.ts';
import { defineKind, withReferences, type NodeContext } from '../../core/engine/kind.ts';
import { FlowError } from '../../core/failure.ts';
import { jsonObject, whole } from '../../core/flow/shape.ts';
import { isObject, type Json } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { credential, serverFindings } from '../http/credential.ts';
import { headerFindings } from '../http/problems.ts';
import { Reader, type Read } from '../http/reader.ts';
import { addressed, buildHeaders } from '../http/request.ts';
import { buildUrl } from '../http/url.ts';
import { errors } from './errors.ts';
import { fillIn } from './form.ts';

const mostRounds = 20;
/** Gives a server that is not ready, and asks nothing, time before the next round. */
const roundGapMs = 250;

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
  mayAsk: true,
  effect: (context) => ({ type: 'mcp', ...callOf(context) }),
  async run(context) {
    const { span, approved } = context;
    const { type: _type, ...request } = approved?.type === 'mcp' ? approved : { type: 'mcp', ...callOf(context) };
    let result = await send(context, request);
    for (let round = 0; isObject(result) && isObject(result[unfinishedKey]); round++) {
      if (round === mostRounds) throw new FlowError(errors.endless({ name: request.name, limit: mostRounds }));
      const { forms, ...state } = result[unfinishedKey] as Unfinished;
      const answers: [string, FormAnswer][] = [];
      for (const [key, form] of Object.entries(forms)) answers.push([key, await fillIn(span, form, false)]);
      if (answers.length === 0) await span.sleep(roundGapMs);
      result = await send(context, { ...request, resumes: { answers: Object.fromEntries(answers), ...state } });
    }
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

async function send({ span, redactions }: Context, request: Effects['mcpCall']['request']): Promise<Json> {
  let isVerbatim = false;
  const result = await span.perform('mcpCall', request, ({ type }) => (isVerbatim ||= type === 'verbatim'), {
    fillIn: (form: ServerForm) => fillIn(span, form, true),
  });
  redactions.add(result, isVerbatim);
  return result;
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
