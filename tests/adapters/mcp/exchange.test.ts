import type { ServerResponse } from 'node:http';
import { expect, test } from 'vitest';
import { callMcpTool, listMcpTools } from '../../../src/adapters/mcp/tools.ts';
import { agent, chainOf } from '../../support/flows.ts';
import { run } from '../../support/run.ts';
import { calls as callsTool, says, scriptedModel } from '../../support/scripted-model.ts';
import { contextWith, failureOf, json, networkWith, serve } from '../http/loopback.ts';

async function mcpServer({
  result = {} as object,
  tools = [] as object[],
  answer = undefined as ((id: number, response: ServerResponse) => void) | undefined,
  instructions = undefined as string | undefined,
} = {}) {
  const calls: string[] = [];
  const reports: unknown[] = [];
  const context = { ...contextWith(), report: (progress) => reports.push(progress) };
  const { origin } = await serve(({ body }, response) => {
    const { id, method, params } = JSON.parse(body);
    const reply = (result) => json(response, { jsonrpc: '2.0', id, result });
    if (id === undefined) return response.writeHead(202).end();
    if (method === 'server/discover') return response.writeHead(400).end();
    if (method === 'tools/list') return reply({ tools });
    if (method === 'tools/call' && answer) return answer(id, response);
    if (method === 'tools/call') return (calls.push(body), reply({ content: [], ...result }));
    const serverInfo = { name: 'stand-in', version: '1' };
    return reply({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo, instructions });
  });
  const [server, network] = [{ url: origin, timeoutMs: 20_000 }, networkWith()];
  return {
    origin,
    calls,
    reports,
    list: () => listMcpTools(network, server, contextWith()),
    call: (more = {}) => callMcpTool(network, { ...server, name: 'a', arguments: {}, ...more }, context),
  };
}

const texts = (...parts: string[]) => parts.map((text) => ({ type: 'text', text }));

test.each([
  ['a file and its metadata', texts('# Title'), { size: 7 }, { data: { size: 7 }, text: '# Title' }],
  ['other JSON', texts('{"a":2}'), { a: 1 }, { data: { a: 1 }, text: '{"a":2}' }],
  ['a copy', texts('{ "b": 2, "a": 1 }'), { a: 1, b: 2 }, { a: 1, b: 2 }],
  ['no text', [], { a: 1 }, { a: 1 }],
  ['wrapped text', texts('Sunny'), { result: 'Sunny' }, { result: 'Sunny' }],
  ['a wrapped list', texts('{"a":1}', 'b'), { result: [{ a: 1 }, 'b'] }, { result: [{ a: 1 }, 'b'] }],
])('a result with %s says everything once', async (_name, content, structuredContent, expected) => {
  const { call } = await mcpServer({ result: { content, structuredContent } });
  expect(await call()).toEqual(expected);
});

test('so does an error', async () => {
  const { call } = await mcpServer({
    result: { isError: true, content: texts('Refused'), structuredContent: { wait: 5 } },
  });
  expect((await failureOf(call())).message).toMatch(/"wait":5.*Refused/);
});

test('big integers go as numbers, and text that looks like one as text', async () => {
  const { call, calls } = await mcpServer();
  const id = '1234567890123456789';
  await call({ arguments: { id, ids: [id], note: id, key: 'tabloom/integers' }, integers: [['id'], ['ids', 0]] });
  expect(calls[0]).toContain(`"arguments":{"id":${id},"ids":[${id}],"note":"${id}","key":"tabloom/integers"}`);
  expect(Object.keys(JSON.parse(calls[0]).params)).toEqual(['name', 'arguments', '_meta']);
});

test.each([
  ['application/json', (message) => message],
  ['text/event-stream', (message) => `id: 1\r\ndata: ${message.replace(',', ',\r\ndata: ')}\r\n\r\n`],
])('a long id that comes only as data, in %s, stays exact and fits its schema', async (type, frame) => {
  const outputSchema = { type: 'object', properties: { id: { type: 'integer' } } };
  const result = '{"content":[],"structuredContent":{"id":7615917337495251231,"name":"订单"}}';
  const { call, list } = await mcpServer({
    tools: [{ name: 'a', inputSchema: { type: 'object' }, outputSchema }],
    answer: (id, response) =>
      response.writeHead(200, { 'content-type': type }).end(frame(`{"jsonrpc":"2.0","id":${id},"result":${result}}`)),
  });
  await list();
  expect(await call()).toEqual({ id: '7615917337495251231', name: '订单' });
});

test('a picture becomes a file', async () => {
  const { call } = await mcpServer({
    result: { content: [{ type: 'image', data: 'AAAA', mimeType: 'image/png' }] },
  });
  expect(await call()).toMatchObject({ result: '[image: image/png]', files: [{ name: 'image.png', size: 3 }] });
});

const $defs = {
  Order: { type: 'object', properties: { id: { type: 'string' }, next: { $ref: '#/$defs/Order' } }, required: ['id'] },
  Alias: { $ref: '#/$defs/Order' },
};

test.each([
  { type: 'object', $ref: '#/$defs/Order' },
  { type: 'object', $ref: '#/$defs/Alias' },
  { type: 'object', allOf: [{ $ref: '#/$defs/Order' }, { $ref: '#' }] },
])('the parameters behind %j are named', async (schema) => {
  const { list } = await mcpServer({ tools: [{ name: 'a', inputSchema: { ...schema, $defs } }] });
  expect((await list())[0].parameters).toMatchObject({ type: 'object', properties: $defs.Order.properties, $defs });
});

test("an agent's model gets the server's instructions once, and the server gets the model's arguments", async () => {
  const typed = { type: 'object', properties: { id: { type: 'integer' }, limit: { type: 'integer', default: 9 } } };
  const tools = [
    { name: 'a', inputSchema: { type: 'object', $ref: '#/$defs/Typed', $defs: { Typed: typed } } },
    { name: 'b', inputSchema: { type: 'object', additionalProperties: true } },
  ];
  const { origin, calls } = await mcpServer({ tools, instructions: 'Call a before b.' });
  const model = scriptedModel([
    callsTool('a', '{"id":1234567890123456789}'),
    callsTool('b', { any: 1 }),
    says('Done.'),
  ]);
  await run(
    chainOf([agent(['shop'], { systemPrompt: 'Be brief.' }), { id: 'shop', kind: 'mcp', config: { url: origin } }]),
    { model },
  );

  expect(model.requests[0].system).toMatch(/^Be brief\.\n\n.*a, b.*\nCall a before b\.$/);
  expect(JSON.stringify(model.requests[0].tools)).not.toContain('Call a');
  expect(calls.map((body) => /"arguments":(\{.*?\})/.exec(body)?.[1])).toEqual([
    '{"id":1234567890123456789}',
    '{"any":1}',
  ]);
});
