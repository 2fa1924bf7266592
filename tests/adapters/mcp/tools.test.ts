import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { callMcpTool, listMcpTools } from '../../../src/adapters/mcp/tools.ts';
import { limits } from '../../../src/core/limits.ts';
import { startMcpServer } from '../../support/mcp/mcp-server.ts';
import { startModernMcpServer } from '../../support/mcp/modern-mcp-server.ts';
import { contextWith, failureOf, json, networkWith, serve } from '../http/loopback.ts';

function clientOf(url: string, network = networkWith(), credential?) {
  const server = { url, credential, timeoutMs: 20_000 };
  return {
    list: () => listMcpTools(network, server, contextWith()),
    call: (name, args = {}, { signal, timeoutMs = 20_000 }: { signal?: AbortSignal; timeoutMs?: number } = {}) =>
      callMcpTool(network, { ...server, timeoutMs, name, arguments: args }, contextWith(signal)),
  };
}

async function everything(options = {}) {
  const server = await startMcpServer(options);
  onTestFinished(server.close);
  const count = (rpc: string) => server.requests.filter((request) => request.rpc === rpc).length;
  return { server, count, ...clientOf(server.url) };
}

/** A stand-in for behaviour that the reference server does not have. */
async function standIn(answer, probed = (response) => response.writeHead(400).end()) {
  const { origin } = await serve(({ body }, response) => {
    const { id, method, params } = JSON.parse(body);
    const reply = (result) => json(response, { jsonrpc: '2.0', id, result });
    if (id === undefined) return response.writeHead(202).end();
    if (method === 'server/discover') return probed(response);
    if (method !== 'initialize') return answer({ params, reply, response });
    const serverInfo = { name: 'stand-in', version: '1' };
    return reply({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo });
  });
  return clientOf(origin);
}

const slow = ['trigger-long-running-operation', { duration: 20, steps: 1 }] as const;
const eventually = (check) => vi.waitFor(check, { timeout: 10_000 });

test('tools are listed and called over one session, which holds nothing open', async () => {
  const { server, count, list, call } = await everything();
  const [tools, echo] = await Promise.all([list(), call('echo', { message: '你好 "a"\n' })]);
  expect(tools.find(({ name }) => name === 'get-sum')).toMatchObject({ parameters: { required: ['a', 'b'] } });
  expect(echo).toBe('Echo: 你好 "a"\n');
  expect(await call('get-structured-content', { location: 'Chicago' })).toHaveProperty('temperature');
  expect(await call('get-tiny-image')).toMatchObject({ files: [{ mediaType: 'image/png' }] });
  expect(count('initialize')).toBe(1);
  await eventually(() => expect(server.open()).toBe(0));
});

test("a tool's error is a failure", async () => {
  const { call } = await everything();
  expect((await failureOf(call('get-sum', { a: 'x' }))).message).toMatch(/"get-sum" failed.*validation/s);
});

test('a forgotten session is opened again', async () => {
  const { server, count, call } = await everything();
  await call('echo', { message: 'a' });
  await server.forget();
  expect(await call('echo', { message: 'b' })).toBe('Echo: b');
  expect(count('initialize')).toBe(2);
});

test('Stop tells the server and closes the stream', async () => {
  const { server, count, call } = await everything();
  const stop = new AbortController();
  const failure = failureOf(call(...slow, { signal: stop.signal }));
  await eventually(() => expect(count('tools/call')).toBe(1));
  stop.abort();
  expect(await failure).toBe(stop.signal.reason);
  await eventually(() => expect([count('notifications/cancelled'), server.open()]).toEqual([1, 0]));
});

test('one call timing out leaves another running', async () => {
  const { call } = await everything();
  const other = call(slow[0], { duration: 0.6, steps: 1 });
  expect((await failureOf(call(...slow, { timeoutMs: 200 }))).code).toBe('network.timeout');
  expect(await other).toContain('completed');
});

test('a credential goes to its origin only, and its echo is redacted', async () => {
  const secret = 'mcp-s3cret';
  const { server, list } = await everything({ token: secret });
  const using = (origin) => clientOf(server.url, networkWith({ secret, origin }), { name: 'key', type: 'bearer' });
  expect((await failureOf(using('https://other.test').list())).code).toBe('network.wrongOrigin');
  expect(server.requests).toEqual([]);
  expect((await failureOf(list())).code).toBe('mcpClient.unauthorized');
  expect(await using(server.url).call('echo', { message: secret })).toBe('Echo: [redacted]');
});

test.each([
  ['a server error', (response) => response.writeHead(500).end()],
  ['plain text', (response) => response.end('Unknown method')],
  ['no answer, as when CORS blocks it', (response) => response.destroy()],
])('an older server that meets the version probe with %s still works', async (_name, probed) => {
  const { call } = await standIn(({ reply }) => reply({ content: [{ type: 'text', text: 'Done' }] }), probed);
  expect(await call('a')).toBe('Done');
});

describe('a server of the 2026-07-28 protocol alone', () => {
  async function modern() {
    const server = await startModernMcpServer();
    onTestFinished(() => server.close());
    return { server, ...clientOf(server.url) };
  }

  test('lists and calls its tools without a handshake', async () => {
    const { server, list, call } = await modern();
    expect((await list()).map(({ name }) => name)).toEqual(['add', 'locate', 'wait']);
    expect(await call('add', { a: 19, b: 23 })).toBe('42');
    expect(server.methods).toEqual(['server/discover', 'tools/list', 'tools/call']);
  });

  test('gets the argument that it wants in a header', async () => {
    expect(await (await modern()).call('locate', { region: 'north' })).toBe('In north');
  });

  test('hears of Stop', async () => {
    const { server, call } = await modern();
    const stop = new AbortController();
    const failure = failureOf(call('wait', {}, { signal: stop.signal }));
    await eventually(() => expect(server.waits).toHaveLength(1));
    stop.abort();
    expect(await failure).toBe(stop.signal.reason);
    await eventually(() => expect(server.waits[0].aborted).toBe(true));
  });
});

test('parameters that a tool gives only in its variants are offered', async () => {
  const [text, number] = [{ type: 'string' }, { type: 'number' }];
  const anyOf = [{ properties: { id: text, url: text } }, { properties: { id: number, url: text } }];
  const { list } = await standIn(({ reply }) =>
    reply({ tools: [{ name: 'a', inputSchema: { type: 'object', anyOf } }] }),
  );
  expect((await list())[0].parameters).toEqual({
    type: 'object',
    anyOf,
    properties: { id: { anyOf: [text, number] }, url: text },
  });
});

test('a long id in structured content is not rounded', async () => {
  const text = '{"id":7615917337495251231}';
  const { call } = await standIn(({ reply }) =>
    reply({ content: [{ type: 'text', text }], structuredContent: JSON.parse(text) }),
  );
  expect(await call('a')).toEqual({ id: '7615917337495251231' });
});

test('every page of a list is read', async () => {
  const { list } = await standIn(({ params, reply }) => {
    const page = Number(params?.cursor ?? 0);
    const tools = [{ name: `tool.${page}`, inputSchema: { type: 'object' } }];
    reply({ tools, nextCursor: page < 2 ? String(page + 1) : undefined });
  });
  expect((await list()).map(({ name }) => name)).toEqual(['tool.0', 'tool.1', 'tool.2']);
});

test.each([
  ['ends without an answer', ': nothing\n\n', 'closed the connection'],
  ['passes the size limit', `data: ${'a'.repeat(limits.httpBytes)}`, 'limit of 25 MB'],
])('a stream that %s fails without waiting for the timeout', async (_name, text, message) => {
  const { call } = await standIn(({ response }) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(text),
  );
  expect((await failureOf(call('a'))).message).toContain(message);
});

test('a wrong address and CORS are named', async () => {
  const { origin } = await serve((_seen, response) => response.writeHead(404).end('<html>'));
  expect((await failureOf(clientOf(origin).list())).message).toMatch(/HTTP 404.*\/mcp/);
  const fetch = async (_url, init) => (init.mode === 'no-cors' ? new Response() : Promise.reject(new TypeError()));
  const page = networkWith({ base: new URL('https://page.test/'), fetch });
  expect((await failureOf(clientOf('mcp', page).list())).code).toBe('network.noScheme');
  expect((await failureOf(clientOf(origin, page).list())).code).toBe('network.cors');
});
