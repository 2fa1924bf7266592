import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { RequestListener } from 'node:http';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { Hono, type HonoRequest } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { localPath, tokenHeader } from '../../adapters/local/wire.ts';
import type { Json } from '../../core/json.ts';

export type LocalRoutes = Hono<{ Bindings: HttpBindings }>;

/** Something that the command does for its page. `about` is what the page is told of it. */
export type LocalService = { routes: LocalRoutes; about: () => Json };

/** A browser says where a request comes from, and no page can forge that. It leaves `Origin` out of a page's own GET. */
function isFromOwnPage(request: HonoRequest): boolean {
  const origin = request.header('origin');
  if ((request.header('sec-fetch-site') ?? 'same-origin') !== 'same-origin') return false;
  return origin === undefined ? request.method === 'GET' : origin === `http://${request.header('host')}`;
}

function isToken(given: string | undefined, token: string): boolean {
  const [a, b] = [Buffer.from(given ?? ''), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Offers each service at `/local/NAME`, to the page that has the token. The caller has checked `Host`. */
export function guard(services: Record<string, LocalService>): { token: string; listener: RequestListener } {
  const token = randomBytes(24).toString('base64url');
  const app: LocalRoutes = new Hono<{ Bindings: HttpBindings }>().basePath(localPath);
  app.use(async (context, next) => {
    if (!isFromOwnPage(context.req)) return context.json({ error: 'Only the page that tabloom serves may ask.' }, 403);
    if (!isToken(context.req.header(tokenHeader), token))
      return context.json({ error: 'Open the address that tabloom printed.' }, 401, {
        'www-authenticate': tokenHeader,
      });
    context.header('cache-control', 'no-store');
    return next();
  });
  app.get('/', (context) =>
    context.json(Object.fromEntries(Object.entries(services).map(([name, { about }]) => [name, about() as unknown]))),
  );
  for (const [name, { routes }] of Object.entries(services)) app.route(`/${name}`, routes);
  app.notFound((context) => context.json({ error: 'tabloom was not started with this.' }, 404));
  app.onError((error, context) =>
    context.json({ error: error.message }, error instanceof HTTPException ? error.status : 500),
  );
  const answer = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  return { token, listener: (request, response) => void answer(request, response) };
}
