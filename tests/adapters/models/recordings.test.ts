import { existsSync, readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { asker, shown } from './asking.ts';

const folder = new URL('../../../../shared/recorded-streams/', import.meta.url);
const city = '{"location": "San Francisco"}';
const cut = 'cut';

const expected = {
  'openai-parallel-calls.sse': {
    calls: [
      ['call_3rqTYrA6H21AYUaRGP4F66oq', 'get_country', '{}'],
      ['call_Xw9XMKBJU48kAAd78WgIswDx', 'get_product_name', '{}'],
    ],
    usage: [364, 40, 404],
  },
  'deepseek-reasoning-call.jsonl': {
    calls: [['call_00_ioIn7yN9p1ZOMNpDLwd4MgAF', 'weather', city]],
    usage: [339, 83, 422, 320],
    reasoning: 191,
  },
  'deepseek-length-in-second-call.sse': {
    calls: [
      ['call_REDACTED_1', 'page_oncall', '{"team": "platform"}'],
      ['call_REDACTED_2', 'file_report', cut],
    ],
    usage: [434, 56, 490, 384],
    finish: 'length',
  },
  'qwen-empty-ids.jsonl': { calls: [['call_eee11723464a4b9eb8cee71d', 'weather', city]], usage: [295, 22, 317] },
  'mistral-no-index.jsonl': { calls: [['gSIMJiOkT', 'weather', city]], usage: [124, 22, 146] },
  'mistral-content-array.jsonl': { text: '2 + 2 = 4', usage: [10, 46, 56], reasoning: 60 },
  'claude-gateway-index-from-1.sse': {
    calls: [['toolu_sanitized', 'read_file', '{"path": "a.txt"}']],
    text: 'Reading it.',
  },
  'openrouter-reasoning-details.sse': {
    calls: [['toolu_bdrk_01L9pX1Wp4FAEq9TT2Z6UAe7', 'reasoning_weather', '{"city": "Berlin"}']],
    usage: [626, 106, 732],
    reasoning: 211,
  },
  'openrouter-truncated-call.sse': {
    calls: [['call_REDACTED_1', 'file_report', cut]],
    usage: [101, 16, 117],
    finish: 'length',
  },
  'openrouter-no-finish-reason.sse': { calls: [['0', 'llm_version', '{}']], usage: [57, 17, 74] },
  'ollama-reasoning-call.sse': {
    calls: [['call_blqyt530', 'weather', '{"latitude":"52.5200","longitude":"13.4050"}']],
    usage: [195, 140, 335],
    reasoning: 439,
  },
  'anthropic/cache-read.sse': { text: 'stream cache probe ready', usage: [9690, 7, 9697, 9687] },
  'anthropic/call-without-arguments.sse': {
    calls: [['toolu_01EcJNDtgucTvxugUxuGcJmF', 'best_language_to_learn', '{}']],
    usage: [579, 41, 620],
  },
  'anthropic/cut.sse': { text: "# The Ocean: Earth's Vast", usage: [31, 8, 39], finish: 'length' },
  'anthropic/parallel-calls.sse': {
    text: "I'll call both tools simultaneously right now!",
    calls: [
      ['toolu_REDACTED_1', 'lookup_harbor_label', '{}'],
      ['toolu_REDACTED_2', 'lookup_orchard_label', '{}'],
    ],
    usage: [700, 70, 770],
  },
  'anthropic/redacted-thinking.sse': { text: expect.stringMatching(/^I notice.{351}$/s), usage: [92, 189, 281] },
  'anthropic/thinking-call.sse': {
    text: 'Sure! Let me check the current weather in Tokyo right away!',
    calls: [['toolu_REDACTED_1', 'get_weather', '{"city": "Tokyo, Japan"}']],
    usage: [671, 113, 784],
    reasoning: 116,
  },
};

/** Answers from memory, since a socket would join the pieces again. */
function replaying(file: string, sizes: number[]) {
  const text = readFileSync(new URL(file, folder), 'utf8');
  const lines = [...text.trim().split('\n'), '[DONE]'];
  const bytes = Buffer.from(file.endsWith('.sse') ? text : lines.map((line) => `data: ${line}\n\n`).join(''));
  const fetch = vi.fn(async (_url, _init) => {
    const pieces = [];
    for (let at = 0; at < bytes.length;) pieces.push(bytes.subarray(at, (at += sizes[pieces.length % sizes.length])));
    return new Response(ReadableStream.from(pieces), { headers: { 'content-type': 'text/event-stream' } });
  });
  vi.stubGlobal('fetch', fetch);
  const preset = file.startsWith('anthropic/') ? 'anthropic' : undefined;
  return { fetch, ...asker({ name: 'Recorded', preset, baseURL: 'http://127.0.0.1/v1', model: 'any', maxRetries: 0 }) };
}

const splits = [
  [1e6],
  [3],
  ...fc.sample(fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 3 }), { seed: 5, numRuns: 12 }),
];

describe.skipIf(!existsSync(folder))('recorded streams, however their bytes are split', () => {
  afterEach(() => void vi.unstubAllGlobals());

  test('every recording is covered', () => {
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) =>
      /\.(sse|jsonl)$/.test(file),
    );
    expect(files.sort()).toEqual([...Object.keys(expected), 'groq-error-event.sse'].sort());
  });

  test.each(Object.entries(expected))('%s', async (file, listed) => {
    for (const sizes of splits) {
      const { ask, reports } = replaying(file, sizes);
      const { message, usage, finish } = await ask();
      expect({
        calls: message.calls?.map((call) => [call.id, call.name, call.cut ? cut : call.arguments]),
        usage: usage ? Object.values(usage) : undefined,
        reasoning: message.reasoning?.length,
        text: message.content,
        finish,
      }).toEqual({ text: '', finish: 'stop', ...listed });
      expect([shown(reports), shown(reports, 'reasoning')]).toEqual([message.content, message.reasoning ?? '']);
    }
  });

  test('groq-error-event.sse', async () => {
    for (const sizes of splits) {
      const { failure, reports } = replaying('groq-error-event.sse', sizes);
      expect((await failure()).code).toBe('model.badToolCall');
      expect(
        shown(
          reports.filter(({ type }) => type !== 'reset'),
          'reasoning',
        ),
      ).toHaveLength(412);
    }
  });

  test("OpenRouter's reasoning details go back as one signed entry", async () => {
    const { ask, fetch } = replaying('openrouter-reasoning-details.sse', [100]);
    await ask({ messages: [{ role: 'user', content: 'Hi' }, (await ask()).message] });
    const details = JSON.parse(fetch.mock.calls[1][1].body).messages[1].reasoning_details;
    expect(details.map(({ text, signature }) => [text.length, signature.length])).toEqual([[211, 512]]);
  });
});
