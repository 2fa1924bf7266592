import { expect, test, vi } from 'vitest';
import { failsEveryRequest } from '../../../src/adapters/models/connection.ts';
import { presetOf } from '../../../src/adapters/models/presets.ts';
import { says, status } from '../../support/model-server.ts';
import { serve } from './asking.ts';

vi.mock('../../../src/adapters/host/sleep.ts', () => ({ sleep: async () => {} }));

const retryInfo = { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '36s' };
const quota = (message: string) => status(429, { error: { message, code: 'insufficient_quota' } });
const billing = 'You exceeded your current quota, please check your plan and billing details.';

test.each([
  [36_000, [{ error: { code: 429, message: billing, details: [{ links: [] }, retryInfo] } }]],
  [7500, 'Rate limit reached. Please try again in 7.5s. Need more tokens?'],
  [120, 'Please try again in 120ms.'],
  [8000, 'Please retry after 8 seconds.'],
])('a wait of %i ms is read from the body', async (ms, body) => {
  const { ask, waits } = await serve([status(429, body), says('OK')]);
  await ask();
  expect(waits()).toMatchObject([{ ms }]);
});

test('a wait of minutes in the body fails at once', async () => {
  const { failure } = await serve([status(429, 'Please try again in 2m30.5s.')]);
  expect(await failure()).toMatchObject({ code: 'model.waitTooLong', values: { seconds: 151 } });
});

test.each([
  ['qwen', quota(billing)],
  ['custom', quota(`${billing} See: https://help.aliyun.com/zh/model-studio/error-code#token-limit`)],
  ['groq', status(413, 'Rate limit reached on tokens per minute (TPM): Limit 6000, Used 5000, Requested 2000')],
])('the tries at %s outlast a limit by the minute', async (preset, refusal) => {
  const { failure, waits } = await serve(() => refusal, { preset });
  const failed = await failure();
  expect([failed.code, failsEveryRequest(failed)]).toEqual(['model.rateLimited', false]);
  expect(waits().reduce((sum, { ms }) => sum + ms, 0)).toBeGreaterThan(60_000);
});

test.each([
  ['openai', 'noCredit', true, quota(billing)],
  ['qwen', 'noCredit', true, quota('Free allocated quota exceeded.')],
  ['zhipu', 'noCredit', true, status(429, { error: { code: '1113', message: '余额不足或无可用资源包,请充值。' } })],
  ['groq', 'overMinuteLimit', false, status(413, 'Too large on tokens per minute (TPM): Limit 6000, Requested 9120')],
])('%s fails with %s at once, and for every row: %s', async (preset, cause, shared, refusal) => {
  const { failure, server } = await serve(() => refusal, { preset });
  const failed = await failure();
  const wrapped = { code: 'node.failed', values: { cause: failed }, message: '' };
  expect([failed.code, failsEveryRequest(wrapped), server.requests.length]).toEqual([`model.${cause}`, shared, 1]);
});

test.each([
  ['ws-1.cn-beijing.maas.aliyuncs.com', 'qwen'],
  ['cn-hongkong.dashscope.aliyuncs.com', 'qwen'],
  ['api.x.ai', 'xai'],
  ['open.bigmodel.cn', 'zhipu'],
  ['api.z.ai', 'zhipu'],
  ['notmaas.aliyuncs.com', 'custom'],
])('%s is %s', (host, id) => {
  expect(presetOf({ baseURL: `https://${host}/v1` }).id).toBe(id);
});
