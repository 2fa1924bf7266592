import { localPath, tokenHeader, type LocalRefusal } from '../../adapters/local/wire.ts';
import { FlowError } from '../../core/failure.ts';
import type { JsonObject } from '../../core/json.ts';
import { errors } from './errors.ts';
import { currentToken, tokenStore } from './token.ts';

function send(token: string, path: string, init: RequestInit = {}): Promise<Response> {
  const headers = new Headers(init.headers);
  headers.set(tokenHeader, token);
  // This mode keeps the token from following a redirect to another origin.
  return fetch(localPath + path, { ...init, headers, mode: 'same-origin', cache: 'no-store' });
}

/** Any site can link here with a token, so only one that the command accepts replaces the one that is kept. */
export async function adoptToken(token: string): Promise<void> {
  const { ok, headers } = await send(token, '');
  if (ok && headers.get('content-type')?.includes('json')) tokenStore.setState(token, true);
}

/** Asks the command that served the page. Throws if it is gone or wants another token. Never give it a flow's path. */
export async function fetchLocal(path: string, init: RequestInit = {}): Promise<Response> {
  const token = await currentToken();
  if (!token) throw new FlowError(errors.noToken());
  const response = await send(token, path, init).catch(() => {
    init.signal?.throwIfAborted();
    throw new FlowError(errors.away());
  });
  if (response.headers.get('www-authenticate') === tokenHeader) throw new FlowError(errors.noToken());
  return response;
}

/** JSON in and JSON out: a GET, or with a body a POST. */
export async function askLocal<T>(path: string, body?: unknown, signal?: AbortSignal): Promise<T> {
  const sent = body === undefined ? {} : { method: 'POST', body: JSON.stringify(body) };
  const response = await fetchLocal(path, { ...sent, signal });
  if (response.ok) return (await response.json()) as T;
  const refusal = (await response.json().catch(() => undefined)) as LocalRefusal | undefined;
  throw new FlowError(errors.failed({ reason: refusal?.error ?? `${response.status}` }));
}

/** What the command offers, by service. Undefined on a hosted page, which is asked nothing. */
export async function localServices(): Promise<JsonObject | undefined> {
  return (await currentToken()) ? askLocal<JsonObject>('') : undefined;
}
