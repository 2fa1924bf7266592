import { expect, test } from 'vitest';
import { says, status, streams } from '../../support/model-server.ts';
import { result, serve, shown, user, weather } from './asking.ts';

const thought = { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' };
const call = { type: 'function_call', id: 'fc_1', call_id: 'call_1', name: 'weather', arguments: '{"city":"Oslo"}' };
const said = {
  type: 'message',
  role: 'assistant',
  phase: 'final_answer',
  content: [{ type: 'output_text', text: 'Sunny' }],
};
const usage = { input_tokens: 7, output_tokens: 2, total_tokens: 9 };
const completed = (...output) => ({ type: 'response.completed', response: { output, usage } });
const text = (delta) => ({ type: 'response.output_text.delta', delta });
const answer = streams(text('Sun'), text('ny'), completed(said));

test('reasoning items carry across a tool round, to the same model only', async () => {
  const thinking = { type: 'response.reasoning_summary_text.delta', delta: 'Hm.' };
  const script = [streams(thinking, completed(thought, call)), answer, answer];
  const { ask, body, server, reports } = await serve(script, { preset: 'openai', model: 'gpt-6-astra' });
  const { message } = await ask({ tools: [weather], system: 'Be brief.', maxTokens: 99 });
  expect(server.requests[0].path).toBe('/v1/responses');
  expect(body()).toEqual({
    model: 'gpt-6-astra',
    instructions: 'Be brief.',
    input: [user('Hi')],
    tools: [{ type: 'function', ...weather, strict: false }],
    max_output_tokens: 99,
    reasoning: { summary: 'auto' },
    include: ['reasoning.encrypted_content'],
    store: false,
    stream: true,
  });
  expect(message).toMatchObject({ reasoning: 'Hm.', calls: [{ id: 'call_1', arguments: call.arguments }] });

  const output = { type: 'function_call_output', call_id: 'call_1', output: 'Sunny' };
  const reply = await ask({ messages: [message, result('call_1')] });
  expect(body().input).toEqual([thought, call, output]);
  expect([reply.message.content, shown(reports), reply.usage.prompt_tokens]).toEqual(['Sunny', 'Sunny', 7]);

  await ask({ messages: [message, result('call_1')], model: 'gpt-5.4' });
  expect(body().input).toEqual([{ ...call, id: undefined }, output]);
});

test('a call cut by the token limit is marked, and replayed without its reasoning', async () => {
  const cut = streams(
    { type: 'response.output_item.done', output_index: 0, item: thought },
    { type: 'response.output_item.added', output_index: 1, item: { ...call, arguments: '' } },
    { type: 'response.function_call_arguments.delta', output_index: 1, delta: '{"ci' },
    { type: 'response.incomplete', response: { incomplete_details: { reason: 'max_output_tokens' } } },
  );
  const { ask, body } = await serve([cut, answer], { api: 'responses' });
  const reply = await ask();
  expect(reply).toMatchObject({
    finish: 'length',
    usage: null,
    message: { calls: [{ arguments: '{"ci', cut: true }] },
  });
  await ask({ messages: [reply.message] });
  expect(body().input).toMatchObject([{ type: 'function_call', arguments: '{}' }, { type: 'function_call_output' }]);
});

test('a plain JSON response is read, and a schema is sent as the text format', async () => {
  const { ask, body } = await serve([status(200, { object: 'response', error: null, output: [said] })], {
    api: 'responses',
  });
  expect((await ask({ outputSchema: weather.parameters })).message.content).toBe('Sunny');
  expect(body().text.format).toEqual({
    type: 'json_schema',
    name: 'answer',
    schema: weather.parameters,
    strict: false,
  });
});

test.each([
  ['broken', streams(text('Sun'))],
  ['serverError', streams({ type: 'response.failed', response: { error: { code: 'server_error', message: 'Oops' } } })],
  [
    'rateLimited',
    streams({ type: 'response.failed', response: { error: { code: 'rate_limit_exceeded', message: 'Slow' } } }),
  ],
  ['contextTooLong', streams({ type: 'error', code: 'context_length_exceeded', message: 'Too much' })],
  [
    'filtered',
    streams({ type: 'response.incomplete', response: { incomplete_details: { reason: 'content_filter' } } }),
  ],
])('fails as %s', async (code, reply) => {
  const { failure } = await serve([reply], { api: 'responses', maxRetries: 0 });
  expect((await failure()).code).toBe(`model.${code}`);
});

const toolsRefused = status(
  400,
  'Function tools with reasoning_effort are not supported here. Please use /v1/responses.',
);

test('a model that takes tools only without reasoning gets reasoning_effort none', async () => {
  const { ask, body } = await serve([toolsRefused, says('OK')]);
  await ask({ tools: [weather] });
  expect(body().reasoning_effort).toBe('none');
});

test('one that refuses that too moves to the Responses API, unless the connection says otherwise', async () => {
  const script = ({ path }) => (path === '/v1/responses' ? answer : toolsRefused);
  const free = await serve(script);
  await free.ask({ tools: [weather] });
  await free.ask({ tools: [weather] });
  expect(free.server.requests.map(({ path }) => path === '/v1/responses')).toEqual([false, false, true, true]);

  const pinned = await serve(script, { api: 'chat' });
  expect((await pinned.failure({ tools: [weather] })).code).toBe('model.needsResponses');
});
