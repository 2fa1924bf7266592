import 'fake-indexeddb/auto';
import { expect, test } from 'vitest';
import { restoreFile } from '../../../src/core/flow/restore.ts';
import { chooseConnection } from '../../../src/features/settings/connection.ts';
import { deleteSetting, saveConnection, saveSetting } from '../../../src/features/settings/save.ts';
import { currentSettings, priceOf } from '../../../src/features/settings/store.ts';
import { withoutSecrets } from '../../../src/features/settings/without-secrets.ts';
import { sweepSecrets } from '../../../src/features/trust/sweep-secrets.ts';
import { settings, toRecord } from '../../../src/storage/settings.ts';
import { fileOf, flowOf } from '../../support/flows.ts';

const connection = (name: string, baseURL = 'https://models.example/v1') => ({
  kind: 'connection' as const,
  name,
  formerNames: [],
  baseURL,
});
const secret = (value: string) => ({ value, origins: ['https://models.example'] });
const calling = (...configs: object[]) =>
  restoreFile(fileOf(flowOf(configs.map((config, index) => ({ id: `n${index}`, kind: 'http', config })))));

test('settings that were changed from outside cannot send a key elsewhere', async () => {
  await saveConnection(connection('Work'), secret('sk-0123456789'));
  expect(chooseConnection('Work')).toMatchObject({ apiKey: 'sk-0123456789' });
  expect(JSON.stringify(await settings.list())).not.toContain('sk-0123456789');
  await settings.put(toRecord(connection('Work', 'https://other.example/v1')));
  await currentSettings();
  expect(() => chooseConnection('Work')).toThrow('is not sent to https://other.example');
});

test('a stand-in key is an ordinary word', async () => {
  await saveConnection(connection('Local'), secret('ollama'));
  await saveConnection(connection('Paid'), secret('sk-abcdefghij'));
  expect(withoutSecrets({ text: 'ollama sk-abcdefghij' })).toEqual({ text: 'ollama [redacted]' });
});

test('a credential that is an ordinary word does not corrupt flows', async () => {
  const file = await sweepSecrets(
    calling({ url: 'https://d.example/?key=name' }, { url: 'https://d.example/?key=credential' }),
  );
  expect(withoutSecrets(file)).toEqual(file);
  await Promise.all((await currentSettings()).credentials.map(deleteSetting));
});

test('a typed secret becomes a credential, and never changes or widens one that exists', async () => {
  const at = (host: string, key: string) => ({ url: `https://${host}/?api_key=${key}` });
  const swept = await sweepSecrets(
    calling(
      at('a.example', 'first-key'),
      at('a.example', 'other-key'),
      at('b.example', 'first-key'),
      at('a.example', 'first-key'),
    ),
  );
  expect(swept.flows[0].nodes.map(({ config }) => config.credential)).toMatchObject(
    ['a_example', 'a_example_2', 'b_example', 'a_example'].map((name) => ({ name, type: 'query', key: 'api_key' })),
  );
  expect((await currentSettings()).credentials.map(({ secret }) => secret)).toMatchObject([
    { value: 'first-key', origins: ['https://a.example'] },
    { value: 'other-key', origins: ['https://a.example'] },
    { value: 'first-key', origins: ['https://b.example'] },
  ]);
});

test("a node's second secret keeps working here, and is left out of what leaves", async () => {
  const swept = await sweepSecrets(
    calling({ url: 'https://c.example/', headers: { 'X-Api-Key': 'one-secret', 'X-App-Token': 'two-secret' } }),
  );
  expect(swept.flows[0].nodes[0].config.headers).toEqual({ 'X-App-Token': 'two-secret' });
  expect(JSON.stringify(withoutSecrets(swept))).not.toMatch(/one-secret|two-secret/);
});

test("a price covers a model's dated name, but not its smaller sibling", async () => {
  await saveSetting({ kind: 'price', name: 'gpt-4o', input: 2.5, output: 10 });
  expect(priceOf('gpt-4o-2024-08-06')).toMatchObject({ input: 2.5, output: 10 });
  expect(priceOf('gpt-4o-mini')).toBeUndefined();
});

test('the mark that an export left in place of a secret does not become a credential', async () => {
  const file = calling({ url: 'https://e.example/', headers: { Authorization: 'Bearer [redacted]' } });
  const before = (await currentSettings()).credentials;
  expect(await sweepSecrets(file)).toEqual(file);
  expect((await currentSettings()).credentials).toEqual(before);
});
