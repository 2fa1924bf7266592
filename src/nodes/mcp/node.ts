import * as z from 'zod/mini';
import type { McpServer } from '../../core/engine/host.ts';
import { defineKind, withReferences, type NodeContext } from '../../core/engine/kind.ts';
import { whole } from '../../core/flow/shape.ts';
import { limits } from '../../core/limits.ts';
import { credential, serverFindings } from '../http/credential.ts';
import { buildUrl } from '../http/url.ts';
import { errors } from './errors.ts';

const config = z.object({
  url: withReferences(z._default(z.string(), '')),
  credential: z.optional(credential),
  /** The server's own names for the tools to offer. Unset for all of them. */
  allow: z.optional(z.array(z.string())),
  timeoutMs: z._default(whole(1, limits.timerMs), limits.httpMs),
});

export const mcp = defineKind({
  kind: 'mcp',
  config,
  problems: ({ config }) => serverFindings(config),
  async offers(context) {
    const { span, node, config } = context;
    const tools = await span.perform('mcpTools', serverOf(context));
    const missing = config.allow?.filter((name) => !tools.some((tool) => tool.name === name)) ?? [];
    if (missing.length > 0)
      span.emit({ type: 'warning', warning: errors.missingTools({ node: node.name, tools: missing.join(', ') }) });
    return tools.filter(({ name }) => config.allow?.includes(name) ?? true);
  },
  run(context) {
    const { offered = '', arguments: args } = context.call!;
    return context.span.perform('mcpCall', { ...serverOf(context), name: offered, arguments: args });
  },
});

function serverOf(context: NodeContext<z.infer<typeof config>>): McpServer {
  const { url, credential, timeoutMs } = context.config;
  return { url: buildUrl(url, context), credential, timeoutMs };
}
