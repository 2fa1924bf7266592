import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addUp, loadPricer, priceList } from '../../../src/adapters/models/prices.ts';
import { withCacheLife } from '../../../src/adapters/models/cache-marks.ts';
import { usageOf } from '../../../src/adapters/models/wire.ts';

const usage = { prompt_tokens: 1e5, completion_tokens: 1e4, total_tokens: 11e4 };
const cachedUsage = { ...usage, cache_read_tokens: 5e4 };

test('the date shown is that of the installed list', () => {
  const { version } = JSON.parse(readFileSync('node_modules/@pydantic/genai-prices/package.json', 'utf8'));
  expect(priceList.version, 'Update priceList with the new version’s day of publication').toBe(version);
});

test('common models have prices, cached tokens included', async () => {
  const price = await loadPricer();
  expect(price({ model: 'gpt-4o-mini-2024-07-18', provider: 'openai', usage }).cost).toBeCloseTo(0.021, 9);
  expect(price({ model: 'gpt-4o-mini', provider: 'custom', usage: cachedUsage }).cost).toBeCloseTo(0.01725, 9);
  const written = { ...usage, cache_write_tokens: 1e5 };
  expect(price({ model: 'claude-sonnet-4-5', provider: 'anthropic', usage: written }).cost).toBeCloseTo(0.525, 9);
  for (const [provider, model] of Object.entries({
    gemini: 'gemini-2.5-flash',
    kimi: 'kimi-k2',
    openrouter: 'openai/gpt-4o',
  }))
    expect(price({ model, provider, usage }).cost).toBeGreaterThan(0);
});

test('the user’s price wins, and what is unknown is never zero', async () => {
  const price = await loadPricer([{ name: 'gpt-4o', input: 10, output: 100, cachedInput: 2 }]);
  expect(price({ model: 'gpt-4o-2024-08-06', usage: cachedUsage }).cost).toBeCloseTo(1.6, 9);
  const unknown = [
    { model: 'mine', usage },
    { model: 'deepseek-chat', provider: 'ollama', usage },
    { model: 'gpt-4o', usage: null },
  ].map(price);
  expect(unknown.map(({ cost }) => cost)).toEqual([null, null, null]);
  expect(addUp([{ usage, cost: 1 }, unknown[0]])).toMatchObject({ cost: null, usage: { total_tokens: 22e4 } });
});

test('a cache write that is kept for an hour has its own price, or none', async () => {
  const price = await loadPricer();
  const counts = { input_tokens: 1e5, output_tokens: 0, cache_creation_input_tokens: 1e5 };
  const split = usageOf({ ...counts, cache_creation: { ephemeral_1h_input_tokens: 4e4 } });
  // 60,000 at $3.75 a million and 40,000 at $6.
  expect(price({ model: 'claude-sonnet-4-5', provider: 'anthropic', usage: split }).cost).toBeCloseTo(0.465, 9);
  const reply: any = { model: 'anthropic/claude-sonnet-4.5', provider: 'openrouter', usage: usageOf(counts) };
  expect(price(withCacheLife(reply, {})).cost).toBeCloseTo(0.375, 9);
  expect(price(withCacheLife(reply, { cache_control: { type: 'ephemeral', ttl: '1h' } })).cost).toBeNull();
});
