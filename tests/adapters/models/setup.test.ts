import { expect, test } from 'vitest';
import { embed } from '../../../src/adapters/models/embed.ts';
import { listModels } from '../../../src/adapters/models/fetch-list.ts';
import { testConnection } from '../../../src/adapters/models/test-connection.ts';
import { embeddingOf, says, startModelServer, status } from '../../support/model-server.ts';
import { serve } from './asking.ts';

test('lists models by name, and names a wrong or missing key', async ({ onTestFinished }) => {
  const server = await startModelServer([], { models: ['models/b', 'models/a'], apiKey: 'sk-right-0123' });
  onTestFinished(() => server.close());
  const { connection } = server;
  expect(await listModels(connection)).toEqual(['models/a', 'models/b']);
  expect(await listModels({ ...connection, preset: 'gemini' })).toEqual(['a', 'b']);
  await expect(listModels({ ...connection, apiKey: 'sk-wrong-0123' })).rejects.toThrow(
    /refused the API key.*\[redacted\]/,
  );
  await expect(listModels({ ...connection, apiKey: '' })).rejects.toThrow('needs an API key');
});

test('a connection test tells whether the model takes tools, and does not retry', async () => {
  const { connection, server } = await serve([
    says('OK'),
    status(400, 'It does not support tools'),
    says('OK'),
    status(503),
  ]);
  expect(await testConnection(connection)).toMatchObject({ model: connection.model, tools: true });
  expect(await testConnection(connection)).toMatchObject({ tools: false });
  await expect(testConnection(connection)).rejects.toThrow('503');
  expect(server.requests).toHaveLength(4);
});

test("embeds in order, in batches of the provider's size", async () => {
  const { connection, server } = await serve([], { preset: 'qwen' });
  const texts = Array.from({ length: 25 }, (_, index) => `text ${index}`);
  expect(await embed(connection, 'embedder', texts, new AbortController().signal)).toEqual(texts.map(embeddingOf));
  expect(server.allRequests.map(({ body }) => body.input.length).sort((a, b) => a - b)).toEqual([5, 10, 10]);
  await expect(embed(connection, 'embedder', texts, AbortSignal.abort('stopped'))).rejects.toBe('stopped');
});
