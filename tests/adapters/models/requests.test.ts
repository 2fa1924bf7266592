import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { presetOf, presets } from '../../../src/adapters/models/presets.ts';
import { toSchema } from '../../../src/core/flow/json-schema.ts';
import { calls, says, status, streams } from '../../support/model-server.ts';
import { asker, delta, result, serve, user, weather } from './asking.ts';

const ok = () => says('OK');
const called = (...made) => ({
  role: 'assistant',
  content: '',
  calls: made.map((call) => ({ name: 'weather', arguments: '{}', ...call })),
});

test('sends only what was set, and reports exactly that body', async () => {
  const { ask, body, reports, server } = await serve(ok);
  const reply = await ask({ model: 'other', system: 'Be brief.' });
  const messages = [{ role: 'system', content: 'Be brief.' }, user('Hi')];
  expect(body()).toEqual({ model: 'other', messages, stream: true, stream_options: { include_usage: true } });
  expect(reports[0]).toEqual({
    type: 'sent',
    url: `${server.baseURL}/chat/completions`,
    body: body(),
    provider: 'custom',
  });
  expect(reply).toEqual({
    message: { role: 'assistant', content: 'OK' },
    finish: 'stop',
    usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 },
    model: 'other',
    provider: 'custom',
  });
});

test('a keyless server gets no key, no SDK header and nothing from the environment', async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID']) vi.stubEnv(`OPENAI_${name}`, 'ambient');
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'x-extra: ambient');
  const { ask, server } = await serve(ok, { apiKey: undefined });
  await ask();
  expect(JSON.stringify(server.requests[0].headers)).not.toMatch(/ambient|authorization|stainless|openai/i);
});

test('a pasted address and key are tidied, and preset headers are added', async () => {
  const { server, connection } = await serve(ok, {
    preset: 'anthropic',
    api: 'chat',
    apiKey: ' sk-pasted\n',
    headers: { 'anthropic-workspace-id': 'w' },
  });
  await asker({ ...connection, baseURL: ` ${server.baseURL}/chat/completions/?api-version=1&tag=a&tag=b` }).ask();
  expect(server.requests[0]).toMatchObject({
    path: '/v1/chat/completions?api-version=1&tag=a&tag=b',
    headers: {
      authorization: 'Bearer sk-pasted',
      'anthropic-dangerous-direct-browser-access': 'true',
      'anthropic-workspace-id': 'w',
    },
  });
});

test('each preset is recognised from its address, and a lookalike is not', () => {
  expect(presets.map(({ baseURL }) => presetOf({ baseURL }).id)).toEqual(presets.map(({ id }) => id));
  expect(presetOf({ baseURL: 'https://api.openai.com.example.com/v1' }).id).toBe('custom');
});

test.each([
  ['openai', 'max_completion_tokens'],
  ['mistral', 'max_tokens'],
])('%s gets the token limit as %s', async (preset, field) => {
  const { ask, body } = await serve(ok, { preset });
  await ask({ maxTokens: 9, temperature: 0 });
  expect(body()).toMatchObject({ [field]: 9, temperature: 0 });
});

describe('history', () => {
  test('every call is answered, well formed and unique, and nothing is empty', async () => {
    const { ask, body } = await serve(ok);
    const messages = [
      result('orphan'),
      user('Hi'),
      { role: 'assistant', content: ' ' },
      called({ id: 'a', arguments: '{"city', cut: true }, { id: 'b', name: 'multi.use', arguments: '[]' }, { id: 'c' }),
      result('b', ''),
      result('a', 'Cut off'),
      called({ id: 'a' }),
      result('a'),
    ];
    await ask({ messages });
    const call = (id, name = 'weather') => ({ id, type: 'function', function: { name, arguments: '{}' } });
    const answer = (tool_call_id, content) => ({ role: 'tool', tool_call_id, content });
    expect(body().messages).toEqual([
      user('Hi'),
      { role: 'assistant', content: '', tool_calls: [call('a'), call('b', 'multi_use'), call('c')] },
      answer('a', 'Cut off'),
      answer('b', '(no output)'),
      answer('c', 'This call was not run.'),
      { role: 'assistant', content: '', tool_calls: [call('call00001')] },
      answer('call00001', 'Sunny'),
    ]);
  });

  test('Mistral gets nine-character ids, and no user message straight after a result', async () => {
    const { ask, body } = await serve(ok, { preset: 'mistral' });
    await ask({ messages: [called({ id: 'call_from_elsewhere' }), result('call_from_elsewhere'), user('Go on')] });
    expect(body().messages).toMatchObject([
      { tool_calls: [{ id: 'call00001' }] },
      { tool_call_id: 'call00001' },
      { role: 'assistant' },
      { role: 'user' },
    ]);
  });

  test.each([
    ['deepseek', 'Hm.', ''],
    ['custom', 'Hm.', undefined],
    ['groq', undefined, undefined],
  ])('%s: reasoning goes back only to the model that wrote it', async (preset, own, foreign) => {
    const { ask, body, server } = await serve([calls('weather', {}, { reasoning: 'Hm.' }), ok, ok], { preset });
    const { message } = await ask();
    await ask({ messages: [message] });
    await ask({ messages: [message], model: 'another' });
    expect([body(1), body(2)].map(({ messages }) => messages[0].reasoning_content)).toEqual([own, foreign]);
    expect(JSON.stringify(message)).not.toContain(new URL(server.baseURL).host);
  });

  test("Gemini's signature returns on its call, and foreign calls get the placeholder", async () => {
    const extra_content = { google: { thought_signature: 'signed' } };
    const call = (id) => delta({ tool_calls: [{ id, function: { name: 'weather', arguments: '{}' } }] });
    const reply = streams(call('a'), delta({ tool_calls: [{ extra_content }] }), call('b'), delta({}, 'stop'));
    const { ask, body } = await serve([reply, ok], { preset: 'gemini' });
    await ask({ messages: [(await ask()).message, called({ id: 'c' })] });
    const sent = body().messages.flatMap((message) => message.tool_calls ?? []);
    expect(sent.map((made) => made.extra_content?.google.thought_signature)).toEqual([
      'signed',
      undefined,
      'skip_thought_signature_validator',
    ]);
  });

  test('reasoning details are merged, and encrypted ones kept whole', async () => {
    const text = { type: 'reasoning.text', index: 0 };
    const sealed = ['x', 'y'].map((data) => ({ type: 'reasoning.encrypted', index: 0, data }));
    const pieces = [
      { ...text, text: 'a', signature: '' },
      { ...text, text: 'b' },
      { ...text, signature: 's' },
      ...sealed,
    ];
    const reply = streams(
      ...pieces.map((piece) => delta({ reasoning_details: [piece] })),
      delta({ content: 'Yes' }, 'stop'),
    );
    const { ask, body } = await serve([reply, ok]);
    await ask({ messages: [user('Hi'), (await ask()).message] });
    expect(body().messages[1].reasoning_details).toEqual([{ ...text, text: 'ab', signature: 's' }, ...sealed]);
  });
});

describe('schemas', () => {
  const parameters = {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    type: 'object',
    additionalProperties: false,
    $defs: { node: { type: 'object', properties: { next: { $ref: '#/$defs/node' } } } },
    properties: {
      any: {},
      list: { type: 'array' },
      const: { const: 'a' },
      size: { type: ['integer', 'null'], enum: [1, 2] },
      tree: { $ref: '#/$defs/node' },
    },
  };

  test('arrays get items, and the rest goes as written', async () => {
    const { ask, body } = await serve(ok);
    await ask({ tools: [{ ...weather, parameters }] });
    const properties = { ...parameters.properties, list: { type: 'array', items: {} } };
    expect(body().tools[0].function.parameters).toEqual({ ...parameters, properties });
  });

  test('Gemini gets only the keywords it knows', async () => {
    const { ask, body } = await serve(ok, { preset: 'gemini' });
    await ask({ tools: [{ ...weather, parameters }] });
    const sent = body().tools[0].function.parameters;
    expect(JSON.stringify(sent)).not.toMatch(/\$|additionalProperties|\{\}/);
    expect(sent.properties).toMatchObject({
      any: { anyOf: expect.arrayContaining([{ type: 'number' }]) },
      const: { type: 'string', enum: ['a'] },
      size: { type: 'integer', nullable: true, description: 'One of [1,2].' },
      tree: { type: 'object' },
    });
  });

  const sentTo = async (preset, properties, more = {}) => {
    const { ask, body } = await serve(ok, { preset });
    await ask({ tools: [{ ...weather, parameters: { type: 'object', properties, ...more } }] });
    return body().tools[0].function.parameters;
  };
  const when = toSchema([{ name: 'when', type: 'datetime' }]).properties.when;

  test.each(['openai', 'gemini', 'kimi'])('%s gets a datetime as text, and no choice at the top', async (preset) => {
    expect(await sentTo(preset, { when }, { anyOf: [{ required: ['when'] }] })).toEqual({
      type: 'object',
      properties: { when: { type: 'string', description: 'Format: date-time or date (ISO 8601).' } },
    });
  });

  const text = { type: 'string' };
  test.each([
    [
      { type: 'string', enum: ['', 'a'] },
      { type: 'string', description: 'One of ["","a"].' },
    ],
    [{ anyOf: [text, { type: 'null' }] }, text],
    [
      { type: ['string', 'array'], items: text, description: 'Ids' },
      {
        anyOf: [
          { ...text, description: 'Ids' },
          { type: 'array', items: text, description: 'Ids' },
        ],
      },
    ],
    [
      { type: 'object', properties: { a: text }, oneOf: [{ required: ['a'] }, { required: ['absent'] }] },
      {
        anyOf: [
          { type: 'object', properties: { a: text }, required: ['a'] },
          { type: 'object', properties: { a: text } },
        ],
      },
    ],
    [
      { allOf: [{ $ref: '#/$defs/base' }, { properties: { b: text } }, { required: ['b'] }] },
      { type: 'object', properties: { a: text, b: text }, required: ['b'] },
    ],
  ])('Kimi gets %j with one type to each part', async (value, sent) => {
    const $defs = { base: { properties: { a: text } } };
    expect((await sentTo('kimi', { value }, { $defs })).properties.value).toEqual(sent);
  });

  test('a Gemini model that refuses objects without properties gets none', async () => {
    const refusal = status(400, 'function_declarations[0].parameters.properties: should be non-empty for OBJECT type');
    const { ask, body } = await serve([refusal, ok], { preset: 'gemini' });
    const tools = [{}, toSchema([{ name: 'order', type: 'object' }])].map((parameters) => ({ ...weather, parameters }));
    await ask({ tools });
    expect(body().tools.map((tool) => tool.function.parameters?.properties.order.type)).toEqual([undefined, 'string']);
  });

  const open = weather.parameters;
  const closed = { ...open, required: ['city'], additionalProperties: false };
  const native = (schema, strict) => ({ type: 'json_schema', json_schema: { name: 'answer', schema, strict } });
  test.each([
    ['openai', closed, [weather], native(closed, true)],
    ['openai', open, [], native(open, false)],
    ['openai', { type: 'array' }, [], undefined],
    ['openai', { ...closed, properties: { city: when } }, [], native(expect.anything(), true)],
    ['openai', { ...closed, properties: { city: { type: 'array' } } }, [], native(expect.anything(), false)],
    ['gemini', open, [], native(open, false)],
    ['gemini', { ...open, properties: { city: {} } }, [], { type: 'json_object' }],
    ['ollama', open, [weather], undefined],
    ['deepseek', open, [], { type: 'json_object' }],
  ])('structured output on %s, case %#', async (preset, outputSchema, tools, format) => {
    const { ask, body } = await serve(ok, { preset });
    await ask({ system: 'Answer in JSON.', outputSchema, tools });
    expect(body().response_format).toEqual(format);
  });
});

describe('a refused parameter', () => {
  test.each([
    ['temperature', status(400, "Unsupported value: 'temperature' does not support 0.2 with this model.")],
    ['max_tokens', status(400, "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens'.")],
    ['stream_options', status(422, { object: 'error', message: { detail: [{ loc: ['body', 'stream_options'] }] } })],
    ['response_format', status(400, [{ error: { message: 'This response_format type is unavailable now' } }])],
  ])('%s is adjusted, visibly, and remembered', async (field, refusal) => {
    const { ask, server, waits, body } = await serve(({ body }) => (field in body ? refusal : ok()));
    const request = { temperature: 0.2, maxTokens: 9, outputSchema: weather.parameters };
    await ask(request);
    await ask(request);
    expect(server.requests.map(({ body }) => field in body)).toEqual([true, false, false]);
    expect(body().max_tokens ?? body().max_completion_tokens).toBe(9);
    expect(waits()).toMatchObject([{ ms: 0, cause: { code: 'model.adjusted', values: { parameter: field } } }]);
  });

  test('empty reasoning becomes a space where DeepSeek takes it for none', async () => {
    const refusal = status(400, 'The reasoning content in the thinking mode must be passed back to the API.');
    const { ask, body } = await serve([refusal, ok], { preset: 'deepseek' });
    await ask({ messages: [called({ id: 'a' })] });
    expect(body().messages[0].reasoning_content).toBe(' ');
  });

  test('a limit that is too high is reported, not dropped', async () => {
    const { failure, server } = await serve(() => status(400, 'max_tokens is too large: 999999'));
    expect((await failure({ maxTokens: 999_999 })).message).toContain('too large');
    expect(server.requests).toHaveLength(1);
  });

  test('an adjustment that does not help is tried once and forgotten', async () => {
    const { failure, server } = await serve(() => status(400, 'Something about temperature'));
    await failure({ temperature: 1 });
    await failure({ temperature: 1 });
    expect(server.requests.map(({ body }) => body.temperature)).toEqual([1, undefined, 1, undefined]);
  });
});
