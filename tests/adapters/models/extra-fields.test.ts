import { expect, test } from 'vitest';
import { embed } from '../../../src/adapters/models/embed.ts';
import { says, status, streams } from '../../support/model-server.ts';
import { serve } from './asking.ts';

test("extra fields are sent, and give way to a node's settings", async () => {
  const extra = { top_p: 0.9, temperature: 1, reasoning: { effort: 'low', exclude: true } };
  const { ask, body } = await serve(() => says('OK'), { preset: 'openrouter', body: extra });
  await ask();
  expect(body()).toMatchObject(extra);
  await ask({ temperature: 0, reasoningEffort: 'high' });
  expect(body()).toMatchObject({ top_p: 0.9, temperature: 0, reasoning: { effort: 'high', exclude: true } });
});

test("on the Responses API they replace Tabloom's defaults, and join its objects", async () => {
  const extra = { store: true, include: ['a'], reasoning: { summary: 'detailed' }, text: { verbosity: 'low' } };
  const output = [{ type: 'message', content: [{ type: 'output_text', text: '{}' }] }];
  const { ask, body } = await serve([streams({ type: 'response.completed', response: { output } })], {
    api: 'responses',
    body: extra,
  });
  await ask({ reasoningEffort: 'low', outputSchema: { type: 'object' } });
  expect(body()).toMatchObject({
    store: true,
    include: ['reasoning.encrypted_content', 'a'],
    reasoning: { summary: 'detailed', effort: 'low' },
    text: { verbosity: 'low', format: { type: 'json_schema' } },
  });
});

test('they go with embeddings', async () => {
  const { connection, server } = await serve([], { body: { provider: { data_collection: 'deny' } } });
  await embed(connection, 'm', ['a'], new AbortController().signal);
  expect(server.allRequests[0].body).toMatchObject({ input: ['a'], provider: { data_collection: 'deny' } });
});

test('one that the server refuses is not left out', async () => {
  const { failure, server } = await serve(() => status(400, "Unsupported: 'temperature'"), {
    body: { temperature: 0 },
  });
  expect((await failure()).message).toContain("Unsupported: 'temperature'");
  expect(server.requests).toHaveLength(1);
});

test.each([
  [{ n: 2 }, 'model.reservedField'],
  [{ messages: [] }, 'model.reservedField'],
  ['{"top_p": 1}', 'model.badBody'],
])('the body %j is refused before anything is sent', async (body: any, code) => {
  const { failure, server } = await serve([], { body });
  expect([(await failure()).code, server.allRequests]).toEqual([code, []]);
});
