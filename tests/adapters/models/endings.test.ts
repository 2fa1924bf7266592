import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { ChatAccumulator } from '../../../src/adapters/models/accumulator.ts';
import { calls, says, status, streams } from '../../support/model-server.ts';
import { delta, serve, shown, weather } from './asking.ts';

vi.mock('../../../src/adapters/host/sleep.ts', () => ({ sleep: async () => {} }));

const half = delta({ content: 'The total is 4' });
const whole = (choice: object) => status(200, { choices: [choice] });
const message = (text: string, more = {}) => ({ type: 'message', content: [{ type: 'output_text', text }], ...more });
const response = (type: string, fields: object) => streams({ type: `response.${type}`, response: fields });

describe.each([
  ['an aborted answer', 'chat', says('The total is 4', { finish: 'abort' }), /did not finish.*abort/],
  ['an abort that a gateway calls stop', 'chat', streams(half, delta({}, 'abort'), delta({}, 'stop')), /abort/],
  ['an aborted call', 'chat', calls('weather', {}, { finish: 'abort' }), /abort/],
  ['a malformed call', 'chat', says('', { finish: 'function_call_filter: MALFORMED_FUNCTION_CALL' }), /MALFORMED/],
  ['an unknown reason in a whole reply', 'chat', whole({ message: { content: 'A' }, finish_reason: 'odd' }), /odd/],
  ['no text', 'chat', says(''), /empty answer.*stop/],
  ['white space', 'chat', says(' \n'), /empty answer/],
  ['reasoning alone', 'chat', says('', { reasoning: 'Hm' }), /empty answer/],
  ['a thought that never ends', 'chat', says('<thought>Hm'), /empty answer/],
  [
    "no text, for the reason of OpenRouter's provider",
    'chat',
    streams({ choices: [{ delta: {}, finish_reason: 'stop', native_finish_reason: 'OTHER' }] }),
    /stop, OTHER/,
  ],
  ['calls announced and not sent', 'chat', says('Let me look.', { finish: 'tool_calls' }), /tool call/],
  ['[DONE] with neither reason nor usage', 'chat', streams(half, '[DONE]'), /broke off/],
  ['[DONE] with a usage of nothing', 'chat', streams(half, { usage: { total_tokens: 0 } }, '[DONE]'), /broke off/],
  [
    'an error line',
    'chat',
    { raw: [...streams(half).raw!, 'err', 'or: {"code":503,"message":"Worker lost"}\n\n', 'data: [DONE]\n\n'] },
    /503.*Worker lost/,
  ],
  ['an empty response', 'responses', response('completed', { status: 'completed', output: [] }), /empty answer/],
  ['a cancelled response', 'responses', response('cancelled', { output: [message('A')] }), /cancelled/],
  ['a queued one', 'responses', status(200, { object: 'response', status: 'queued', output: [] }), /queued/],
  [
    'one that is incomplete for no limit',
    'responses',
    response('incomplete', { incomplete_details: { reason: 'interrupted' }, output: [message('A')] }),
    /incomplete interrupted/,
  ],
] as const)('%s', (_name, api, bad, reason) => {
  const good = api === 'chat' ? says('Good') : response('completed', { output: [message('Good')] });

  test('is asked for again, and withdrawn', async () => {
    const { ask, reports, server } = await serve([bad, good], { api });
    expect((await ask()).message.content).toBe('Good');
    expect([shown(reports), server.requests.length]).toEqual(['Good', 2]);
  });

  test("fails with the provider's reason in the end", async () => {
    const { failure } = await serve(() => bad, { api, maxRetries: 1 });
    expect((await failure()).message).toMatch(reason);
  });
});

test.each([
  [
    'a whole reply with an empty delta',
    whole({ message: { content: 'Hi' }, delta: { role: 'assistant', content: '' } }),
  ],
  [
    'a stream whose message repeats the text',
    streams(
      { choices: [{ delta: { content: 'H' }, message: { content: 'H' } }] },
      { choices: [{ delta: { content: 'i' }, message: { content: 'Hi' } }] },
      { choices: [{ delta: { content: '' }, message: { content: 'Hi' }, finish_reason: 'stop' }] },
    ),
  ],
  ['usage and [DONE]', streams(delta({ content: 'Hi' }), { usage: { completion_tokens: 1 } }, '[DONE]')],
  [
    'a last chunk without "data:"',
    { raw: [...streams(delta({ content: 'H' })).raw!, `${JSON.stringify(delta({ content: 'i' }, 'stop'))}\n\n`] },
  ],
  ...['eos', 'end_turn', 'STOP', 'stop_sequence'].map((finish) => [finish, says('Hi', { finish })] as const),
])('%s is an answer', async (_name, reply) => {
  const { ask } = await serve([reply]);
  expect(await ask()).toMatchObject({ finish: 'stop', message: { content: 'Hi' } });
});

test('a cut and a filter are not asked for again', async () => {
  const cuts = ['length', 'model_context_window_exceeded'].map((finish) => says('', { finish }));
  const { ask, failure } = await serve([...cuts, says('A', { finish: 'sensitive' })]);
  expect([(await ask()).finish, (await ask()).finish, (await failure()).code]).toEqual([
    'length',
    'length',
    'model.filtered',
  ]);
});

test('reasoning between marks is no part of the answer, however the stream is split', () => {
  const marks = fc.constantFrom(
    ['<think>', '</think>'],
    ['<thought>', '</thought>'],
    ['<thinking>', '</thinking>'],
    ['<|channel>thought', '<channel|>'],
    ['[THINK]', '[/THINK]'],
  );
  const answers = fc.constantFrom('{"v":2}', '[1]', '<b>Hi</b>', '<t', 'Write <thought> and </thought>.');
  const draft = '```json\n{"v":[1]}\n``` a<b';
  const property = fc.property(
    fc.array(marks, { maxLength: 2 }),
    answers,
    fc.integer({ min: 1, max: 9 }),
    (blocks, answer, size) => {
      const text = blocks.map(([open, close]) => `${open}${draft}${close}\n`).join('') + answer;
      const accumulator = new ChatAccumulator(() => {});
      for (let at = 0; at < text.length; at += size) accumulator.add([delta({ content: text.slice(at, at + size) })]);
      const { content, reasoning = '' } = accumulator.reply({ model: 'm' }).message;
      expect([content, reasoning]).toEqual([answer, draft.repeat(blocks.length)]);
    },
  );
  fc.assert(property, { seed: 1 });
});

test('the end of a call under the next index stays with that call', async () => {
  const piece = (index: number, fields: object) => delta({ tool_calls: [{ index, function: fields }] });
  const { ask } = await serve([
    streams(
      piece(0, { name: 'weather', arguments: '{"city":"Oslo"' }),
      piece(1, { arguments: '}' }),
      piece(1, { name: 'weather', arguments: '{"city":"Rome"' }),
      piece(2, { arguments: '}' }),
      delta({}, 'tool_calls'),
    ),
  ]);
  const { message } = await ask({ tools: [weather] });
  expect(message.calls?.map((call) => call.arguments)).toEqual(['{"city":"Oslo"}', '{"city":"Rome"}']);
});

test.each([
  [35, 12, 109, 74],
  [12, 2, 354, 342],
  [10, 5, 15, 5],
])('of %i, %i and %i tokens, %i are output', async (prompt_tokens, completion_tokens, total_tokens, output) => {
  const { ask } = await serve([says('Hi', { usage: { prompt_tokens, completion_tokens, total_tokens } })]);
  expect((await ask()).usage).toEqual({ prompt_tokens, completion_tokens: output, total_tokens });
});

test.each(['test', 'ollama', 'correct-horse'])('the key %s rewrites neither a prompt nor an answer', async (apiKey) => {
  const text = `la${apiKey} of ${apiKey}/${apiKey}`;
  const { ask, body, reports } = await serve([says(text)], { apiKey });
  const { message } = await ask({ system: text });
  expect([body().messages[0].content, message.content, shown(reports)]).toEqual([text, text, text]);
});

test('a stand-in key stays in an error, as the word that it is', async () => {
  const { failure } = await serve([status(404, 'model "llama3:latest" not found')], { apiKey: 'test' });
  expect((await failure()).message).toContain('llama3:latest');
});
