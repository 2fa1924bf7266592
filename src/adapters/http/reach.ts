import type { Addressed, CredentialRef } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import { limits } from '../../core/limits.ts';
import { toBase64 } from './base64.ts';
import { diagnose } from './diagnose.ts';
import { errors } from './errors.ts';
import { throughRelay, type Network } from './network.ts';

export type Outgoing = Omit<RequestInit, 'headers'> & { headers: Record<string, string> } & Pick<
    Addressed,
    'credential' | 'slots'
  >;

const redirects = [301, 302, 303, 307, 308];

/** The one way out for HTTP and MCP: adds the credential, takes the relay, and names the cause of a failure. */
export async function reach(network: Network, url: URL, { credential, ...init }: Outgoing): Promise<Response> {
  const headers = new Headers();
  const target = new URL(url);
  for (const [name, value] of Object.entries(init.headers)) setHeader(headers, name, value);
  if (credential) authorize(target, headers, credential, secretFor(network, credential, url));
  const destination = throughRelay(network, target);
  const send = network.fetch ?? fetch;
  const response = await send(destination, {
    ...init,
    headers,
    redirect: credential ? 'manual' : 'follow',
    // A flow must not act with the user's cookies, nor tell a server which page it runs in.
    credentials: 'omit',
    referrerPolicy: 'no-referrer',
  }).catch((error: unknown) => {
    init.signal?.throwIfAborted();
    throw error instanceof FlowError ? error : new FlowError(diagnose(error, destination, network.base));
  });
  if (credential && (response.type === 'opaqueredirect' || redirects.includes(response.status))) {
    await response.body?.cancel();
    throw new FlowError(errors.redirect({ origin: url.origin, name: credential.name }));
  }
  return response;
}

function secretFor(network: Network, { name }: CredentialRef, { origin, host }: URL): string {
  const stored = network.credential(name);
  if (!stored) throw new FlowError(errors.noCredential({ name }));
  const allowed = host && stored.origins.some((entry) => URL.canParse(entry) && new URL(entry).origin === origin);
  if (!allowed) throw new FlowError(errors.wrongOrigin({ name, origin }));
  return stored.value.trim();
}

function authorize(url: URL, headers: Headers, { name, type, key }: CredentialRef, secret: string): void {
  if (type === 'bearer') return setHeader(headers, 'Authorization', `Bearer ${secret}`);
  if (type === 'basic') return setHeader(headers, 'Authorization', `Basic ${toBase64(secret)}`);
  if (!key) throw new FlowError(errors.noCredentialKey({ name }));
  if (type === 'header') return setHeader(headers, key, secret);
  // `searchParams` would rewrite the rest of the query, which must go out as written.
  const others = url.search
    .slice(1)
    .split('&')
    .filter((pair) => pair && !new URLSearchParams(pair).has(key));
  url.search = [...others, `${encodeURIComponent(key)}=${encodeURIComponent(secret)}`].join('&');
}

function setHeader(headers: Headers, name: string, value: string): void {
  try {
    headers.set(name, value);
  } catch {
    throw new FlowError(errors.badHeader({ name }));
  }
}

/** Gives `work` a signal that aborts on Stop or when time is up, and leaves no timer behind. */
export async function withDeadline<T>(
  { origin }: URL,
  timeoutMs: number,
  stop: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  stop.throwIfAborted();
  const controller = new AbortController();
  const onStop = (): void => controller.abort(stop.reason);
  const onTime = (): void => controller.abort(new FlowError(errors.timeout({ origin, seconds: timeoutMs / 1000 })));
  const timer = setTimeout(onTime, Math.min(timeoutMs, limits.timerMs));
  stop.addEventListener('abort', onStop);
  try {
    return await work(controller.signal);
  } catch (error) {
    controller.signal.throwIfAborted();
    throw error;
  } finally {
    clearTimeout(timer);
    stop.removeEventListener('abort', onStop);
  }
}
