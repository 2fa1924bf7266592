import { OpenAI } from 'openai/client';
import type { APIError } from 'openai/core/error';
import { cached } from '../../core/cached.ts';
import { FlowError } from '../../core/failure.ts';
import { isObject, type JsonObject } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { connectionDefaults, keysOf, reservedFieldIn, type Connection } from './connection.ts';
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
  client: OpenAI;
};

type Built = Awaited<ReturnType<OpenAI['buildRequest']>>;

class Client extends OpenAI {
  constructor(
    baseURL: string,
    private readonly headers: Headers,
  ) {
    // The SDK's headers would hold this stand-in, what it read from the environment, and some that fail a preflight.
    super({ baseURL, apiKey: 'unused', dangerouslyAllowBrowser: true, maxRetries: 0, logLevel: 'off' });
  }

  /** The SDK's own version spends its time on headers, which are all replaced. */
  override async buildRequest({ method, path, body, signal }: Parameters<OpenAI['buildRequest']>[0]): Promise<Built> {
    const req = { method: method.toUpperCase(), body, signal } as Built['req'];
    return { req, url: this.baseURL + path, timeout: limits.timerMs };
  }

  /** Each request has its own signal and time limit already. The SDK's own version would add a second of each. */
  override fetchWithTimeout(url: RequestInfo, init: RequestInit | undefined): Promise<Response> {
    // Not `redirect: 'error'`, with which Node 20 can lose the abort to garbage collection and a stalled stream never ends.
    return fetch(url, { ...init, headers: this.headers, redirect: 'manual' });
  }

  /** The SDK's own version loses a body that has no top-level `error`. */
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return providerError(body ?? text, status, headers);
  }
}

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
  const base = url.origin + url.pathname.replace(/(\/chat\/completions|\/responses)?\/*$/, '');
  const apiKey = connection.apiKey?.trim().replace(/^Bearer +/i, '') ?? '';
  const preset = presetOf(connection);
  const headers = headersOf(connection, preset, apiKey);
  const idleTimeoutMs = connection.idleTimeoutMs || preset.idleTimeoutMs || connectionDefaults.idleTimeoutMs;
  return {
    name,
    base,
    query: url.search,
    preset,
    hasKey: apiKey !== '',
    keys: keysOf(connection),
    extra,
    client: new Client(base, headers),
    maxRequests: Math.max(1, Math.floor(connection.maxRequests || limits.modelRequests)),
    maxRetries: connection.maxRetries ?? connectionDefaults.maxRetries,
    idleTimeoutMs: Math.min(idleTimeoutMs, limits.timerMs),
  };
}

function headersOf({ name, headers: own }: Connection, preset: Preset, apiKey: string): Headers {
  try {
    const headers = new Headers({ 'content-type': 'application/json', accept: 'application/json', ...preset.headers });
    if (apiKey) headers.set('authorization', `Bearer ${apiKey}`);
    if (apiKey && preset.keyHeader) headers.set(preset.keyHeader, apiKey);
    for (const [key, value] of Object.entries(own ?? {})) headers.set(key, value);
    return headers;
  } catch {
    // The platform's message quotes the value.
    throw new FlowError(errors.badHeader({ name }));
  }
}
