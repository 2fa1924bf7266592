import { APIConnectionError } from 'openai/core/error';
import { cached } from '../../core/cached.ts';
import { FlowError } from '../../core/failure.ts';
import { isObject, tryParseJson, type JsonObject } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { connectionDefaults, keysOf, reservedFieldIn, type Connection, type ModelApi } from './connection.ts';
import { errors } from './errors.ts';
import { presetOf, type Preset } from './presets.ts';
import { providerError } from './provider-error.ts';

/** A connection, checked and ready for requests. */
export type Endpoint = Required<Pick<Connection, 'name' | 'maxRequests' | 'maxRetries' | 'idleTimeoutMs'>> & {
  /** Without a query or a final slash. */
  base: string;
  query: string;
  preset: Preset;
  hasKey: boolean;
  /** What the server may quote, and nobody is to see. */
  keys: string[];
  /** The connection's extra fields. */
  extra: JsonObject;
  /** Unset where the model decides. */
  api?: ModelApi;
  /** Adds the connection's headers, and throws unless the status is one of success. */
  fetch: (url: string, init?: RequestInit) => Promise<Response>;
};

const endpoints = new Map<string, Endpoint>();
const endpointsKept = 32;

export function endpointOf(connection: Connection): Endpoint {
  if (endpoints.size >= endpointsKept) endpoints.clear();
  return cached(endpoints, JSON.stringify(connection), () => createEndpoint(connection));
}

function createEndpoint(connection: Connection): Endpoint {
  const { name, body: extra = {} } = connection;
  if (!isObject(extra)) throw new FlowError(errors.badBody({ name }));
  const field = reservedFieldIn(extra);
  if (field) throw new FlowError(errors.reservedField({ name, field }));
  const url = URL.canParse(connection.baseURL) ? new URL(connection.baseURL) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new FlowError(errors.badURL({ name }));
  }
  const base = url.origin + url.pathname.replace(/(\/chat\/completions|\/responses|\/messages)?\/*$/, '');
  const apiKey = connection.apiKey?.trim().replace(/^Bearer +/i, '') ?? '';
  const preset = presetOf(connection);
  const api = connection.api ?? (/\/messages\/*$/.test(url.pathname) ? 'messages' : preset.api);
  const headers = headersOf(connection, apiKey, api === 'messages' || preset.api === 'messages');
  const idleTimeoutMs = connection.idleTimeoutMs || preset.idleTimeoutMs || connectionDefaults.idleTimeoutMs;
  return {
    name,
    base,
    query: url.search,
    preset,
    hasKey: apiKey !== '',
    keys: keysOf(connection),
    extra,
    api,
    fetch: (address, init) => fetchOrThrow(address, { ...init, headers }, connection.send),
    maxRequests: Math.max(1, Math.floor(connection.maxRequests || limits.modelRequests)),
    maxRetries: connection.maxRetries ?? connectionDefaults.maxRetries,
    idleTimeoutMs: Math.min(idleTimeoutMs, limits.timerMs),
  };
}

const anthropicHeaders = { 'anthropic-version': '2023-06-01', 'anthropic-dangerous-direct-browser-access': 'true' };

function headersOf({ name, headers: own }: Connection, apiKey: string, forAnthropic: boolean): Record<string, string> {
  try {
    const headers = new Headers({
      'content-type': 'application/json',
      accept: 'application/json',
      ...(forAnthropic && anthropicHeaders),
    });
    if (apiKey) headers.set('authorization', `Bearer ${apiKey}`);
    if (apiKey && forAnthropic) headers.set('x-api-key', apiKey);
    for (const [key, value] of Object.entries(own ?? {})) headers.set(key, value);
    // `fetch` reads a plain object faster than it reads `Headers`.
    return Object.fromEntries(headers);
  } catch {
    // The platform's message quotes the value.
    throw new FlowError(errors.badHeader({ name }));
  }
}

async function fetchOrThrow(url: string, init: RequestInit, send: Connection['send']): Promise<Response> {
  // Not `redirect: 'error'`, with which Node 20 can lose the abort to garbage collection and a stalled stream never ends.
  const request = { ...init, redirect: 'manual' } as const;
  const response = await (send ? send(new URL(url), request) : fetch(url, request)).catch((cause: Error) => {
    throw new APIConnectionError({ cause });
  });
  if (response.ok) return response;
  const text = await response.text().catch((error: Error) => error.message);
  throw providerError(tryParseJson(text) ?? text, response.status, response.headers);
}
