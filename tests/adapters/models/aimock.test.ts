import { LLMock } from '@copilotkit/aimock';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { embed } from '../../../src/adapters/models/embed.ts';
import { listModels } from '../../../src/adapters/models/fetch-list.ts';
import { asker, result, shown, user, weather } from './asking.ts';

const mock = new LLMock({ port: 0, host: '127.0.0.1', chunkSize: 2 });
const connection = (api?: 'chat' | 'responses' | 'messages') => ({
  name: 'aimock',
  baseURL: `${mock.url}/v1`,
  model: 'gpt-4o',
  api,
  maxRetries: 0,
});
const cities = ['{"city":"北京"}', '{"city":"Oslo"}'];

beforeAll(async () => {
  mock.on({ toolCallId: 'call_1' }, { content: '北京 is sunny.', reasoning: 'Both are in.' });
  mock.onMessage('weather', {
    toolCalls: cities.map((text, index) => ({ id: `call_${index}`, name: 'weather', arguments: text })),
  });
  mock.onMessage('busy', { error: { message: 'Slow down', type: 'rate_limit_error' }, status: 429 });
  mock.onMessage('cut', { content: 'This goes on and on and on.' }, { truncateAfterChunks: 6, latency: 2 });
  await mock.start();
});
afterAll(() => mock.stop());

describe.each(['chat', 'responses', 'messages'] as const)('an independent server, on the %s API', (api) => {
  test('runs a round of parallel calls', async () => {
    const { ask, reports } = asker(connection(api));
    const question = user('How is the weather?');
    const { message } = await ask({ messages: [question], tools: [weather] });
    expect(message.calls.map((call) => call.arguments)).toEqual(cities);
    const reply = await ask({
      messages: [question, message, ...message.calls.map(({ id }) => result(id))],
      tools: [weather],
    });
    expect(reply).toMatchObject({ finish: 'stop', message: { content: '北京 is sunny.', reasoning: 'Both are in.' } });
    expect(shown(reports)).toBe('北京 is sunny.');
  });

  test.each([
    ['busy', 'rateLimited'],
    ['cut', 'broken'],
  ])('%s fails as %s', async (message, code) => {
    expect((await asker(connection(api)).failure({ messages: [user(message)] })).code).toBe(`model.${code}`);
  });
});

test('an independent server lists models and embeds', async () => {
  expect(await listModels(connection())).toContain('gpt-4o');
  const [a, b, again] = await embed(
    connection(),
    'text-embedding-3-small',
    ['a', 'b', 'a'],
    new AbortController().signal,
  );
  expect(again).toEqual(a);
  expect(b).not.toEqual(a);
});
