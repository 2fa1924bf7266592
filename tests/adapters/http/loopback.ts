import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import type { Network } from '../../../src/adapters/http/network.ts';

export type Seen = { method: string; url: string; headers: IncomingHttpHeaders; body: string };

/** A server on loopback for the length of one test. By default it echoes the request as JSON. */
export async function serve(answer = (seen: Seen, response: ServerResponse): unknown => json(response, seen)) {
  const requests: Seen[] = [];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    const seen = { method: request.method!, url: request.url!, headers: request.headers, body };
    requests.push(seen);
    answer(seen, response);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const close = async () => {
    server.closeAllConnections();
    await new Promise((resolve) => server.close(resolve));
  };
  onTestFinished(close);
  return { origin, requests, close };
}

export function json(response: ServerResponse, value: unknown, status = 200) {
  return response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}

/** A network whose one credential, `key`, may go to `origin`. */
export function networkWith({
  secret = '',
  origin = '',
  ...rest
}: Partial<Network> & { secret?: string; origin?: string } = {}): Network {
  return {
    base: new URL('file:///package/public/'),
    credential: (name) => (secret && name === 'key' ? { value: secret, origins: [origin] } : undefined),
    credentials: () => [{ value: secret, origins: [origin] }],
    ...rest,
  };
}

export const contextWith = (signal = new AbortController().signal) => ({ signal, span: 'test', report: () => {} });

export const failureOf = (work: Promise<unknown>) =>
  work.then(
    () => Promise.reject(new Error('It did not fail.')),
    (error) => error.failure ?? error,
  );
