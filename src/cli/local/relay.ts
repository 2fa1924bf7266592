import type { IncomingMessage } from 'node:http';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { fromCause } from '../../adapters/http/diagnose.ts';
import { errors as networkErrors } from '../../adapters/http/errors.ts';
import { isWeb } from '../../adapters/http/network.ts';
import { errors } from '../../adapters/local/errors.ts';
import { tokenHeader, type PassedRequest } from '../../adapters/local/wire.ts';
import { FlowError } from '../../core/failure.ts';
import { answerPassed } from './answer.ts';
import type { LocalRoutes, LocalService } from './guard.ts';

const redirects = [301, 302, 303, 307, 308];
const mostRedirects = 20;
const thisMachine = /^(?:127\.[\d.]+|0\.0\.0\.0|\[::1?\]|\[::ffff:(?:7f\w\w:\w+|0:0)\]|(?:.+\.)?localhost\.?)$/;

/** Sends the page's requests to the origins that the user has allowed, and to no others. */
export function relayService(given: string[] = []): LocalService {
  const allowed = new Set(given.map((text) => originOf(text, '--relay')));
  const routes: LocalRoutes = new Hono();
  routes.post('/', (context) =>
    answerPassed(context, (request, body, signal) => {
      const mayReach = (url: URL): boolean =>
        isWeb(url) && allowed.has(url.origin) && !isOwn(url, context.env.incoming);
      const { origin } = new URL(request.to);
      if (isOwn(new URL(request.to), context.env.incoming)) throw new FlowError(errors.own({ origin }));
      if (!mayReach(new URL(request.to))) throw new FlowError(errors.notAllowed({ origin }));
      return forward(request, body, signal, mayReach);
    }),
  );
  routes.post('/origins', async (context) => {
    const asked = await context.req.json<{ origin: string; allow: boolean }>();
    const origin = originOf(asked.origin, 'The relay');
    if (!asked.allow) allowed.delete(origin);
    else if (isOwn(new URL(origin), context.env.incoming)) throw new HTTPException(403, errors.own({ origin }));
    else allowed.add(origin);
    return context.json([...allowed]);
  });
  return { routes, about: () => [...allowed] };
}

/** A path or a wildcard is refused, since it would not mean what its writer hoped. */
function originOf(text: string, asker: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && isWeb(url) && url.href === `${url.origin}/` && !url.host.includes('*')) return url.origin;
  throw new HTTPException(400, {
    message: `${asker} needs one origin, such as https://api.example.com, but got "${text}".`,
  });
}

/** Under any other name for this machine, the command refuses the request by its `Host`. */
function isOwn({ host, hostname, port }: URL, { headers, socket }: IncomingMessage): boolean {
  return host === headers.host || (Number(port || 80) === socket.localPort && thisMachine.test(hostname));
}

/** Follows redirects as `fetch` does, but checks each. One that leads elsewhere is refused even if the page would follow it. */
async function forward(
  { to, method, headers: written, follow }: PassedRequest,
  bytes: Buffer<ArrayBuffer>,
  signal: AbortSignal,
  mayReach: (url: URL) => boolean,
): Promise<Response> {
  const headers = new Headers(written);
  for (const name of [tokenHeader, 'host']) headers.delete(name);
  let url = new URL(to);
  let body = bytes.length > 0 ? bytes : undefined;
  for (let count = 0; ; count++) {
    const { origin } = url;
    const response = await fetch(url, { method, headers, body, signal, redirect: 'manual' }).catch((error: Error) => {
      const cause = fromCause(error.cause instanceof Error ? error.cause : error, origin);
      // After a redirect, "refused" would pass for a request that reached nobody.
      throw new FlowError(count > 0 ? networkErrors.unreachable({ origin, reason: cause.message }) : cause);
    });
    const { status } = response;
    const location = redirects.includes(status) ? response.headers.get('location') : null;
    if (location === null) return response;
    const next = URL.canParse(location, url) ? new URL(location, url) : undefined;
    if (next && mayReach(next) && !follow) return response;
    await response.body?.cancel();
    if (!next || !mayReach(next)) throw new FlowError(errors.redirect({ origin, target: next?.origin ?? '–' }));
    if (count === mostRedirects)
      throw new FlowError(networkErrors.unreachable({ origin, reason: 'too many redirects' }));
    if (next.origin !== origin)
      for (const name of ['authorization', 'proxy-authorization', 'cookie']) headers.delete(name);
    if (status === 303 ? method !== 'HEAD' : status < 303 && method === 'POST') {
      [method, body] = ['GET', undefined];
      headers.delete('content-type');
    }
    url = next;
  }
}
