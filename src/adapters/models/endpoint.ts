import { APIConnectionError } from 'openai/core/error';
import { cached } from '../../core/cached.ts';
import { FlowError } from '../../core/failure.ts';
import { isObject, tryParseJson, type JsonObject } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { connectionDefaults, keysOf, reservedFieldIn, type Connection, type ModelApi } from './connection.ts';
import { errors } from './errors.ts';
import { presetOf, type Preset } from './presets.ts';
import { providerError } from './provider-error.ts';
import { transmit, type Incoming, type Outgoing } from './transport.ts';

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
  send: (url: string, body: string | undefined, signal: AbortSignal) => Promise<Incoming>;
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
    send: (address, body, signal) =>
      sendOrThrow(address, { method: body ? 'POST' : 'GET', headers, body, signal }, connection.send),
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

async function sendOrThrow(url: string, request: Outgoing, through: Connection['send']): Promise<Incoming> {
  const response = await transmit(url, request, through).catch((cause: Error) => {
    throw new APIConnectionError({ cause });
  });
  if (response.status >= 200 && response.status < 300) return response;
  const text = await readText(response).catch((error: Error) => error.message);
  throw providerError(tryParseJson(text) ?? text, response.status, new Headers(response.headers));
}

async function readText({ body }: Incoming): Promise<string> {
  const decoder = new TextDecoder();
  let text = '';
  for await (const chunk of body) text += decoder.decode(chunk, { stream: true });
  return text;
}
