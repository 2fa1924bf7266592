import { readdirSync, rmSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parseRunFile } from '../../src/runtime/runs/run-file.ts';
import { isPrivate } from '../../src/server/private-addresses.ts';
import { scratch } from '../support/command.ts';
import { chainOf, code, flowOf, input, output, tool } from '../support/flows.ts';
import { startMcpServer } from '../support/mcp/mcp-server.ts';
import { calls, says, stall, startModelServer, type Script } from '../support/model-server.ts';
import { asOwner, chat, doubler, eventsIn, handlerOf, ownServer, token } from '../support/served.ts';

const apiKey = 'sk-a-key-that-must-not-show';
const streamed = { accept: 'text/event-stream' };

async function modelOf(script: Script) {
  const model = await startModelServer(script);
  onTestFinished(() => model.close());
  return { model, connection: { baseURL: model.baseURL, apiKey, model: 'm' } };
}

async function shop() {
  const received: string[] = [];
  const url = await ownServer((request, response) => (received.push(request.url!), response.end('done')));
  return { url, received };
}

const post = (url: string, more: object = {}) => ({
  id: 'post',
  kind: 'http',
  config: { method: 'POST', url },
  ...more,
});
const ask = (id: string) => ({ id, kind: 'ask', inputs: { question: `${id}?` } });
const refunder = (url: string) =>
  chainOf([
    { id: 'in', kind: 'chat-trigger' },
    { id: 'agent', kind: 'agent', uses: ['post'], inputs: { prompt: '{{in.message}}' } },
    post(`${url}/refund`, { tool: tool('refund', {}, { approval: true }) }),
    { id: 'out', kind: 'answer', inputs: { text: '{{agent.response}}' } },
  ]);

describe('a run', () => {
  test('is kept for another process, and downloads as a file that the editor reads', async () => {
    const place = scratch();
    const { body } = await handlerOf(doubler, {}, place)('/run', { inputs: { n: 21 } });
    expect(body).toMatchObject({ status: 'succeeded', output: { value: 42 }, error: null, waiting: [] });
    const other = handlerOf(doubler, {}, place);
    expect((await other(`/runs/${body.runId}`)).body).toEqual(body);
    expect((await other('/runs')).body.runs).toMatchObject([{ runId: body.runId, asked: '21' }]);
    const run = parseRunFile((await other(`/runs/${body.runId}/download`)).text);
    expect(run.file.flows[0].nodes).toHaveLength(3);
    expect(run.trace.nodes.get('times')?.ending?.output).toBe(42);
    expect(run.recording.entries).toMatchObject([{ effect: 'code' }]);
  });

  test.each([
    [{}, 400, 'n'],
    [{ inputs: { n: 'many' } }, 400, 'n'],
    [{ inputs: { n: 1, m: 2 } }, 400, 'm'],
    [{ input: { n: 1 } }, 400, 'input'],
    [{ inputs: [] }, 400, 'inputs'],
    [{ inputs: { n: 1 }, message: 'Hi' }, 400, 'message'],
    ['{"inputs":', 400, undefined],
    ['['.repeat(5000), 400, undefined],
    [' '.repeat(20_000), 413, undefined],
  ])('is refused for bad input %#', async (body, status, field) => {
    const call = handlerOf(doubler, { limits: { bodyMb: 0.01 } });
    const refused = await call('/run', body);
    expect([refused.status, refused.body.error.field]).toEqual([status, field]);
    expect((await call('/runs')).body.runs).toEqual([]);
  });

  test('that fails gets 500 with its result, and a wrong route or method says so', async () => {
    const call = handlerOf(chainOf([input(), code('bad', 'throw new Error("Out of stock")')]));
    const { status, body } = await call('/run', {});
    expect([status, body.status, body.error.nodeId]).toEqual([500, 'failed', 'bad']);
    const statuses = await Promise.all(
      ['/run', '/nothing', '/runs/..%2Fx'].map(async (path) => (await call(path)).status),
    );
    expect(statuses).toEqual([405, 404, 404]);
  });

  test('takes a file by its content, never by its id, and gives it back', async () => {
    const call = handlerOf(chainOf([input({ name: 'doc', type: 'file' }), output({ doc: '{{in.doc}}' })]));
    const upload = { name: 'a.txt', mediaType: 'text/plain', base64: btoa('hello') };
    const { doc } = (await call('/run', { inputs: { doc: upload } })).body.output;
    expect(doc).toMatchObject({ ...upload, size: 5 });
    expect((await call('/run', { inputs: { doc: { ...doc, base64: undefined } } })).body.error.field).toBe('doc');
  });

  test('with an Idempotency-Key happens once across processes', async () => {
    const [{ url, received }, place] = [await shop(), scratch()];
    const flow = chainOf([input({ name: 'a' }), post(url)]);
    const both = [handlerOf(flow, {}, place), handlerOf(flow, {}, place)];
    const key = { 'idempotency-key': 'order-1' };
    const replies = await Promise.all([...both, ...both].map((call) => call('/run', {}, key)));
    expect(new Set(replies.map(({ body }) => `${body.runId} ${body.status}`))).toEqual(
      new Set([`${replies[0].body.runId} succeeded`]),
    );
    expect((await both[0]('/run', { inputs: { a: 'other' } }, key)).status).toBe(422);
    expect(received).toHaveLength(1);
  });

  test('streams its answer, and its conversation goes on in another process', async () => {
    const [{ model, connection }, place] = [
      await modelOf([says('Hello there, Ann.', { delayMs: 20 }), says('Ann.')]),
      scratch(),
    ];
    const first = await handlerOf(chat, { connection }, place)(
      '/run',
      { message: 'I am Ann', userId: 'ann' },
      streamed,
    );
    const [start, ...rest] = eventsIn(first.text);
    expect(rest.pop()).toMatchObject({ type: 'result', answer: 'Hello there, Ann.', runId: start.runId });
    expect(rest.length).toBeGreaterThan(1);
    expect(rest.map(({ text }) => text).join('')).toBe('Hello there, Ann.');
    const other = handlerOf(chat, { connection }, place);
    await other('/run', { message: 'Who?', conversationId: start.conversationId });
    expect(model.requests[1].body.messages.map(({ content }: any) => content)).toEqual([
      'Be brief, ann.',
      'I am Ann',
      'Hello there, Ann.',
      'Who?',
    ]);
    expect((await other('/conversations?userId=ann')).body.conversations).toMatchObject([{ title: 'I am Ann' }]);
  });

  test('holds its conversation and its place, until its client leaves', async () => {
    const [{ model, connection }, place] = [await modelOf([stall(), says('Yes.')]), scratch()];
    const call = handlerOf(chat, { connection, limits: { runs: 1 } }, place);
    const leaving = new AbortController();
    const said = { message: 'Hi', conversationId: 'thread-1' };
    const first = call('/run', said, {}, { signal: leaving.signal });
    await expect.poll(() => model.requests.length).toBe(1);
    expect((await call('/run', { message: 'Hi' })).status).toBe(503);
    expect((await handlerOf(chat, { connection }, place)('/run', said)).status).toBe(409);
    leaving.abort();
    expect((await first).body.status).toBe('cancelled');
    expect((await call('/run', said)).body.answer).toBe('Yes.');
  });

  test('fails at its time limit, and frees its conversation', async () => {
    const { connection } = await modelOf(() => stall());
    const call = handlerOf(chat, { connection, limits: { runSeconds: 0.05 } });
    for (const message of ['Hi', 'Again']) {
      const { status, body } = await call('/run', { message, conversationId: 'thread-1' });
      expect([status, body.status, body.error.code]).toEqual([500, 'failed', 'server.tooLong']);
    }
  });

  test('does not queue behind others for the model', async () => {
    const { model, connection } = await modelOf(() => stall());
    const [call, leaving] = [handlerOf(chat, { connection }), new AbortController()];
    const replies = Array.from({ length: 9 }, () => call('/run', { message: 'Hi' }, {}, { signal: leaving.signal }));
    await expect
      .poll(() => model.requests.length)
      .toBe(9)
      .finally(() => leaving.abort());
    await Promise.all(replies);
  });

  test('keeps the text that it had streamed when it is stopped', async () => {
    const { connection } = await modelOf([stall(), says('Hello.')]);
    const call = handlerOf(chat, { connection });
    const request = { method: 'POST', headers: streamed, body: JSON.stringify({ message: 'Hi', conversationId: 'c' }) };
    const response = await call.handler(new Request('http://localhost/run', request));
    let [text, stopped] = ['', undefined as any];
    for await (const part of response.body!.pipeThrough(new TextDecoderStream())) {
      text += part;
      if (text.includes('event: text')) stopped ??= await call(`/runs/${eventsIn(text)[0].runId}/stop`, {});
    }
    const draft = eventsIn(text).reduce((all, event) => all + (event.text ?? ''), '');
    expect(draft).toMatch(/^This/);
    expect(stopped.body).toMatchObject({ status: 'cancelled', draft });
    await call('/run', { message: 'Again', conversationId: 'c' }, streamed);
    const { turns } = (await call('/conversations/c')).body;
    expect(turns.map((turn) => [turn.answer, turn.draft])).toEqual([
      [null, draft],
      ['Hello.', undefined],
    ]);
  });

  test('outlives a lease that ran out, and can be stopped from another process', async () => {
    const [{ model, connection }, place] = [await modelOf([stall()]), scratch()];
    const running = handlerOf(chat, { connection }, place)('/run', { message: 'Hi' });
    await expect.poll(() => model.requests.length).toBe(1);
    const other = handlerOf(chat, { connection }, place);
    // As after an outage of the store.
    const leases = readdirSync(place).find((name) => name.endsWith('-processes'));
    rmSync(`${place}/${leases}`, { recursive: true });
    const [{ runId, status }] = (await other('/runs')).body.runs;
    expect([status, (await other(`/runs/${runId}/stop`, {})).body.status]).toEqual(['running', 'cancelled']);
    expect((await running).body.status).toBe('cancelled');
  });
});

describe('a waiting run', () => {
  test('goes on once, however many answer at once', async () => {
    const [{ url, received }, place] = [await shop(), scratch()];
    const { connection } = await modelOf([calls('refund'), says('Refunded.')]);
    const both = [1, 2].map(() => handlerOf(refunder(url), { connection }, place));
    const { body } = await both[0]('/run', { message: 'Refund' });
    const [{ id, runId, tool: name }] = (await both[1]('/waiting')).body.waiting;
    expect([body.status, runId, name, body.checkpoint]).toEqual(['waiting', body.runId, 'refund', undefined]);
    const answers = { [id]: { approved: true } };
    const replies = await Promise.all([...both, ...both].map((call) => call(`/runs/${runId}/answers`, { answers })));
    expect(replies.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 409, 409, 409]);
    expect(received).toEqual(['/refund']);
    expect((await both[1]('/waiting')).body.waiting).toEqual([]);
    expect((await both[1](`/conversations/${body.conversationId}`)).body.turns).toMatchObject([
      { answer: 'Refunded.' },
    ]);
  });

  test('takes answers to two questions at once, and is not spent by one that does not fit', async () => {
    const nodes = [input(), ask('a'), ask('b'), output({ both: '{{a.answer}}{{b.answer}}' })];
    const call = handlerOf(flowOf(nodes, ['in > a > out', 'in > b > out']));
    const { runId } = (await call('/run', {})).body;
    const answer = (answers: object) => call(`/runs/${runId}/answers`, { answers });
    expect((await answer({ a: {} })).body.error.field).toBe('answer');
    expect((await answer({ c: { answer: '3' } })).status).toBe(400);
    await Promise.all([answer({ a: { answer: '1' } }), answer({ b: { answer: '2' } })]);
    expect((await call(`/runs/${runId}`)).body.output).toEqual({ both: '12' });
  });

  test('can be given up', async () => {
    const call = handlerOf(chainOf([input(), ask('a')]));
    const { runId } = (await call('/run', {})).body;
    expect((await call(`/runs/${runId}/stop`, {})).body.status).toBe('cancelled');
    expect((await call(`/runs/${runId}/answers`, { answers: { a: { answer: '1' } } })).status).toBe(409);
  });
});

describe('the door', () => {
  const inputs = { n: 1 };

  test('without a token keeps out other sites and foreign hosts', async () => {
    const call = handlerOf(doubler, { allowOrigins: ['https://shop.example'] });
    const from = async (headers: Record<string, string>) => (await call('/run', { inputs }, headers)).status;
    expect([
      await from({ origin: 'https://other.example' }),
      await from({ origin: 'null' }),
      await from({ 'sec-fetch-site': 'cross-site' }),
      await from({ origin: 'http://localhost' }),
    ]).toEqual([403, 403, 403, 200]);
    expect((await call('http://other.example/run', { inputs })).status).toBe(403);
    for (const [body, method] of [
      [{ inputs }, 'POST'],
      [{}, 'POST'],
      [undefined, 'OPTIONS'],
    ] as const) {
      const { headers } = await call('/run', body, { origin: 'https://shop.example' }, { method });
      expect(headers.get('access-control-allow-origin')).toBe('https://shop.example');
    }
  });

  test('asks for the token on all but /health, and lets visitors only into their own routes', async () => {
    const owners = ['/waiting', '/runs', '/runs/a/download', '/v1/models', '/mcp', '/openapi.json'];
    const [closed, open] = [handlerOf(doubler, { token }), handlerOf(doubler, { token, public: true })];
    for (const path of [...owners, '/app', '/runs/a', '/conversations']) expect((await closed(path)).status).toBe(401);
    for (const path of owners) expect((await open(path)).status).toBe(401);
    expect((await open('/app', undefined, { authorization: 'Bearer wrong' })).status).toBe(401);
    expect([(await closed('/health')).status, (await closed('/run', { inputs }, asOwner)).status]).toEqual([200, 200]);
  });

  test('lets a visitor set only public fields, and read only their own runs', async () => {
    const call = handlerOf(doubler, { token, public: true });
    expect((await call('/app')).body.fields).toMatchObject([{ name: 'n' }]);
    expect((await call('/run', { inputs: { n: 1, rate: 9 } })).body.error.field).toBe('rate');
    expect((await call('/run', { inputs, userId: 'ann' })).status).toBe(403);
    const { body, headers } = await call('/run', { inputs });
    const id = headers.get('tabloom-visitor')!;
    const readAs = async (visitor: string) =>
      (await call(`/runs/${body.runId}`, undefined, { 'tabloom-visitor': visitor })).status;
    expect([await readAs(id), await readAs(''), await readAs(`${id.split('.')[0]}.forged`)]).toEqual([200, 404, 404]);
  });

  test('shows a visitor no tool, no inner error and no other conversation, and lets only the owner approve', async () => {
    const { url, received } = await shop();
    const { connection } = await modelOf([calls('refund')]);
    const call = handlerOf(refunder(url), { token, public: true, connection });
    const { body, text, headers } = await call('/run', { message: 'Money back' });
    const visitor = { 'tabloom-visitor': headers.get('tabloom-visitor')! };
    expect([body.waiting, /refund|post/.test(text)]).toEqual([[{ id: 'approval-1', type: 'approval' }], false]);
    const [{ id }] = (await call('/waiting', undefined, asOwner)).body.waiting;
    const approve = (key: string, who: object) =>
      call(`/runs/${body.runId}/answers`, { answers: { [key]: { approved: true } } }, { ...who });
    expect([(await approve(id, visitor)).status, (await approve('approval-1', visitor)).status, received]).toEqual([
      403,
      403,
      [],
    ]);
    expect((await call('/run', { message: 'Hi', conversationId: body.conversationId })).status).toBe(404);
    // The model's script has run out, so the run fails after the refund.
    expect((await approve(id, asOwner)).body.error.nodeId).toBe('agent');
    expect((await call(`/runs/${body.runId}`, undefined, visitor)).body.error.code).toBe('server.hidden');
  });

  test('limits the tokens of all visitors together, and not the owner’s', async () => {
    const { connection } = await modelOf(() => says('Hi.'));
    const call = handlerOf(chat, { token, public: true, connection, limits: { publicTokens: 30 } });
    const say = async (headers = {}) => (await call('/run', { message: 'Hi' }, headers)).status;
    expect([await say(), await say(), await say(), await say(asOwner)]).toEqual([200, 200, 429, 200]);
  });

  test('limits the requests from one address, under however many visitor ids', async () => {
    const call = handlerOf(doubler, {
      token,
      public: true,
      limits: { addressRequests: 1 },
      addressOf: () => '192.0.2.1',
    });
    // Three, since a new minute may begin between two.
    const replies = [await call('/run', { inputs }), await call('/run', { inputs }), await call('/run', { inputs })];
    expect(replies[0].status).toBe(200);
    expect(replies.find(({ status }) => status === 429)?.headers.get('retry-after')).toBe('60');
  });
});

describe('a private address', () => {
  const get = (id: string, url: string) => ({ id, kind: 'http', config: { url } });

  test('is reached where the author wrote it, but not by a caller’s choice, its name or a redirect', async () => {
    const { url, received } = await shop();
    const redirector = await ownServer((_request, response) =>
      response.writeHead(302, { location: `${url}/moved` }).end(),
    );
    const flow = chainOf([input({ name: 'url' }), get('written', `${url}/written`), get('chosen', '{{in.url}}')]);
    const call = handlerOf(flow, { allowPrivate: [redirector] });
    for (const chosen of [
      url,
      url.replace('127.0.0.1', 'localhost'),
      url.replace('127.0.0.1', '[::ffff:127.0.0.1]'),
      redirector,
    ]) {
      const { error } = (await call('/run', { inputs: { url: chosen } })).body;
      expect([error.nodeId, error.message]).toEqual(['chosen', expect.stringContaining('is a private address')]);
    }
    expect(new Set(received)).toEqual(new Set(['/written']));
    await handlerOf(flow, { allowPrivate: [redirector, url] })('/run', { inputs: { url: redirector } });
    expect(received.at(-1)).toBe('/moved');
  });

  test('that the author wrote is reached from a loop’s body, and as an agent’s MCP server', async () => {
    const [{ url, received }, tools] = [await shop(), await startMcpServer()];
    onTestFinished(() => tools.close());
    const { model, connection } = await modelOf([says('Done.')]);
    const flow = chainOf([
      input(),
      { id: 'each', kind: 'loop', uses: ['item'], inputs: { items: ['a'] } },
      get('item', `${url}/{{inputs.item}}`),
      { id: 'agent', kind: 'agent', uses: ['tools'], inputs: { prompt: 'Go' } },
      { id: 'tools', kind: 'mcp', config: { url: tools.url } },
    ]);
    expect((await handlerOf(flow, { connection })('/run', {})).body.error).toBeNull();
    expect([received, model.requests[0].body.tools.length > 0]).toEqual([['/a'], true]);
  });

  test('is told from a public one in every spelling', () => {
    const inside = [
      '10.1.2.3',
      '172.31.0.1',
      '169.254.0.9',
      '0.0.0.0',
      '::',
      '::1',
      'fd00::1',
      '::ffff:a00:1',
      '64:ff9b::a00:1',
    ];
    const outside = ['203.0.113.7', '172.32.0.1', '2001:db8::1', '::ffff:cb00:7107', '64:ff9b::cb00:7107'];
    expect([...inside, ...outside].filter(isPrivate)).toEqual(inside);
  });
});

test('no key shows in a result, the log, a download or an exported trace', async () => {
  const { connection } = await modelOf([says('Noted.')]);
  const [lines, exported]: string[][] = [[], []];
  const url = await ownServer((request, response) =>
    request.on('data', (part) => exported.push(String(part))).on('end', () => response.end()),
  );
  const call = handlerOf(chat, { connection, log: (line) => lines.push(line), otlp: { url } });
  const { body, text } = await call('/run', { message: `My key is ${apiKey}` });
  const kept = [(await call(`/runs/${body.runId}/download`)).text, (await call('/runs')).text];
  await call.handler.close();
  expect(lines).toEqual([expect.stringMatching(`run=${body.runId} status=succeeded ms=\\d+ tokens=15`)]);
  expect(exported.join('')).toContain(body.conversationId);
  expect([text, ...kept, ...exported].join('')).not.toContain(apiKey);
});

test('a system message fills its field, leads a chat’s message, or is refused', async () => {
  const messages = [
    { role: 'system', content: 'In French.' },
    { role: 'user', content: 'Hi' },
  ];
  async function reply(trigger: object, text: string, more = {}) {
    const call = handlerOf(chainOf([{ id: 'in', kind: 'chat-trigger', ...trigger }, output({ text })]));
    const { body } = await call('/v1/chat/completions', { messages, ...more });
    return body.error?.code ?? body.choices[0].message.content;
  }
  const withField = { config: { fields: [{ name: 'system', type: 'text' }] } };
  expect(await reply({}, '{{in.message}}')).toBe('In French.\n\nHi');
  expect(await reply(withField, '{{in.message}}/{{in.system}}')).toBe('Hi/In French.');
  expect(await reply(withField, '{{in.system}}', { inputs: { system: 'Other' } })).toBe('server.twice');
  expect(await reply(input({ name: 'city' }), '{{in.city}}')).toBe('server.noSystem');
});

test('no route shows a flow’s tests or cases', async () => {
  const secret = 'only-the-author-knows';
  const evaluation = { checks: [{ type: 'equals', field: 'answer', value: secret }] };
  const tests = [{ id: 't', name: secret, checks: [], recording: {} }];
  const call = handlerOf(chainOf([input(), ask('a')], { evaluation, tests }));
  const { body, text } = await call('/run', {});
  const paths = ['/app', '/openapi.json', '/v1/models', '/runs', '/waiting', `/runs/${body.runId}/download`];
  const replies = await Promise.all(paths.map((path) => call(path)));
  expect(replies.map(({ status }) => status)).toEqual(paths.map(() => 200));
  expect(text + replies.map((reply) => reply.text).join('')).not.toContain(secret);
});

test('a handler that is not set up says so before any request', async () => {
  await expect(handlerOf(chat).handler.ready()).rejects.toThrow('No model is connected');
  await expect(handlerOf(doubler, { public: true }).handler.ready()).rejects.toThrow('needs a token');
  const needsKey = chainOf([input(), post('https://shop.example/?key={{credentials.shop}}')]);
  await expect(handlerOf(needsKey).handler.ready()).rejects.toThrow('no credential named "shop"');
});
