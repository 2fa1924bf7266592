import { describe, expect, test } from 'vitest';
import { says, status, streams, type Responder } from '../../support/model-server.ts';
import { delta, result, serve, user, weather } from './asking.ts';

const completed = streams({
  type: 'response.completed',
  response: { output: [{ type: 'message', content: [{ type: 'output_text', text: 'OK' }] }] },
});
const warnings = (reports) =>
  reports.filter(({ type }) => type === 'warning').map(({ warning }) => warning.values.parameter);

describe('reasoning effort', () => {
  test.each([
    ...['custom', 'openai', 'gemini', 'xai', 'groq', 'mistral', 'deepseek', 'kimi', 'zhipu', 'ollama', 'vllm'].map(
      (preset) => [preset, 'high', { reasoning_effort: 'high' }] as const,
    ),
    ['deepseek', 'none', { thinking: { type: 'disabled' } }],
    ['openrouter', 'low', { reasoning: { effort: 'low' } }],
    ['qwen', 'none', { enable_thinking: false }],
    ['siliconflow', 'high', { enable_thinking: true, reasoning_effort: 'high' }],
    ['llamacpp', 'none', { chat_template_kwargs: { enable_thinking: false } }],
  ])('%s is told %s in its own way, and nothing otherwise', async (preset, reasoningEffort, fields) => {
    const { ask, body } = await serve(() => says('OK'), { preset });
    await ask();
    await ask({ reasoningEffort });
    expect(body(1)).toEqual({ ...body(0), ...fields });
    expect(Object.keys(body(0))).toEqual(['model', 'messages', 'stream', 'stream_options']);
  });

  test.each([
    'Unrecognized request argument supplied: reasoning_effort',
    '`reasoning_effort` is not supported with this model',
    'Model grok-4 does not support parameter reasoningEffort.',
    '"llama3" does not support thinking',
  ])('a model that answers %j goes without, with a warning each time', async (refusal) => {
    const { ask, body, reports } = await serve([status(400, refusal), says('OK'), says('OK')]);
    await ask({ reasoningEffort: 'low' });
    await ask({ reasoningEffort: 'low' });
    expect([0, 1, 2].map((index) => body(index).reasoning_effort)).toEqual(['low', undefined, undefined]);
    expect(warnings(reports)).toEqual(['reasoningEffort', 'reasoningEffort']);
  });

  test('Anthropic would ignore it on Chat Completions, so there is a warning', async () => {
    const { ask, reports } = await serve([says('OK')], { preset: 'anthropic', api: 'chat' });
    await ask({ reasoningEffort: 'low', temperature: 1 });
    expect(warnings(reports)).toEqual(['reasoningEffort']);
  });

  test.each([
    "Unsupported value: 'reasoning_effort' does not support 'none' with this model. Supported values are: 'low'.",
    '`reasoning_effort` must be one of `low`, `medium`, or `high`',
  ])('a level refused with %j is not replaced', async (refusal) => {
    const { failure, server } = await serve([status(400, refusal)]);
    expect((await failure({ reasoningEffort: 'none' })).message).toContain(refusal);
    expect(server.requests).toHaveLength(1);
  });

  test('beside tools it is kept, by moving to the Responses API', async () => {
    const refusal = 'Function tools with reasoning_effort are not supported. Please use /v1/responses instead.';
    const { ask, body } = await serve([status(400, refusal), completed]);
    await ask({ reasoningEffort: 'high', tools: [weather] });
    expect(body().reasoning).toEqual({ effort: 'high', summary: 'auto' });
  });
});

describe('a summary of the reasoning', () => {
  test.each([
    ['gpt-5-mini', undefined, { summary: 'auto' }],
    ['o3', 'low', { effort: 'low', summary: 'auto' }],
    ['gpt-5.2', 'none', { effort: 'none' }],
    ['gpt-5-chat-latest', undefined, undefined],
    ['gpt-4.1', undefined, undefined],
  ])('%s with the effort %s is asked for %j', async (model, reasoningEffort, reasoning) => {
    const { ask, body } = await serve([completed], { preset: 'openai', api: 'responses' });
    await ask({ model, reasoningEffort });
    expect(body().reasoning).toEqual(reasoning);
  });

  test('an organisation that is not verified goes without, and keeps the rest', async () => {
    const message = 'Your organization must be verified to generate reasoning summaries.';
    const refusal = status(400, { error: { message, param: 'reasoning.summary', code: 'unsupported_value' } });
    const { ask, body } = await serve([refusal, completed, completed], { api: 'responses' });
    await ask({ reasoningEffort: 'low' });
    await ask({ reasoningEffort: 'low' });
    expect([body(1), body(2)]).toEqual(Array(2).fill({ ...body(0), reasoning: { effort: 'low' } }));
  });
});

describe('signed thinking', () => {
  const thinks =
    (format: string): Responder =>
    (_request, index) =>
      streams(
        delta({ reasoning_details: [{ type: 'reasoning.text', text: 'Hm', signature: `s${index}`, format }] }),
        delta({ tool_calls: [{ index: 0, id: `c${index}`, function: { name: 'weather' } }] }, 'tool_calls'),
      );
  const signatures = ({ messages }) =>
    messages.flatMap((message) => message.reasoning_details ?? []).map(({ signature }) => signature);

  async function twoRounds(format: string) {
    const served = await serve(thinks(format));
    const request = { system: 'Be brief.', tools: [weather], messages: [user('Old'), user('Hi')] as any[] };
    for (const id of ['c0', 'c1']) request.messages.push((await served.ask(request)).message, result(id));
    return { ...served, request };
  }

  test("Claude's goes back only after what it was signed for", async () => {
    const { ask, body, request } = await twoRounds('anthropic-claude-v1');
    const sent = async (change: object) => (await ask({ ...request, ...change }), signatures(body()));
    expect(await sent({})).toEqual(['s0', 's1']);
    expect(await sent({ system: 'Be brief. This is your last step.' })).toEqual([]);
    expect(await sent({ tools: [{ ...weather, description: 'New' }] })).toEqual([]);
    expect(await sent({ messages: request.messages.slice(1) })).toEqual([]);
    expect(await sent({ messages: request.messages.with(3, result('c0', 'Edited')) })).toEqual(['s0']);
  });

  test("Gemini's, which it demands, always does", async () => {
    const { ask, body, request } = await twoRounds('google-gemini-v1');
    await ask({ ...request, system: 'Other' });
    expect(signatures(body())).toEqual(['s0', 's1']);
  });

  test('a refused signature is taken out of that request alone', async () => {
    const { ask, body, request, server } = await twoRounds('anthropic-claude-v1');
    server.script([
      status(400, 'messages.1.content.0: Invalid `signature` in `thinking` block'),
      says('OK'),
      says('OK'),
    ]);
    await ask(request);
    await ask(request);
    expect([signatures(body(-2)), signatures(body())]).toEqual([[], ['s0', 's1']]);
  });
});
