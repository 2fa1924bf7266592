import { execFile } from 'node:child_process';
import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import OpenAI from 'openai';
import { expect, onTestFinished, test } from 'vitest';
import { saveFlows, scratch, script, tabloom } from '../support/command.ts';
import { chainOf, input, output } from '../support/flows.ts';
import { says, startModelServer, status } from '../support/model-server.ts';
import { asOwner, chat, doubler, eventsIn, ownServer, startServer, token } from '../support/served.ts';

test('the openai package talks to a flow, streaming and not, and does not repeat a run that failed', async () => {
  const model = await startModelServer([
    says('It is Paris.'),
    says('About two million.', { delayMs: 20 }),
    status(400, 'No.'),
  ]);
  onTestFinished(() => model.close());
  const { url } = await startServer(chat, [], {
    TABLOOM_TOKEN: token,
    OPENAI_BASE_URL: model.baseURL,
    OPENAI_MODEL: 'm',
  });
  const client = new OpenAI({ baseURL: `${url}v1`, apiKey: token });
  const [{ id }] = (await client.models.list()).data;
  const messages = [{ role: 'user', content: 'The capital?' } as const];
  const first = await client.chat.completions.create({ model: id, messages });
  expect([first.choices[0].message.content, first.usage?.total_tokens]).toEqual(['It is Paris.', 15]);

  const pieces: string[] = [];
  const later = [...messages, first.choices[0].message, { role: 'user', content: 'How many?' } as const];
  const stream = client.chat.completions.stream({
    model: id,
    messages: later,
    stream_options: { include_usage: true },
  });
  const second = await stream.on('content', (piece) => pieces.push(piece)).finalChatCompletion();
  expect([pieces.length > 1, pieces.join(''), second.usage?.total_tokens]).toEqual([true, 'About two million.', 15]);
  expect(model.requests[1].body.messages.slice(1).map(({ content }: any) => content)).toEqual([
    'The capital?',
    'It is Paris.',
    'How many?',
  ]);

  await expect(client.chat.completions.create({ model: id, messages, n: 2 })).rejects.toMatchObject({
    status: 400,
    param: 'n',
  });
  await expect(client.chat.completions.create({ model: id, messages })).rejects.toMatchObject({ status: 500 });
  expect(model.requests).toHaveLength(3);
});

test('cURL and an MCP client call a flow, after malformed, oversized and slow requests', async () => {
  const limits = ['--limit', 'requestSeconds=0.5', '--limit', 'bodyMb=0.01'];
  const { url } = await startServer(doubler, limits, { TABLOOM_TOKEN: token });
  async function raw(text: string) {
    const socket = connect(Number(new URL(url).port), '127.0.0.1');
    socket.write(text);
    const [reply] = await once(socket, 'data');
    socket.destroy();
    return Number(String(reply).split(' ')[1]);
  }
  const head = `POST /run HTTP/1.1\r\nHost: localhost\r\nAuthorization: ${asOwner.authorization}\r\n`;
  const statuses = await Promise.all(
    [
      'NONSENSE\r\n\r\n',
      'GET /health HTTP/1.1\r\nHost: a b\r\n\r\n',
      `${head}Content-Length: 999999\r\n\r\n`,
      `${head}Transfer-Encoding: chunked\r\n\r\n4000\r\n${' '.repeat(0x4000)}\r\n`,
      `${head}Content-Length: 10\r\n\r\n{`,
    ].map(raw),
  );
  expect(statuses).toEqual([400, 400, 413, 413, 408]);

  const args = ['-sN', `${url}run`, '-H', `Authorization: ${asOwner.authorization}`, '-d', '{"inputs":{"n":4}}'];
  const curl = async (...more: string[]) => (await promisify(execFile)('curl', [...args, ...more])).stdout;
  expect(JSON.parse(await curl()).output).toEqual({ value: 8 });
  expect(eventsIn(await curl('-H', 'Accept: text/event-stream')).at(-1).output).toEqual({ value: 8 });

  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL('mcp', url), { requestInit: { headers: asOwner } }));
  onTestFinished(() => client.close());
  expect((await client.listTools()).tools).toMatchObject([{ name: 'Main', inputSchema: { required: ['n'] } }]);
  expect((await client.callTool({ name: 'Main', arguments: { n: 5 } })).structuredContent).toEqual({ value: 10 });
  expect(await client.callTool({ name: 'Main', arguments: { n: 'five' } })).toMatchObject({ isError: true });
});

test('over stdio, an MCP client runs a flow and answers its question', async () => {
  const flow = chainOf([
    input(),
    { id: 'a', kind: 'ask', inputs: { question: 'Colour?' } },
    output({ colour: '{{a.answer}}' }),
  ]);
  const client = new Client({ name: 'test', version: '1' });
  const args = [script, 'mcp', saveFlows(flow), '--store', scratch()];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }));
  onTestFinished(() => client.close());
  const { content } = (await client.callTool({ name: 'Main' })) as any;
  const { runId, questions } = JSON.parse(/\{.*/.exec(content[0].text)![0]);
  const answers = { [questions[0].id]: { answer: 'Blue' } };
  expect((await client.callTool({ name: 'Main_answer', arguments: { runId, answers } })).structuredContent).toEqual({
    colour: 'Blue',
  });
});

test('a change is stored as begun before it is sent, and SIGTERM lets its run finish', async () => {
  const held: ServerResponse[] = [];
  const shop = await ownServer((_request, response) => held.push(response));
  const flow = chainOf([input(), { id: 'post', kind: 'http', config: { method: 'POST', url: `${shop}/pay` } }]);
  const store = scratch();
  const { call, child, seen, ended } = await startServer(flow, ['--store', store]);
  const running = call('/run', {});
  await expect.poll(() => held.length).toBe(1);
  expect((await promisify(execFile)('grep', ['-rh', 'begun', store])).stdout).toContain(`"begun":["POST ${shop}/pay"]`);
  child.kill('SIGTERM');
  await expect.poll(() => seen.stderr).toContain('Finishing');
  held[0].end('paid');
  expect((await running).body.status).toBe('succeeded');
  expect(await ended).toMatchObject({ code: 0, stderr: expect.stringContaining('status=succeeded') });
});

test.each([
  [doubler, ['--host', '0.0.0.0'], 'Set TABLOOM_TOKEN'],
  [doubler, ['--limit', 'run=1'], 'The limit "run" does not exist'],
  [chat, [], 'No model is connected'],
])('it refuses to listen %#', async (flow, args, reason) => {
  const ended = await tabloom(['serve', saveFlows(flow), '--port', '0', ...args]);
  expect(ended).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(reason) });
});

test('OpenTelemetry’s variables name a collector, which gets the last trace before the server ends', async () => {
  const received: any[] = [];
  const collector = await ownServer((request, response) => {
    void json(request).then((body) => {
      received.push({ path: request.url, key: request.headers['x-key'], body });
      response.end();
    });
  });
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: `${collector}/`, OTEL_EXPORTER_OTLP_HEADERS: 'x-key=a%20b' };
  const { call, child, ended } = await startServer(doubler, [], env);
  await call('/run', { inputs: { n: 2 } });
  child.kill('SIGTERM');
  await ended;
  expect(received).toMatchObject([{ path: '/v1/traces', key: 'a b' }]);
  // The flow and its three nodes.
  expect(received[0].body.resourceSpans[0].scopeSpans[0].spans).toHaveLength(4);
});
