import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { createHandler, evaluate, loadFlow, runFlow } from '../../src/index.ts';
import { saveFile, saveFlows, startEditor, tabloom } from '../support/command.ts';
import { agent, chainOf, fileOf, output } from '../support/flows.ts';
import { unruly } from '../support/mcp/local-servers.ts';
import { calls, says, startModelServer } from '../support/model-server.ts';

async function startApi() {
  const seen: { request: IncomingMessage; body: Buffer; response: ServerResponse }[] = [];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    seen.push({ request, body, response });
    const { pathname, searchParams } = new URL(request.url!, 'http://api');
    if (pathname === '/go') response.writeHead(307, { location: searchParams.get('to')! }).end();
    else if (pathname === '/stream') response.write('first');
    else if (pathname === '/drop') request.socket.destroy();
    else response.writeHead(201, { 'content-encoding': 'gzip', 'set-cookie': 'a=1' }).end(gzipSync(body));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen };
}

const [api, other] = await Promise.all([startApi(), startApi()]);
const editor = await startEditor(['--relay', api.origin]);
afterAll(() => void editor.child.kill());

async function pass(
  to: string,
  { body = '' as BlobPart, headers = {}, follow = true, via = editor, path = 'relay' } = {},
) {
  const head = JSON.stringify({ to, method: 'POST', headers: Object.entries(headers), follow });
  const response = await fetch(`${via.origin}/local/${path}`, {
    method: 'POST',
    headers: { origin: via.origin, 'tabloom-token': via.token },
    body: new Blob([head, '\n', body]),
  });
  return { response, ...JSON.parse(decodeURIComponent(response.headers.get('tabloom-answer')!)) };
}

test('the relay carries bytes and credentials, and nothing of the page or the command', async () => {
  const body = Uint8Array.from([0, 10, 255, 13, 10, 128]);
  const headers = { authorization: 'Bearer k', 'tabloom-token': editor.token };
  const { status, response } = await pass(`${api.origin}/go?to=/echo`, { body, headers });
  expect([status, new Uint8Array(await response.arrayBuffer())]).toEqual([201, body]);
  expect(response.headers.has('set-cookie')).toBe(false);
  const sent = api.seen.at(-1)!.request.headers;
  expect([sent.authorization, sent.origin, sent['tabloom-token']]).toEqual(['Bearer k', undefined, undefined]);
});

test('it reaches no other origin and not the command, by a redirect neither', async () => {
  expect((await pass(other.origin)).failure.code).toBe('relay.notAllowed');
  expect((await pass(`${editor.origin}/local`)).failure.code).toBe('relay.own');
  expect((await pass(`blob:${api.origin}/x`)).failure.code).toBe('relay.notAllowed');
  for (const follow of [true, false])
    for (const { origin } of [other, editor])
      expect((await pass(`${api.origin}/go?to=${origin}`, { follow })).failure.code).toBe('relay.redirect');
  const allow = (origin: string, headers = {}) => editor.ask('/relay/origins', { origin, allow: true }, headers);
  expect((await allow(editor.origin.replace('127.0.0.1', 'localhost'))).status).toBe(403);
  expect((await allow(other.origin, { origin: other.origin })).status).toBe(403);
  expect((await allow('https://*.shop.test')).status).toBe(400);
  expect(other.seen).toEqual([]);

  await allow(other.origin);
  await pass(`${api.origin}/go?to=${other.origin}`, { headers: { authorization: 'Bearer k' } });
  expect(other.seen.map(({ request }) => request.headers.authorization)).toEqual([undefined]);
  await editor.ask('/relay/origins', { origin: other.origin, allow: false });
  expect((await pass(other.origin)).failure.code).toBe('relay.notAllowed');
});

test('it streams, passes on a cancellation and a break, and sends a dropped request once', async () => {
  for (const isCancelled of [true, false]) {
    const reader = (await pass(`${api.origin}/stream`)).response.body.getReader();
    expect(Buffer.from((await reader.read()).value).toString()).toBe('first');
    const { response } = api.seen.at(-1)!;
    if (isCancelled) await Promise.all([once(response, 'close'), reader.cancel()]);
    else await expect((response.destroy(), reader.read())).rejects.toThrow();
  }
  expect((await pass(`${api.origin}/drop`)).failure.code).toBe('network.dropped');
  expect(api.seen.filter(({ request }) => request.url === '/drop')).toHaveLength(1);
});

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

const mcpFile = saveFile(JSON.stringify({ mcpServers: { mine: { ...unruly, env: { STUBBORN: 1 } } } }));

test.concurrent.for(['SIGINT', 'SIGTERM', 'SIGKILL'] as const)(
  'a local server ends with the command on %s',
  { timeout: 20_000 },
  async (signal, { expect }) => {
    const via = await startEditor(['--mcp', mcpFile]);
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'pid' } });
    const pid = Number(
      /"text":"(\d+)"/.exec(await (await pass('mine', { via, path: 'mcp', body })).response.text())![1],
    );
    expect((await pass(unruly.command, { via, path: 'mcp', body })).failure.code).toBe('stdio.unknown');
    expect(isRunning(pid)).toBe(true);
    via.child.kill(signal);
    await expect.poll(() => isRunning(pid), { timeout: 10_000 }).toBe(false);
  },
);

test.concurrent(
  'run uses the servers of --mcp and then exits, and refuses a flow whose server is missing',
  async ({ expect }) => {
    const model = await startModelServer([calls('slow'), says('Done')]);
    const server = { id: 'm', kind: 'mcp', config: { server: 'mine' } };
    const path = saveFlows(chainOf([agent(['m']), server, output({ text: '{{agent.response}}' })]));
    const env = { OPENAI_BASE_URL: model.baseURL, OPENAI_MODEL: 'test-model' };
    expect(await tabloom(['run', path], env)).toMatchObject({ code: 2, stderr: expect.stringContaining('--mcp FILE') });
    const { code, stderr } = await tabloom(['run', path, '--mcp', mcpFile], env);
    expect([code, model.requests[1].body.messages.at(-1).content]).toEqual([0, 'slow']);
    expect(stderr).toContain('[mine] A banner');
    await model.close();
  },
  20_000,
);

test.concurrent('an entry with a URL is reported by name, and refused if a node names it', async ({ expect }) => {
  const mcpServers = { mine: unruly, hosted: { url: 'https://mcp.test/?key=hidden' } };
  const flags = ['--mcp', saveFile(JSON.stringify({ mcpServers })), '--demo'];
  const using = (server: string) =>
    chainOf([agent(['m']), { id: 'm', kind: 'mcp', config: { server } }, output({ text: '{{agent.response}}' })]);
  const advice = /"hosted" in mcpServers is an address.*in an MCP node/;
  const { code, stderr } = await tabloom(['run', saveFlows(using('mine')), ...flags]);
  expect([code, stderr, stderr.includes('hidden')]).toEqual([0, expect.stringMatching(advice), false]);
  expect((await tabloom(['run', saveFlows(using('hosted')), ...flags])).code).toBe(2);

  const options = { mcpServers, demo: true };
  const { warnings } = await runFlow(loadFlow(fileOf(chainOf([output({ text: 'a' })]))), options);
  expect(warnings.map(({ message }) => message)).toContainEqual(expect.stringMatching(advice));
  const flow = loadFlow(fileOf(using('hosted')));
  await expect(runFlow(flow, options)).rejects.toThrow(advice);
  await expect(evaluate(flow, options)).rejects.toThrow(advice);
  expect(() => createHandler(flow, options)).toThrow(advice);
});
