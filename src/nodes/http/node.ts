import * as z from 'zod/mini';
import type { HttpRequest, HttpResponse } from '../../core/engine/host.ts';
import { defineKind, withReferences, type NodeContext } from '../../core/engine/kind.ts';
import { FlowError } from '../../core/failure.ts';
import { json, jsonObject, whole } from '../../core/flow/shape.ts';
import { toText, type JsonObject } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { reads } from '../../core/references/parse.ts';
import { buildBody, contentTypes, isBlank } from './body.ts';
import { credential, serverFindings } from './credential.ts';
import { errors } from './errors.ts';
import { buildUrl, queryOf, withQuery } from './url.ts';

export const methods = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'] as const;

const config = z.object({
  method: z._default(z.pipe(z.string().check(z.toUpperCase()), z.enum(methods)), 'GET'),
  url: withReferences(z._default(z.string(), '')),
  query: withReferences(z._default(jsonObject, {})),
  headers: withReferences(z._default(jsonObject, {})),
  body: withReferences(z._default(json, null)),
  bodyType: z._default(z.enum(['json', 'form', 'text']), 'json'),
  credential: z.optional(credential),
  timeoutMs: z._default(whole(1, limits.timerMs), limits.httpMs),
  acceptAnyStatus: z._default(z.boolean(), false),
});

type Config = z.infer<typeof config>;

export const http = defineKind({
  kind: 'http',
  config,
  outputs: () => [{ name: 'body' }, { name: 'status', type: 'number' }, { name: 'headers', type: 'object' }],
  problems({ config }) {
    const unsent = !allowsBody(config) && !isBlank(config.body);
    const body = { at: ['config', 'body'], failure: errors.bodyWithGet({ method: config.method }), warning: true };
    return [...serverFindings(config), ...(unsent ? [body] : [])];
  },
  forModel: (output) => ({ status: (output as HttpResponse).status, body: (output as HttpResponse).body }),
  retriesItself: true,
  run(context) {
    const { span, config, node } = context;
    const request = buildRequest(context);
    return context.retry(span, async (isLast) => {
      const response = await span.perform('http', request);
      const { status, body } = response;
      if (config.acceptAnyStatus ? isLast || !node.retry?.statuses?.includes(status) : status < 400) return response;
      const [url = ''] = request.url.split('?');
      throw new FlowError(errors.status({ method: request.method, url, status, body: toText(body).slice(0, 500) }));
    });
  },
});

function allowsBody({ method }: Config): boolean {
  return method !== 'GET' && method !== 'HEAD';
}

function buildRequest(context: NodeContext<Config>): HttpRequest {
  const { config } = context;
  const { method, credential, timeoutMs } = config;
  const headers = buildHeaders(context.resolve(config.headers) as JsonObject);
  const loose = looseArguments(context);
  let url = withQuery(buildUrl(config.url, context), context.resolve(config.query) as JsonObject);
  let { bodyType } = config;
  let body = allowsBody(config) && !isBlank(config.body) ? buildBody(config.body, bodyType, context) : undefined;
  if (!allowsBody(config) || method === 'DELETE') {
    const fixed = queryOf(url);
    url = withQuery(url, Object.fromEntries(loose.filter(([name]) => !fixed.has(name))));
  } else if (body === undefined && loose.length > 0) {
    bodyType = 'json';
    body = JSON.stringify(Object.fromEntries(loose));
  }
  const typed = Object.keys(headers).some((name) => name.toLowerCase() === 'content-type');
  if (body !== undefined && !typed) headers['content-type'] = contentTypes[bodyType];
  return { method, url, headers, body, credential, timeoutMs };
}

function buildHeaders(values: JsonObject): Record<string, string> {
  const present = Object.entries(values).filter(([name, value]) => name && value !== null);
  return Object.fromEntries(
    present.map(([name, value]) => {
      const text = toText(value).trim();
      if (/[^\t -~\u0080-\u00ff]/.test(text)) throw new FlowError(errors.header({ name }));
      return [name, text];
    }),
  );
}

/** A tool's arguments that no reference uses. */
function looseArguments({ call, planNode }: NodeContext<Config>): [string, JsonObject[string]][] {
  if (call?.role !== 'tool') return [];
  const own = planNode.references.filter(({ reference, at }) => reads(reference, 'inputs') && at[0] !== 'tool');
  const used = new Set(own.map(({ reference }) => reference.path[0]));
  return used.has(undefined) ? [] : Object.entries(call.arguments).filter(([name]) => !used.has(name));
}
