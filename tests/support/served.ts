import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished } from 'vitest';
import { createHandler, loadFlow, openStore, type HandlerOptions } from '../../src/index.ts';
import { saveFlows, scratch, startCommand } from './command.ts';
import { chainOf, code, fileOf, input, output } from './flows.ts';

export const token = 'the-owners-own-token';
export const asOwner = { authorization: `Bearer ${token}` };

export const doubler = chainOf([
  input({ name: 'n', type: 'number', required: true, public: true }, { name: 'rate', type: 'number', default: 2 }),
  code('times', 'return inputs.n * inputs.rate', { inputs: { n: '{{in.n}}', rate: '{{in.rate}}' } }),
  output({ value: '{{times}}' }),
]);

export const chat = chainOf([
  { id: 'in', kind: 'chat-trigger' },
  {
    id: 'agent',
    kind: 'agent',
    inputs: { prompt: '{{in.message}}' },
    config: { systemPrompt: 'Be brief, {{in.userId}}.' },
  },
  { id: 'out', kind: 'answer', inputs: { text: '{{agent.response}}' } },
]);

/** A server of the test's own, closed when the test ends. */
export async function ownServer(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** With a body it is a POST. */
export function clientOf(send: (request: Request) => Promise<Response>, base: string) {
  return async (path: string, body?: unknown, headers: Record<string, string> = {}, more: RequestInit = {}) => {
    const sent = body !== undefined && { method: 'POST', body: typeof body === 'string' ? body : JSON.stringify(body) };
    const response = await send(new Request(new URL(path, base), { ...sent, headers, ...more }));
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('application/json');
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  };
}

/** A flow behind `createHandler`. Two with one `place` are like two processes. */
export function handlerOf(flow: object, options: HandlerOptions = {}, place = scratch('store')) {
  const handler = createHandler(loadFlow(fileOf(flow)), { store: openStore(place), ...options });
  onTestFinished(() => handler.close());
  return Object.assign(clientOf(handler, 'http://localhost'), { handler });
}

/** The built `tabloom serve`. */
export async function startServer(
  flow: object,
  args: string[] = [],
  env: Record<string, string> = {},
  timeout?: number,
) {
  const command = startCommand(['serve', saveFlows(flow), '--port', '0', ...args], env, timeout);
  onTestFinished(() => void command.child.kill('SIGKILL'));
  await expect.poll(() => command.seen.stdout || (command.child.exitCode && command.seen.stderr)).toContain(' is at ');
  const url = /http\S+/.exec(command.seen.stdout)![0];
  return { ...command, url, call: clientOf(fetch, url) };
}

export const eventsIn = (text: string) => [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data));
