import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { routesOf } from './handler.ts';
import type { Service } from './service.ts';

/** Longer than a load balancer's usual minute, or it would send a request into a connection that is just closing. */
const keepAliveMs = 75_000;

/** With `behindProxy`, a visitor's address is the one that the proxy added to X-Forwarded-For. */
export async function listen(service: Service, port: number, host: string, behindProxy = false): Promise<Server> {
  const routes = routesOf(service);
  const requestTimeout = Math.ceil(service.limits.requestSeconds * 1000);
  const listener = getRequestListener((request, { incoming }) => {
    const forwarded = behindProxy ? request.headers.get('x-forwarded-for')?.split(',').at(-1)?.trim() : undefined;
    return routes.fetch(request, { address: forwarded || incoming.socket.remoteAddress });
  });
  const timeouts = { requestTimeout, headersTimeout: Math.min(requestTimeout, 10_000), keepAliveTimeout: keepAliveMs };
  const server = createServer(
    { ...timeouts, connectionsCheckingInterval: 500 },
    (request, response) => void listener(request, response),
  );
  await once(server.listen({ port, host, backlog: 4096 }), 'listening');
  // Such as running out of file descriptors, which passes.
  return server.on('error', (error) => service.log(error.message));
}
