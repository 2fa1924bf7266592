import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client';
import { config } from 'zod/mini';
import type { ToolSpec } from '../../core/agent/message.ts';
import { cached } from '../../core/cached.ts';
import { unfinishedKey, type EffectContext, type Effects, type McpServer } from '../../core/engine/host.ts';
import { FlowError, isFatal, toFailure, type Failure } from '../../core/failure.ts';
import { decodeFile } from '../../core/files/carry.ts';
import type { FileValue } from '../../core/files/file.ts';
import { baseName, nameFor } from '../../core/files/media-types.ts';
import { filesOf } from '../../core/files/run-files.ts';
import { propertiesOf, requiredOf, targetOfRef } from '../../core/flow/json-schema.ts';
import { isBigInteger } from '../../core/integers.ts';
import { canonical, isObject, toText, tryParseJson, type Json, type JsonObject } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { resolveUrl, secretsFor, type Network } from '../http/network.ts';
import { withDeadline } from '../http/outbound.ts';
import { redact, withRedaction } from '../http/redact.ts';
import { sendCall, type Attempt } from './call.ts';
import { errors } from './errors.ts';
import { unfinishedOf } from './forms.ts';
import { integersKey } from './integers.ts';

// The MCP client's zod would compile its parsers with `new Function`, which the page's policy forbids.
config({ jitless: true });

/** The `mcpTools` effect: every page of the server's tools, under the server's own names. */
export function listMcpTools(network: Network, request: McpServer, context: EffectContext): Promise<ToolSpec[]> {
  return withRedaction(network, request, context, () =>
    ask(network, request, context, async ({ client, options }) => {
      const { tools } = await client.listTools(undefined, { ...options, cacheMode: 'bypass' });
      const instructions = client.getInstructions()?.trim();
      return tools.map(({ name, title, description, inputSchema }) => ({
        name,
        description: description ?? title ?? '',
        parameters: withAllProperties(inputSchema as JsonObject),
        ...(instructions && { instructions }),
      }));
    }),
  );
}

/** The `mcpCall` effect: the structured content or the text, and both where they say different things. With pictures or other bytes, `{ result, files }`. */
export function callMcpTool(
  network: Network,
  request: Effects['mcpCall']['request'],
  context: EffectContext,
): Promise<Json> {
  return withRedaction(network, request, context, async (): Promise<Json> => {
    const { name } = request;
    const [result, from] = await ask(
      network,
      request,
      context,
      async (attempt) => [await sendCall(request, context, attempt), attempt.from] as const,
    );
    if (result.resultType === 'input_required') return { [unfinishedKey]: unfinishedOf(result as JsonObject, from) };
    const value = valueOf(result);
    if (result.isError) throw new FlowError(errors.tool({ name, reason: toText(value) }));
    const files: FileValue[] = [];
    for (const { stem, base64, type = '' } of result.content.flatMap(bytesIn)) {
      const called = /\.\w+$/.test(stem) ? stem : nameFor(stem, type);
      files.push(await filesOf(context).add(decodeFile(called, base64, type), called));
    }
    return files.length > 0 ? { result: value, files } : value;
  });
}

async function ask<T>(
  network: Network,
  server: McpServer,
  context: EffectContext,
  work: (attempt: Attempt) => Promise<T>,
): Promise<T> {
  const url = resolveUrl(network, server.url, 'mcp');
  // The client library is large, and most flows never need it.
  const { sessionFor } = await import('./session.ts');
  const clean: Attempt['clean'] = (value) => redact(value, secretsFor(network, url));
  const attempt = async (signal: AbortSignal, setClock: Attempt['allow']): Promise<T> => {
    const session = sessionFor(network, url, server);
    const reused = session.connected;
    let hasBegun = false;
    const allow = (ms: number): void => {
      hasBegun = true;
      setClock(ms);
    };
    const options = { signal, timeout: limits.timerMs };
    try {
      return await session.use(signal, (client, fail) =>
        work({ client, options, session, from: server.server ?? url.origin, allow, fail, clean }),
      );
    } catch (error) {
      // A server that forgot the session says 404, or 400 against the specification. Either way the call did not run.
      if (reused && !hasBegun && !signal.aborted && [400, 404].includes(statusOf(error)))
        return attempt(signal, setClock);
      if (isFatal(error)) throw error;
      throw new FlowError(diagnose(error, url, session.connected));
    }
  };
  return withDeadline(url, server.timeoutMs, context.signal, attempt);
}

function valueOf({ content, structuredContent, _meta }: CallToolResult): Json {
  const blocks = content.map(describeBlock);
  const text = blocks.join('\n');
  const data = (_meta?.[integersKey] ?? structuredContent) as Json | undefined;
  if (data === undefined || data === null) return text;
  if (!text.trim()) return data;
  // Python servers wrap what is no object as `result`, and write each item of a list as a block of its own.
  const wrapped = isObject(data) && Object.keys(data).join() === 'result';
  const readings = [tryParseJson(text), text, blocks, blocks.map((block) => tryParseJson(block) ?? block)];
  const copies = readings.flatMap((reading) =>
    reading === undefined ? [] : wrapped ? [reading, { result: reading }] : [reading],
  );
  const copy = copies.find((candidate) => rounded(candidate) === rounded(data));
  if (copy === undefined) return { data, text };
  return /\d{16}/.test(text) ? copy : data;
}

/** A server may round a long id in its data, while the copy that it sends as text still has it whole. */
function rounded(value: Json): string {
  return canonical(JSON.parse(JSON.stringify(value), (_key, part: Json) => (isBigInteger(part) ? Number(part) : part)));
}

function bytesIn(block: ContentBlock): { stem: string; base64: string; type: string | undefined }[] {
  if (block.type === 'image' || block.type === 'audio')
    return [{ stem: block.type, base64: block.data, type: block.mimeType }];
  if (block.type !== 'resource' || 'text' in block.resource) return [];
  const { uri, blob, mimeType } = block.resource;
  return [{ stem: baseName(uri) || 'file', base64: blob, type: mimeType }];
}

/** Bytes become files, and leave only a mark of where they stood in the text. */
function describeBlock(block: ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return `[${block.name}](${block.uri})`;
  if (block.type === 'resource') return 'text' in block.resource ? block.resource.text : `[${block.resource.uri}]`;
  return `[${block.type}: ${block.mimeType}]`;
}

export function statusOf(error: unknown): number {
  return error instanceof Error && 'status' in error ? Number(error.status) : 0;
}

function diagnose(error: unknown, { origin }: URL, connected: boolean): Failure {
  if (error instanceof FlowError) return error.failure;
  const status = statusOf(error);
  if (status === 401 || status === 403) return errors.unauthorized({ origin, status });
  // An error page is no use in a message, and cutting it short could leave half a secret that redaction would miss.
  const { message } = toFailure(error);
  const reason = status && message.length > 500 ? `HTTP ${status}` : message;
  return connected || status === 429 || status >= 500
    ? errors.server({ origin, reason })
    : errors.notMcp({ origin, reason: status ? `HTTP ${status}` : reason });
}

/** Names at the top the parameters that a tool gives only behind a `$ref` or in variants, since no others are passed to it. */
function withAllProperties(root: JsonObject): JsonObject {
  const lift = (part: JsonObject, above: readonly Json[]): JsonObject => {
    const { $ref, ...beside } = part;
    const target = targetOfRef(root, $ref);
    if (!isObject(target) || above.includes(target)) return withVariants(part, (variant) => lift(variant, above));
    const merged: JsonObject = { ...target, ...beside };
    if (target.properties) merged.properties = { ...propertiesOf(target), ...propertiesOf(beside) };
    if (target.required) merged.required = [...new Set([...requiredOf(target), ...requiredOf(beside)])];
    return lift(merged, [...above, target]);
  };
  return lift(root, [root]);
}

function withVariants(schema: JsonObject, lift: (variant: JsonObject) => JsonObject): JsonObject {
  const variants = [schema.anyOf, schema.oneOf, schema.allOf].flat().filter(isObject);
  if (variants.length === 0) return schema;
  const forms = new Map<string, Map<string, Json>>();
  for (const [name, form] of variants.flatMap((variant) => Object.entries(propertiesOf(lift(variant)))))
    cached(forms, name, () => new Map()).set(canonical(form), form);
  const found = [...forms].map(([name, distinct]): [string, Json] => {
    const anyOf = [...distinct.values()];
    return [name, anyOf.length > 1 ? { anyOf } : anyOf[0]!];
  });
  return { ...schema, properties: { ...Object.fromEntries(found), ...propertiesOf(schema) } };
}
