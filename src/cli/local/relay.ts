import { request as requestPlainly, type IncomingMessage, type RequestOptions } from 'node:http';
import { request as requestSecurely } from 'node:https';
import { pipeline } from 'node:stream';
import { constants, createBrotliDecompress, createUnzip } from 'node:zlib';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { fromCause } from '../../adapters/http/diagnose.ts';
import { errors as networkErrors } from '../../adapters/http/errors.ts';
import { isWeb } from '../../adapters/http/network.ts';
import { errors } from '../../adapters/local/errors.ts';
import { tokenHeader, type PassedRequest } from '../../adapters/local/wire.ts';
import { FlowError } from '../../core/failure.ts';
import { answerPassed, type Answer } from './answer.ts';
import type { LocalRoutes, LocalService } from './guard.ts';

const redirects = [301, 302, 303, 307, 308];
const mostRedirects = 20;
const notForwarded = [tokenHeader, 'host', 'connection', 'content-length', 'transfer-encoding', 'upgrade'];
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
  bytes: Buffer,
  signal: AbortSignal,
  mayReach: (url: URL) => boolean,
): Promise<Answer> {
  const headers: Record<string, string> = { accept: '*/*', 'accept-encoding': 'gzip, br', 'user-agent': 'tabloom' };
  for (const [name, value] of written)
    if (!notForwarded.includes(name.toLowerCase())) headers[name.toLowerCase()] = value;
  let url = new URL(to);
  let body = bytes.length > 0 ? bytes : undefined;
  for (let count = 0; ; count++) {
    const { origin } = url;
    const response = await send(url, { method, headers, signal }, body).catch((error: Error) => {
      const cause = fromCause(error, origin);
      // After a redirect, "refused" would pass for a request that reached nobody.
      throw new FlowError(count > 0 ? networkErrors.unreachable({ origin, reason: cause.message }) : cause);
    });
    const { statusCode: status = 0 } = response;
    const location = redirects.includes(status) ? response.headers.location : undefined;
    if (location === undefined) return answerOf(response, url);
    const next = URL.canParse(location, url) ? new URL(location, url) : undefined;
    if (next && mayReach(next) && !follow) return answerOf(response, url);
    response.destroy();
    if (!next || !mayReach(next)) throw new FlowError(errors.redirect({ origin, target: next?.origin ?? '–' }));
    if (count === mostRedirects)
      throw new FlowError(networkErrors.unreachable({ origin, reason: 'too many redirects' }));
    if (next.origin !== origin)
      for (const name of ['authorization', 'proxy-authorization', 'cookie']) delete headers[name];
    if (status === 303 ? method !== 'HEAD' : status < 303 && method === 'POST') {
      [method, body] = ['GET', undefined];
      delete headers['content-type'];
    }
    url = next;
  }
}

/** Not `fetch`, which takes several times as long for each request. */
function send(url: URL, options: RequestOptions, body: Buffer | undefined): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const request = (url.protocol === 'https:' ? requestSecurely : requestPlainly)(url, options, resolve);
    // Node frames the body of a DELETE only if it is told the length.
    if (body) request.setHeader('content-length', body.length);
    request.on('error', reject).end(body);
  });
}

function answerOf(response: IncomingMessage, { href: url }: URL): Answer {
  const { statusCode: status = 0, headers } = response;
  const encoding = headers['content-encoding']?.toLowerCase() ?? '';
  // These settings let a body be empty, as that of a HEAD request is.
  const decoder = /^(?:(?:x-)?gzip|deflate)$/.test(encoding)
    ? createUnzip({ finishFlush: constants.Z_SYNC_FLUSH })
    : encoding === 'br' && createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH });
  // An error in the pipeline reaches whoever reads the decoder.
  const body = decoder ? pipeline(response, decoder, () => undefined) : response;
  return { status, url, body, headers: Object.entries(headers).map(([name, value]) => [name, String(value)]) };
}
