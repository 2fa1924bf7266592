import { getEventListeners } from 'node:events';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  calls,
  drop,
  says,
  stall,
  status,
  streams,
  throttle,
  truncate,
  type Reply,
} from '../../support/model-server.ts';
import { asker, delta, serve, shown, user, weather } from './asking.ts';

const hello = delta({ content: 'Hello' });
const counted = { ...hello, usage: { completion_tokens: 1 } };
const frame = `data: ${JSON.stringify(counted)}`;

describe('a whole answer', () => {
  const bytes = Buffer.from(`data: ${JSON.stringify(delta({ content: '你好😀' }, 'stop'))}\r\n\r\n`);
  test.each([
    ['without [DONE]', streams(hello, delta({}, 'stop')), 'Hello'],
    ['without a finish reason', streams(counted, '[DONE]'), 'Hello'],
    [
      'among comments and pings',
      { raw: [`: queued\n\ndata: null\n\ndata: ping\n\n${frame}\n\ndata: [DONE]`] },
      'Hello',
    ],
    ['with CRLF, a byte at a time', { raw: [...bytes].map((byte) => Uint8Array.of(byte)) }, '你好😀'],
    ['as plain JSON', status(200, { choices: [{ message: { content: 'Hello' } }] }), 'Hello'],
    ['under the wrong content type', says('Hello', { headers: { 'content-type': 'text/plain' } }), 'Hello'],
    ['left open after [DONE]', stall({ raw: [`${frame}\n\ndata: [DONE]\n\n`, ''] }), 'Hello'],
  ])('%s', async (_how, reply, text) => {
    const { ask, reports, server } = await serve([reply]);
    expect([(await ask()).message.content, shown(reports)]).toEqual([text, text]);
    await vi.waitFor(() => expect(server.load.open).toBe(0), 10_000);
  });

  test('is not claimed for one that hit the token limit', async () => {
    const { ask } = await serve([says('Once upon', { finish: 'length' })]);
    expect((await ask()).finish).toBe('length');
  });
});

describe('names the cause', () => {
  test.each([
    ['wrongKey', status(401)],
    ['wrongKey', status(400, [{ error: { code: 400, message: 'API key not valid. Please pass a valid API key.' } }])],
    ['forbidden', status(403)],
    ['noCredit', status(429, { error: { message: 'You exceeded your quota.', code: 'insufficient_quota' } })],
    ['unknownModel', status(404, 'The model `gpt-0` does not exist or you do not have access to it.')],
    ['unknownModel', status(400, { object: 'error', message: 'Invalid model: x' })],
    ['contextTooLong', status(400, "This model's maximum context length is 8192 tokens.")],
    [
      'contextTooLong',
      status(400, { error: { message: 'Provider returned error', metadata: { raw: 'prompt is too long' } } }),
    ],
    ['noCredit', status(429, { error: { message: 'Suspended', type: 'exceeded_current_quota_error' } })],
    ['noCredit', status(429, { error: { message: 'Stopped', code: 'project_spend_limit_exceeded' } })],
    ['unknownModel', status(400, { code: 20012, message: 'Model does not exist. Please check it carefully.' })],
    ['unknownModel', status(404, 'models/gemini-0 is not found for API version v1beta')],
    ['unknownModel', status(404, 'No endpoints found for x/y:free.')],
    ['contextTooLong', status(400, 'The input token count (9) exceeds the maximum number of tokens allowed (8)')],
    ['contextTooLong', status(400, 'Invalid request: Your request exceeded model token limit: 262144')],
    ['contextTooLong', status(400, "This model's maximum prompt length is 131072")],
    ['contextTooLong', status(400, 'the request exceeds the available context size, try increasing it')],
    ['noTools', status(400, 'gemma:2b does not support tools')],
    ['noTools', status(404, 'No endpoints found that support tool use.')],
    ['notAnAPI', { headers: { 'content-type': 'text/html' }, raw: ['<html>Welcome</html>'] }],
    ['notAnAPI', status(200, { hello: 'there' })],
    ['redirected', status(307, '', { location: '/elsewhere' })],
    ['filtered', says('Well', { finish: 'content_filter' })],
    ['waitTooLong', throttle(3600)],
    ['refused', status(400)],
  ])('%s, case %#, without a retry', async (code, reply) => {
    const { failure, server } = await serve(() => reply);
    expect((await failure({ tools: [weather] })).code).toBe(`model.${code}`);
    expect(server.allRequests).toHaveLength(1);
  });

  test.each([
    ['badURL', { baseURL: 'localhost:11434' }],
    ['badHeader', { apiKey: 'sk-密钥' }],
    ['noModel', { model: '' }],
    ['tooManyTools', { preset: 'openai' }],
  ])('%s, before any request', async (code, settings) => {
    const { failure, server } = await serve([], settings);
    expect((await failure({ tools: Array.from({ length: 129 }, () => weather) })).code).toBe(`model.${code}`);
    expect(server.allRequests).toEqual([]);
  });

  test('a missing /v1', async () => {
    const { connection, server } = await serve([]);
    const failure = await asker({ ...connection, baseURL: server.baseURL.replace('/v1', '') }).failure();
    expect(failure).toMatchObject({ code: 'model.missingV1', values: { suggestion: server.baseURL } });
  });

  test.each([
    [undefined, 'http://localhost:11434/v1', 'unreachable'],
    ['https://app.example', 'https://models.example/v1', 'blocked'],
    ['https://app.example', 'http://models.example/v1', 'insecure'],
    ['https://app.example', 'http://localhost:11434/v1', 'localBlocked'],
    ['http://127.0.0.1:4000', 'http://localhost:11434/v1', 'localDown'],
  ])('a failed fetch from the page %s to %s', async (page, baseURL, code) => {
    onTestFinished(() => void vi.unstubAllGlobals());
    vi.stubGlobal('fetch', () => Promise.reject(new TypeError('Failed to fetch')));
    vi.stubGlobal('location', page && new URL(page));
    expect((await asker({ name: 'A', baseURL, model: 'm', maxRetries: 0 }).failure()).code).toBe(`model.${code}`);
  });
});

describe.concurrent('retries, without doubling text', () => {
  test.for<[string, Reply]>([
    ['rateLimited', throttle()],
    ['serverError', status(503)],
    ['broken', drop()],
    ['broken', truncate(calls('weather', { city: 'Reykjavík' }))],
    ['broken', streams(hello, '{"choices":[{"del', hello, '[DONE]')],
    ['serverError', streams(hello, { error: { code: 502, message: 'Upstream failed' } })],
    ['serverError', streams(hello, delta({}, 'error'), '[DONE]')],
    [
      'badToolCall',
      { raw: [`${frame}\n\nevent: error\ndata: {"error":{"code":"tool_use_failed","status_code":400}}\n\n`] },
    ],
  ])('%s, case %#', async ([code, fault], { onTestFinished: cleanUp }) => {
    const { ask, reports, waits } = await serve([fault, says('Whole.')], {}, cleanUp);
    expect((await ask()).message).toEqual({ role: 'assistant', content: 'Whole.' });
    expect(shown(reports)).toBe('Whole.');
    expect(waits()).toMatchObject([{ attempt: 1, cause: { code: `model.${code}` } }]);
  });
});

test('retries are bounded', async () => {
  const { failure, server } = await serve(() => throttle());
  expect((await failure()).code).toBe('model.rateLimited');
  expect(server.requests).toHaveLength(4);
});

test('a silent stream times out, is closed, and gets one retry of its own', async () => {
  const { failure, server, waits } = await serve((_request, index) => (index ? stall() : throttle()), {
    idleTimeoutMs: 800,
  });
  expect((await failure()).code).toBe('model.silent');
  expect(waits().map(({ cause }) => cause.code)).toEqual(['model.rateLimited', 'model.silent']);
  await vi.waitFor(() => expect(server.load.open).toBe(0), 10_000);
});

describe('Stop', () => {
  test.each([
    [{ 'retry-after': '30' }, 30_000],
    [{ 'retry-after': '30', 'retry-after-ms': '20000' }, 20_000],
    [{ 'retry-after': 'Tue, 01 Jan 2030 00:00:40 GMT' }, 40_000],
  ])('ends the wait that %j asks for', async (headers, ms) => {
    const now = vi.spyOn(Date, 'now').mockReturnValue(Date.UTC(2030, 0, 1));
    onTestFinished(() => now.mockRestore());
    const { ask, waits } = await serve([status(429, 'Slow down', headers)]);
    const stop = new AbortController();
    const asking = ask({}, stop.signal);
    await vi.waitFor(() => expect(waits()).toMatchObject([{ ms }]), 10_000);
    stop.abort('stopped');
    await expect(asking).rejects.toBe('stopped');
  });

  test('closes the connection, and leaves no timer', async () => {
    const idleTimeoutMs = 123_456;
    const [set, clear] = [vi.spyOn(globalThis, 'setTimeout'), vi.spyOn(globalThis, 'clearTimeout')];
    onTestFinished(() => void vi.restoreAllMocks());
    const { ask, server, reports } = await serve([says('OK'), stall()], { idleTimeoutMs });
    await ask();
    const stop = new AbortController();
    const asking = ask({}, stop.signal);
    await vi.waitFor(() => expect(shown(reports)).toContain('This'), 10_000);
    stop.abort('stopped');
    await expect(asking).rejects.toBe('stopped');
    await vi.waitFor(() => expect(server.requests[1].closed).toBe(true), 10_000);
    const timers = set.mock.results.filter((_timer, index) => set.mock.calls[index][1] >= idleTimeoutMs);
    expect(clear.mock.calls.flat()).toEqual(expect.arrayContaining(timers.map(({ value }) => value)));
    expect(timers.length).toBeGreaterThan(1);
  });
});

describe('requests in flight', () => {
  test('are six at most, and leave no listener on their signals', async () => {
    const full = [];
    const { ask, server } = await serve((_request, index) =>
      index < 5
        ? new Promise((resolve) => full.push(resolve))
        : (full.forEach((release) => release(says('OK'))), says('OK')),
    );
    const signals = Array.from({ length: 30 }, () => new AbortController().signal);
    await Promise.all(signals.map((signal) => ask({}, signal)));
    expect([server.load.peak, signals.flatMap((signal) => getEventListeners(signal, 'abort'))]).toEqual([6, []]);
  });

  test('a queued one can be stopped, and a waiting one holds no place', async () => {
    const { ask, server, waits } = await serve([stall(), throttle(30), says('OK')], { maxRequests: 1 });
    const stops = [1, 2, 3].map(() => new AbortController());
    const [running, queued, waiting] = stops.map(({ signal }) => ask({}, signal).catch((reason) => reason));
    await vi.waitFor(() => expect(server.requests).toHaveLength(1), 10_000);
    stops[1].abort('queued');
    expect(await queued).toBe('queued');
    stops[0].abort('running');
    await vi.waitFor(() => expect(waits()).toHaveLength(1), 10_000);
    expect((await ask()).message.content).toBe('OK');
    stops[2].abort('waiting');
    expect([await running, await waiting, server.requests.length]).toEqual(['running', 'waiting', 3]);
  });
});

describe('the key', () => {
  const apiKey = 'sk-secret-0123456789';

  test('is in no error or report, even when the server quotes it', async () => {
    const script = [status(429, `Slow, ${apiKey}`, { 'retry-after': '0' }), status(401, `${'x'.repeat(490)}${apiKey}`)];
    const { failure, reports } = await serve(script, { apiKey });
    const said = JSON.stringify([await failure(), reports]);
    expect(said).toContain('Slow, [redacted]');
    expect(said).not.toContain('sk-secret');
  });

  test('is removed from a reply that echoes it in pieces', async () => {
    const { ask, reports } = await serve([says(`It is ${apiKey}, yes`, { frame: 3, delayMs: 1 })], { apiKey });
    const { message } = await ask();
    expect([message.content, shown(reports)]).toEqual(['It is [redacted], yes', 'It is [redacted], yes']);
  });

  test("stays in the user's own text, and in the answer to it", async () => {
    const { ask, body } = await serve([says(`Rotate ${apiKey}`)], { apiKey });
    const { message } = await ask({ messages: [user(`I leaked ${apiKey}`)] });
    expect([body().messages[0].content, message.content]).toEqual([`I leaked ${apiKey}`, `Rotate ${apiKey}`]);
  });

  test.each(['ollama', 'test', 'password', '1234'])(
    '%s, which is also ordinary text, changes no answer',
    async (key) => {
      const text = 'Pull the latest ollama, and reset the password of 1234';
      const { ask } = await serve([says(text)], { apiKey: key });
      expect((await ask()).message.content).toBe(text);
    },
  );

  test('pasted with its scheme is sent with one', async () => {
    const { ask, server } = await serve([says('OK')], { apiKey: `Bearer ${apiKey}` });
    await ask();
    expect(server.requests[0].headers.authorization).toBe(`Bearer ${apiKey}`);
  });
});
