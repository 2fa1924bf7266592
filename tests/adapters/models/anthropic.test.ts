import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { askModel } from '../../../src/adapters/models/ask.ts';
import { listModels } from '../../../src/adapters/models/fetch-list.ts';
import { RunFiles } from '../../../src/core/files/run-files.ts';
import { drop, says, stall, status, streams, type Script } from '../../support/model-server.ts';
import { asker, result, serve, shown, user, weather } from './asking.ts';

const text = (said: string) => [
  { type: 'text', text: '' },
  { type: 'text_delta', text: said },
];
const thought = { type: 'thinking', thinking: 'Hm.', signature: 'signed' };
const thinks = [
  { type: 'thinking', thinking: '', signature: '' },
  { type: 'thinking_delta', thinking: 'Hm.' },
  { type: 'signature_delta', signature: 'signed' },
];
const hidden = { type: 'redacted_thinking', data: 'sealed' };
const calling = (id: string, partial_json = '{"city":"Oslo"}') => [
  { type: 'tool_use', id, name: 'weather', input: {} },
  { type: 'input_json_delta', partial_json },
];
const used = (id: string) => ({ type: 'tool_use', id, name: 'weather', input: { city: 'Oslo' } });

/** Each block is its start and then its deltas. */
function eventsOf(stop_reason: string | null, ...blocks: object[][]) {
  const usage = { input_tokens: 3, cache_read_input_tokens: 100, cache_creation_input_tokens: 20, output_tokens: 1 };
  return [
    { type: 'message_start', message: { model: 'claude', content: [], usage } },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'a_future_event' },
    { type: 'message_delta', delta: { stop_reason }, usage: { input_tokens: null, output_tokens: 7 } },
    { type: 'message_stop' },
  ];
}
const reply = (...args: Parameters<typeof eventsOf>) => streams(...eventsOf(...args));
const ok = reply('end_turn', text('OK'));
const error = (type: string, message: string) => ({ type: 'error', error: { type, message } });
const refusal = (message: string) => status(400, error('invalid_request_error', message));
const claude = (script: Script, settings = {}) => serve(script, { preset: 'anthropic', maxRetries: 0, ...settings });
const mark = { cache_control: { type: 'ephemeral' } };
const closed = { type: 'object', properties: { age: { type: 'integer', minimum: 0 } }, required: ['age'] };

describe('a request', () => {
  test('marks the result of a call that failed', async () => {
    const { ask, body } = await claude([reply('tool_use', calling('a'), calling('b')), ok]);
    const { message } = await ask({ tools: [weather] });
    await ask({ tools: [weather], messages: [user('Hi'), message, result('a'), result('b', 'Error: No such city.')] });
    expect(body().messages).toMatchObject([
      {},
      {},
      { content: [expect.not.objectContaining({ is_error: true }), { tool_use_id: 'b', is_error: true }] },
    ]);
  });

  test('has the key, the version and a token limit, and nothing from the environment', async () => {
    vi.stubEnv('ANTHROPIC_AUTH_TOKEN', 'ambient');
    vi.stubEnv('ANTHROPIC_CUSTOM_HEADERS', 'x-more: ambient');
    onTestFinished(() => void vi.unstubAllEnvs());
    const { ask, server, connection } = await claude([ok]);
    const { usage } = await ask({ system: 'Be brief.', tools: [weather] });
    const [{ path, headers, body }] = server.requests;
    expect(path).toBe('/v1/messages');
    expect(headers).toMatchObject({ 'x-api-key': connection.apiKey, 'anthropic-version': '2023-06-01' });
    expect(JSON.stringify(headers)).not.toMatch(/ambient|stainless|unused/);
    expect(body).toEqual({
      model: connection.model,
      stream: true,
      max_tokens: 64_000,
      system: [{ type: 'text', text: 'Be brief.', ...mark }],
      tools: [{ name: 'weather', description: weather.description, input_schema: weather.parameters }],
      messages: [{ role: 'user', content: [{ type: 'text', text: 'Hi', ...mark }] }],
    });
    expect(usage).toEqual({
      prompt_tokens: 123,
      completion_tokens: 7,
      total_tokens: 130,
      cache_read_tokens: 100,
      cache_write_tokens: 20,
    });
    expect(await listModels(connection)).toEqual(['test-model']);
  });

  test('goes to the Messages API of any server whose address ends in /messages', async () => {
    const { connection, server } = await serve([ok]);
    await asker({ ...connection, baseURL: `${server.baseURL}/messages` }).ask();
    expect(server.requests[0]).toMatchObject({ path: '/v1/messages', headers: { 'x-api-key': connection.apiKey } });
  });

  test('carries a PDF as a document, and a picture inside the result of its tool', async () => {
    const { connection, body } = await claude([ok]);
    const png = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
    const files = new RunFiles();
    const pdf = await files.add(new Blob(['%PDF-1.4']), 'a.pdf');
    const picture = await files.add(new Blob([Buffer.from(png, 'base64')]), 'a.png');
    const call = { role: 'assistant' as const, content: '', calls: [{ id: 'a', name: 'weather', arguments: '{}' }] };
    const messages = [{ ...user('Hi'), files: [pdf] }, call, { ...result('a'), files: [picture] }];
    const context = { signal: new AbortController().signal, span: 'test', report() {}, files };
    const reader: any = { read: async () => ({ sections: [], unread: [] }) };
    await askModel(connection, { system: '', messages, tools: [weather] }, context, async () => reader);
    const [asked, , answered] = body().messages;
    expect(asked.content).toContainEqual({
      type: 'document',
      source: { type: 'base64', media_type: 'application/pdf', data: btoa('%PDF-1.4') },
    });
    expect(answered.content[0].content).toContainEqual({
      type: 'image',
      source: { type: 'base64', media_type: 'image/png', data: png },
    });
  });

  const adaptive = { type: 'adaptive', display: 'summarized' };
  test.each([
    ['claude-opus-5-5', 'max', adaptive, { effort: 'max' }],
    ['claude-sonnet-4-6', 'minimal', adaptive, { effort: 'low' }],
    ['claude-sonnet-4-6', 'none', { type: 'disabled' }, undefined],
    ['claude-haiku-4-5-20251001', 'low', { type: 'enabled', budget_tokens: 2048 }, undefined],
    ['claude-sonnet-4-20250514', 'high', { type: 'enabled', budget_tokens: 5000 }, undefined],
  ])('asks %s for the effort %s', async (model, reasoningEffort, thinking, config) => {
    const { ask, body } = await claude([ok], { model });
    await ask({ reasoningEffort, maxTokens: 10_000 });
    expect([body().thinking, body().output_config]).toEqual([thinking, config]);
  });

  test('has the output schema enforced, unless that would keep keys out of the answer', async () => {
    const { ask, body } = await claude(() => ok);
    await ask({ outputSchema: closed, tools: [weather] });
    expect(body().output_config.format).toEqual({
      type: 'json_schema',
      schema: {
        ...closed,
        additionalProperties: false,
        properties: { age: { type: 'integer', description: '{minimum: 0}' } },
      },
    });
    for (const age of [{}, { type: 'object' }, { type: 'array', items: { ...closed, additionalProperties: true } }]) {
      await ask({ outputSchema: { ...closed, properties: { age } } });
      expect(body().output_config).toBeUndefined();
    }
  });

  test.each([
    ['max_tokens: 64000 > 32000, which is the maximum allowed', {}, 'max_tokens', 32_000],
    ['input length and `max_tokens` exceed context limit: 190000 + 64000 > 200000', {}, 'max_tokens', 10_000],
    ['`temperature` is deprecated for this model.', { temperature: 0 }, 'temperature', undefined],
    [
      'adaptive thinking is not supported on this model',
      { reasoningEffort: 'low' },
      'thinking',
      { type: 'enabled', budget_tokens: 2048 },
    ],
    [
      'To turn thinking off on this model, send "thinking": {"type": "between_tools"}',
      { reasoningEffort: 'none' },
      'thinking',
      { type: 'between_tools' },
    ],
    ['Schema is too complex for compilation.', { outputSchema: closed }, 'output_config', undefined],
  ])('is adjusted after %j', async (said, request, field, value) => {
    const { ask, body } = await claude([refusal(said), ok]);
    await ask(request);
    expect(body()[field]).toEqual(value);
  });

  test.each([
    ['`temperature` may only be set to 1 when thinking is enabled', { temperature: 0, reasoningEffort: 'low' }],
    ['temperature: range: 0..1', { temperature: 1.5 }],
  ])('costs the next request nothing after %j', async (said, request) => {
    const { ask, server } = await claude([refusal(said), ok, ok]);
    await ask(request);
    await ask({ temperature: 0 });
    expect(server.requests.map(({ body }) => body.temperature)).toEqual([request.temperature, undefined, 0]);
  });

  test.each([
    ['max_tokens: 99000 > 32000, which is the maximum allowed', { maxTokens: 99_000 }],
    [
      '"thinking.type.disabled" is not supported for this model. Use "thinking.type.adaptive"',
      { reasoningEffort: 'none' },
    ],
  ])("keeps the node's own setting after %j", async (said, request) => {
    const { failure } = await claude([refusal(said), ok]);
    expect((await failure(request)).message).toContain(said);
  });
});

describe('thinking', () => {
  async function secondRound(script: Script, settings = {}) {
    const served = await claude([reply('tool_use', thinks, [hidden], calling('a'), thinks, calling('b'))], settings);
    const { message } = await served.ask({ tools: [weather] });
    served.server.script(script);
    const request = { tools: [weather], messages: [user('Hi'), message, result('a'), result('b'), user('And?')] };
    return { ...served, message, request };
  }
  const whole = [thought, hidden, used('a'), thought, used('b')];

  test('goes back whole and in its place, with all results in one message', async () => {
    const { ask, body, message, request } = await secondRound([ok]);
    await ask(JSON.parse(JSON.stringify(request)));
    expect(message.reasoning).toBe('Hm.\n\nHm.');
    const results = ['a', 'b'].map((tool_use_id) => ({ type: 'tool_result', tool_use_id, content: 'Sunny' }));
    expect(body().messages.slice(1)).toEqual([
      { role: 'assistant', content: whole },
      { role: 'user', content: [...results, { type: 'text', text: 'And?', ...mark }] },
    ]);
  });

  test.each([
    ['claude-opus-5-5', [used('a'), used('b')]],
    ['claude-sonnet-4-6', whole],
  ])('after a changed system prompt, goes back to %s only if it takes that', async (model, content) => {
    const { ask, body, request } = await secondRound([ok], { model });
    await ask({ ...request, system: 'This is your last step.' });
    expect(body().messages[1].content).toEqual(content);
  });

  test('is left out once it is refused', async () => {
    const { ask, body, request } = await secondRound([refusal('Invalid `signature` in `thinking` block'), ok]);
    await ask(request);
    expect(body().messages[1].content).toEqual([used('a'), used('b')]);
  });

  test('stays behind when the conversation moves, in either direction', async () => {
    const { ask, body, request } = await secondRound([ok]);
    const other = await serve([
      { reasoning: 'Private.', calls: [{ name: 'weather', arguments: { city: 'Oslo' }, id: 'f.w:0' }] },
    ]);
    const { message } = await other.ask(request);
    expect(JSON.stringify(other.body())).not.toMatch(/signed|sealed|Hm/);
    await ask({ messages: [user('Hi'), message, result('f.w:0')] });
    expect(body().messages.slice(1)).toMatchObject([
      { content: [used('call00001')] },
      { content: [{ tool_use_id: 'call00001', content: 'Sunny' }] },
    ]);
  });
});

describe('a reply', () => {
  const begun = eventsOf(null, text('Half')).slice(0, 3);

  test.each([
    ['filtered', reply('refusal', text('Half'))],
    ['unfinished', reply('pause_turn', text('Half'))],
    ['unfinished', reply('schema_enforcement_failed', calling('a'))],
    ['unfinished', reply('a_future_reason', text('Half'))],
    ['contextTooLong', reply('model_context_window_exceeded', text('Half'))],
    ['lostCall', reply('tool_use', text('Half'))],
    ['empty', reply('end_turn', thinks)],
    ['broken', reply(null, text('Half'))],
    ['broken', streams(...begun)],
    ['broken', streams(...begun, ...eventsOf('end_turn', text('OK')))],
    ['broken', drop(ok)],
    ['silent', stall(ok)],
    ['serverError', streams(...begun, error('overloaded_error', 'Overloaded'))],
    ['noCredit', streams(...begun, error('billing_error', 'Pay'))],
    ['unknownModel', status(404, error('not_found_error', 'model: claude-9'))],
    ['contextTooLong', refusal('prompt is too long: 210000 tokens > 200000 maximum')],
    ['redirected', status(307, '', { location: '/v1/elsewhere' })],
  ])('fails as %s, case %#', async (code, answer) => {
    const { failure, reports } = await claude([answer], { idleTimeoutMs: code === 'silent' ? 100 : undefined });
    expect((await failure()).code).toBe(`model.${code}`);
    expect(shown(reports)).toBe('');
  });

  test('is asked for again after an overload, and never shows the key', async () => {
    const apiKey = 'sk-ant-api03-0123456789abcdef';
    const overloaded = status(529, error('overloaded_error', `Overloaded ${apiKey}`), { 'retry-after': '0' });
    const { ask, reports, waits } = await claude([overloaded, reply('stop_sequence', text(apiKey))], {
      apiKey,
      maxRetries: 1,
    });
    expect(JSON.stringify([await ask(), reports])).not.toContain(apiKey);
    expect(waits()).toMatchObject([{ ms: 0, cause: { code: 'model.serverError' } }]);
  });

  test('that is cut loses only its last call', async () => {
    const { ask } = await claude([reply('max_tokens', calling('a', ''), calling('b', ''))]);
    const { finish, message } = await ask();
    expect([finish, message.calls.map(({ cut }) => cut)]).toEqual(['length', [undefined, true]]);
  });

  test('may be one JSON body', async () => {
    const { ask } = await claude([
      status(200, { type: 'message', stop_reason: 'tool_use', content: [thought, used('a')] }),
    ]);
    expect((await ask()).message).toMatchObject({ reasoning: 'Hm.', calls: [{ arguments: '{"city":"Oslo"}' }] });
  });
});

describe('caching', () => {
  const hour = { type: 'ephemeral', ttl: '1h' };

  test.each([
    ['anthropic/claude-sonnet-4.6', {}, [mark.cache_control, mark.cache_control]],
    ['anthropic/claude-sonnet-4.6', { cache_control: hour }, [hour, hour]],
    ['anthropic/claude-sonnet-4.6', { cache_control: null }, [undefined, undefined]],
    ['openai/gpt-5', {}, [undefined, undefined]],
  ])('through OpenRouter, for %s with %j', async (model, extra, marks) => {
    const { ask, body } = await serve([says('OK')], { preset: 'openrouter', model, body: extra });
    await ask({ system: 'Be brief.' });
    expect(body().messages.map(({ content }) => content[0].cache_control)).toEqual(marks);
    expect(body()).not.toHaveProperty('cache_control');
  });

  test.each([
    [{ prompt_tokens_details: { cached_tokens: 6, cache_write_tokens: 2 } }, 6, 2],
    [{ prompt_tokens_details: { cached_tokens: 0, cache_creation_input_tokens: 2 } }, undefined, 2],
    [{ prompt_cache_hit_tokens: 6 }, 6, undefined],
    [{ cached_tokens: 6 }, 6, undefined],
  ])('is counted from %j', async (counts, cache_read_tokens, cache_write_tokens) => {
    const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
    const { ask } = await serve([says('OK', { usage: { ...usage, ...counts } })]);
    expect((await ask()).usage).toEqual({ ...usage, cache_read_tokens, cache_write_tokens });
  });
});
