import { OpenAI } from 'openai/client';
import type { APIError } from 'openai/core/error';
import { FlowError } from '../../core/failure.ts';
import { limits } from '../../core/limits.ts';
import { redactor } from '../http/redact.ts';
import { connectionDefaults, type Connection } from './connection.ts';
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
  /** For what the server says in an error, which may quote the key. */
  withoutKey: (said: string) => string;
  client: OpenAI;
};

type Built = Awaited<ReturnType<OpenAI['buildRequest']>>;

class Client extends OpenAI {
  /** The SDK's own version spends its time on headers, which are all replaced. */
  override async buildRequest({ method, path, body, signal }: Parameters<OpenAI['buildRequest']>[0]): Promise<Built> {
    const req = { method, body, signal } as Built['req'];
    return { req, url: this.baseURL + path, timeout: limits.timerMs };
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

/** What people type for a server that needs no key. In an error these are ordinary words, as in "ollama pull". */
const standIn = /^(ollama|lm-?studio|vllm|llama|local|test|none|empty|dummy|not-needed|anything|placeholder)$/i;

const endpoints = new Map<string, Endpoint>();
const endpointsKept = 32;

export function endpointOf(connection: Connection): Endpoint {
  const key = JSON.stringify(connection);
  const endpoint = endpoints.get(key) ?? createEndpoint(connection);
  if (endpoints.size >= endpointsKept) endpoints.clear();
  endpoints.set(key, endpoint);
  return endpoint;
}

function createEndpoint(connection: Connection): Endpoint {
  const { name } = connection;
  const url = URL.canParse(connection.baseURL) ? new URL(connection.baseURL) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new FlowError(errors.badURL({ name }));
  }
  const base = url.origin + url.pathname.replace(/(\/chat\/completions|\/responses)?\/*$/, '');
  const apiKey = connection.apiKey?.trim() ?? '';
  const preset = presetOf(connection);
  const headers = headersOf(connection, preset, apiKey);
  const client = new Client({
    baseURL: base,
    // The SDK's headers would hold this stand-in, what it read from the environment, and some that fail a preflight.
    apiKey: 'unused',
    // Not `redirect: 'error'`, with which Node 20 can lose the abort to garbage collection and a stalled stream never ends.
    fetch: (input, init) => fetch(input, { ...init, headers, redirect: 'manual' }),
    dangerouslyAllowBrowser: true,
    maxRetries: 0,
    logLevel: 'off',
  });
  const secretHeaders = Object.entries(connection.headers ?? {}).filter(([key]) => /key|auth|token|secret/i.test(key));
  const keys = [apiKey, ...secretHeaders.map(([, value]) => value.replace(/^Bearer /i, ''))];
  return {
    name,
    base,
    query: url.search,
    preset,
    hasKey: apiKey !== '',
    withoutKey: redactor(keys.filter((key) => !standIn.test(key))),
    client,
    maxRequests: Math.max(1, Math.floor(connection.maxRequests || limits.modelRequests)),
    maxRetries: connection.maxRetries ?? connectionDefaults.maxRetries,
    idleTimeoutMs: Math.min(
      connection.idleTimeoutMs || preset.idleTimeoutMs || connectionDefaults.idleTimeoutMs,
      limits.timerMs,
    ),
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
