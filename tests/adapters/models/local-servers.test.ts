import { getEventListeners } from 'node:events';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { embed } from '../../../src/adapters/models/embed.ts';
import { testConnection } from '../../../src/adapters/models/test-connection.ts';
import { calls, embeddingOf, says, status, streams } from '../../support/model-server.ts';
import { asker, delta, serve, shown, user, weather } from './asking.ts';

// Each case follows what llama-server b9222 or Ollama 0.24.0 was seen to do.

const used = (prompt_tokens: number, completion_tokens = 5) => ({
  usage: { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens },
});

/** Answers one path, which the scripted server does not let a script answer. */
function answerAt(path: string, code: number, body: unknown) {
  const { fetch } = globalThis;
  const asked: { url: string; body: any }[] = [];
  onTestFinished(() => void vi.unstubAllGlobals());
  vi.stubGlobal('fetch', async (url: string, init: RequestInit) => {
    if (new URL(url).pathname !== path) return fetch(url, init);
    asked.push({ url, body: JSON.parse((init.body as string) ?? 'null') });
    return Response.json(body, { status: code });
  });
  return asked;
}

describe('Ollama cuts a long prompt without a word', () => {
  test.each([
    ['English', { messages: [user('word '.repeat(3000))] }],
    ['Chinese', { messages: [user('退款政策'.repeat(2000))] }],
    ['JSON', { system: JSON.stringify(Array.from({ length: 1500 }, (_, id) => ({ id }))) }],
  ])('%s that it cannot have read whole fails, and the answer is withdrawn', async (_kind, request) => {
    const { failure, reports, server } = await serve([says('A guess', used(2048))], { preset: 'ollama' });
    expect((await failure(request)).message).toMatch(/only 2048 tokens.*OLLAMA_CONTEXT_LENGTH/);
    expect([shown(reports), server.requests.length]).toEqual(['', 1]);
  });

  test('it is recognised at any address', async () => {
    const chunk = { ...delta({ content: 'A guess' }, 'stop'), system_fingerprint: 'fp_ollama', ...used(2048) };
    const { failure } = await serve([streams(chunk)]);
    expect((await failure({ messages: [user('word '.repeat(3000))] })).code).toBe('model.promptCut');
  });

  test.each([
    ['a token for each word', 'ollama', used(3000)],
    ['no usage', 'ollama', { usage: null }],
    ['another provider, which may leave cached tokens out', 'custom', used(10)],
  ])('%s is no sign of a cut', async (_case, preset, usage) => {
    const { ask } = await serve([says('OK', usage)], { preset });
    expect((await ask({ messages: [user('word '.repeat(3000))] })).message.content).toBe('OK');
  });
});

describe("Ollama's own API tells of a small overflow", () => {
  const tooLong = { error: 'the input length exceeds the context length' };
  const messages = [user('x'.repeat(600)), { role: 'assistant' as const, content: 'OK' }, user('y'.repeat(600))];

  async function loaded(read: number, written?: number) {
    const served = await serve([says('A guess', used(read, written))], { preset: 'ollama' });
    const other = { model: 'other:latest', context_length: 8 };
    answerAt('/api/ps', 200, { models: [other, { model: `${served.connection.model}:latest`, context_length: 1024 }] });
    return served;
  }

  test('a prompt that fills the context was cut', async () => {
    expect((await (await loaded(1024)).failure()).code).toBe('model.promptCut');
  });

  test('a model that runs under the name of its twin is found by its make', async () => {
    const { failure } = await loaded(1024);
    const details = { family: 'llama', parameter_size: '8B' };
    answerAt('/api/ps', 200, { models: [{ model: 'twin', details, context_length: 1024 }] });
    answerAt('/api/show', 200, { details });
    expect((await failure()).code).toBe('model.promptCut');
  });

  test('an answer that outgrew it pushed the prompt out', async () => {
    expect((await (await loaded(30, 1000)).failure()).code).toBe('model.contextFilled');
  });

  test('so did one that went on to its token limit', async () => {
    const { failure, connection } = await serve(
      [streams({ ...delta({ content: 'A' }, 'length'), ...used(900, 300) })],
      { preset: 'ollama' },
    );
    answerAt('/api/ps', 200, { models: [{ model: connection.model, context_length: 1024 }] });
    expect((await failure({ maxTokens: 300 })).code).toBe('model.contextFilled');
  });

  test.each([
    [3000, ['model.unchecked']],
    [30, []],
  ])('behind a proxy that hides it, a prompt of %i tokens warns of %j', async (read, codes) => {
    const { ask, reports } = await serve([says('OK', used(read))], { preset: 'ollama' });
    await ask();
    expect(reports.flatMap((report) => (report.type === 'warning' ? report.warning.code : []))).toEqual(codes);
  });

  test('where a message may have been dropped, Ollama is asked whether all of them fit', async () => {
    const { failure } = await loaded(640);
    const asked = answerAt('/api/chat', 400, tooLong);
    expect((await failure({ messages })).code).toBe('model.promptCut');
    expect(asked).toMatchObject([{ body: { messages, truncate: false, options: { num_predict: 1 } } }]);
  });

  test.each([
    [640, 1],
    [300, 0],
  ])('a prompt of %i tokens that fits is answered after %i such questions', async (read, questions) => {
    const { ask } = await loaded(read);
    const asked = answerAt('/api/chat', 200, { done: true });
    expect([(await ask({ messages })).message.content, asked.length]).toEqual(['A guess', questions]);
  });

  test('a text is embedded whole or not at all', async () => {
    const { connection } = await serve([], { preset: 'ollama' });
    const embedded = () => embed(connection, 'm', ['a'], new AbortController().signal);
    // The scripted server has only /v1, as a proxy may.
    expect(await embedded()).toEqual([embeddingOf('a')]);
    const asked = answerAt('/api/embed', 200, { embeddings: [[1, 0]] });
    expect([await embedded(), asked[0].body]).toEqual([[[1, 0]], { model: 'm', input: ['a'], truncate: false }]);
    answerAt('/api/embed', 400, tooLong);
    await expect(embedded()).rejects.toMatchObject({ failure: { code: 'model.embeddingCut' } });
  });
});

test('a call that Ollama swallows is asked for again', async () => {
  const script = [says('', used(100, 8)), calls('weather')];
  const { ask, waits } = await serve(script, { preset: 'ollama' });
  expect((await ask({ tools: [weather] })).message.calls).toHaveLength(1);
  expect(waits()).toMatchObject([{ cause: { code: 'model.lostCall' } }]);
});

describe('llama.cpp drops the tools of a model whose template has none', () => {
  const caps = (tools: boolean) => ({ chat_template_caps: { supports_tools: tools, supports_tool_calls: tools } });
  const ok = streams({ ...delta({ content: 'OK' }, 'stop'), system_fingerprint: 'b9222-0a1b2c3' });

  test('a run fails, and Test says so', async () => {
    const { failure, connection } = await serve(() => ok);
    const asked = answerAt('/props', 200, caps(false));
    expect((await failure({ tools: [weather] })).code).toBe('model.noTools');
    expect(await testConnection(connection)).toMatchObject({ tools: false });
    expect(new URL(asked[0].url).search).toBe(`?model=${connection.model}`);
  });

  test.each([
    [200, caps(true)],
    [200, {}],
    [404, 'Not Found'],
  ])('the answer stands if /props gives %i %j', async (code, body) => {
    const { connection } = await serve(() => ok);
    answerAt('/props', code, body);
    expect(await testConnection(connection)).toMatchObject({ tools: true });
  });
});

test.each([
  [{ type: 'string', pattern: '\\d+' }, "JSON schema conversion failed: Pattern must start with '^' and end with '$'"],
  [true, 'json: cannot unmarshal bool into Go struct field ToolFunctionParameters.tools.function.parameters'],
])('the parameter %j is simplified when it is refused', async (id, refusal) => {
  const { ask, body } = await serve([status(400, refusal), says('OK')]);
  await ask({ tools: [{ ...weather, parameters: { type: 'object', properties: { id } } }] });
  expect(JSON.stringify(body().tools[0].function.parameters.properties.id)).toMatch(/^(?!.*pattern).*"string"/);
});

test('half an emoji, which llama.cpp cannot parse, is replaced in prompts and in texts to embed', async () => {
  const { ask, body, connection, server } = await serve([says('OK')]);
  const [text, whole] = ['\ude00 😀 \\ud83d \\\ud83d', '\ufffd 😀 \\ud83d \\\ufffd'];
  await ask({ messages: [user(text)] });
  await embed(connection, 'm', [text], new AbortController().signal);
  expect([body().messages[0].content, server.allRequests[1].body.input[0]]).toEqual([whole, whole]);
});

describe('on the Responses API', () => {
  const text = { type: 'message', content: [{ type: 'output_text', text: 'Once upon' }] };
  const completed = (output_tokens: number, ...output: object[]) =>
    streams({ type: 'response.completed', response: { status: 'completed', output, usage: { output_tokens } } });

  test('an answer that used up its limit is cut, though it is called completed', async () => {
    const call = { type: 'function_call', call_id: 'a', name: 'weather', arguments: '{"city": "Os' };
    const { ask } = await serve([completed(5, call), completed(4, text)], { api: 'responses' });
    expect(await ask({ maxTokens: 5 })).toMatchObject({ finish: 'length', message: { calls: [{ cut: true }] } });
    expect((await ask({ maxTokens: 5 })).finish).toBe('stop');
  });

  const ended = (id: string, input_tokens: number, output_tokens: number) =>
    streams({ type: 'response.completed', response: { id, output: [text], usage: { input_tokens, output_tokens } } });

  test("so is one that filled llama.cpp's context", async () => {
    const id = 'resp_A5VE1YzsyudXnb9J2geYZ256pt8l1OPR';
    const { ask } = await serve([ended(id, 54, 458), ended(id, 54, 457)], { api: 'responses' });
    answerAt('/props', 200, { default_generation_settings: { n_ctx: 512 } });
    expect([(await ask()).finish, (await ask()).finish]).toEqual(['length', 'stop']);
  });

  test("so is one that reached llama.cpp's own limit", async () => {
    const { ask } = await serve([ended('a', 54, 7), ended('a', 54, 6)], { api: 'responses', preset: 'llamacpp' });
    answerAt('/slots', 200, [{ id: 0 }, { id: 1, params: { n_predict: 7 } }]);
    expect([(await ask()).finish, (await ask()).finish]).toEqual(['length', 'stop']);
  });

  test("so is one that reached the limit of Ollama's Modelfile", async () => {
    const { ask } = await serve([ended('resp_45851', 9, 128), ended('resp_45851', 9, 12)], { api: 'responses' });
    answerAt('/api/show', 200, { parameters: 'top_k                40\nnum_predict          128' });
    expect([(await ask()).finish, (await ask()).finish]).toEqual(['length', 'stop']);
  });

  test("another model's answer goes back with the type that llama.cpp needs", async () => {
    const { ask, body } = await serve([completed(1, text)], { api: 'responses' });
    await ask({ messages: [user('Hi'), { role: 'assistant', content: 'Hello' }, user('More')] });
    expect(body().input[1]).toEqual({ type: 'message', role: 'assistant', content: 'Hello' });
  });
});

test.each([
  ['embeddingTooLong', '/v1', 500, 'input (901 tokens) is too large to process. increase the physical batch size'],
  ['noEmbeddings', '/v1', 501, 'This server does not support embeddings. Start it with `--embeddings`'],
  ['noEmbeddings', '/v1', 400, "Pooling type 'none' is not OAI compatible. Please use a different pooling type"],
  ['missingV1', '', 200, [{ index: 0, embedding: [[0.6, 0.8]] }]],
])('embedding fails with %s at once, case %#', async (cause, path, code, said) => {
  const { connection } = await serve([]);
  const asked = answerAt(`${path}/embeddings`, code, code === 200 ? said : { error: { code, message: said } });
  const { signal } = new AbortController();
  const vectors = embed({ ...connection, baseURL: connection.baseURL.replace('/v1', path) }, 'm', ['a'], signal);
  await expect(vectors).rejects.toMatchObject({ failure: { code: `model.${cause}` } });
  expect([asked.length, getEventListeners(signal, 'abort')]).toEqual([1, []]);
});

test('an embedding model chosen for chat is named as such', async () => {
  const { failure } = await serve([status(400, '"embed" does not support chat')]);
  expect((await failure()).code).toBe('model.noChat');
});

test.each(['/api', '/api/chat'])("Ollama's own %s leads to /v1", async (path) => {
  const { connection } = await serve([], { preset: 'ollama' });
  const failure = await asker({ ...connection, baseURL: connection.baseURL.replace('/v1', path) }).failure();
  expect(failure).toMatchObject({ code: 'model.missingV1', values: { suggestion: connection.baseURL } });
});
