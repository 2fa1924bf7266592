import 'fake-indexeddb/auto';
import { expect, test } from 'vitest';
import { restoreFile } from '../../../src/core/flow/restore.ts';
import { settings, toRecord } from '../../../src/storage/settings.ts';
import { chooseConnection } from '../../../src/workspace/settings/connection.ts';
import { sentAs } from '../../../src/workspace/settings/credential-uses.ts';
import { freeCredentialName } from '../../../src/workspace/settings/free-name.ts';
import { typedOrigin } from '../../../src/workspace/settings/origins.ts';
import { saveConnection, saveSetting, storeFoundSecret } from '../../../src/workspace/settings/save.ts';
import { currentPricer } from '../../../src/workspace/settings/pricer.ts';
import { currentSettings } from '../../../src/workspace/settings/store.ts';
import { cleanRecord } from '../../../src/workspace/settings/stored-secrets.ts';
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
  expect(cleanRecord({ text: 'ollama sk-abcdefghij' })).toEqual({ text: 'ollama [redacted]' });
});

test("a price covers a model's dated name, but not its smaller sibling", async () => {
  await saveSetting({ kind: 'price', name: 'gpt-4o', input: 7, output: 10 });
  const price = await currentPricer();
  const usage = { prompt_tokens: 1e6, completion_tokens: 0, total_tokens: 1e6 };
  expect(price({ model: 'gpt-4o-2024-08-06', usage }).cost).toBe(7);
  expect(price({ model: 'gpt-4o-mini', usage }).cost).toBe(0.15);
});

test('storing a found secret never changes or widens a credential that exists', async () => {
  const credential = { name: 'shop', type: 'query', key: 'api_key' } as const;
  const found = [
    { value: 'first-key', origin: 'https://a.example' },
    { value: 'other-key', origin: 'https://a.example' },
    { value: 'first-key', origin: 'https://b.example' },
  ];
  const refs = await Promise.all([...found, found[0]].map((each) => storeFoundSecret({ credential, ...each })));
  expect(refs.map(({ name }) => name)).toEqual(['shop', 'shop_2', 'shop_3', 'shop']);
  expect((await currentSettings()).credentials.map(({ secret }) => secret)).toMatchObject(
    found.map(({ value, origin }) => ({ value, origins: [origin] })),
  );
});

test('an import shares a stored credential only if it sends it to the same origin in the same way', () => {
  const stored = [{ kind: 'credential', name: 'shop', type: 'bearer', origins: ['https://a.example'] }] as never;
  expect([
    freeCredentialName({ name: 'shop', type: 'bearer' }, 'https://a.example', stored),
    freeCredentialName({ name: 'shop', type: 'header', key: 'X-Shop-Key' }, 'https://a.example', stored),
    freeCredentialName({ name: 'shop', type: 'bearer' }, 'https://b.example', stored),
  ]).toEqual(['shop', 'shop_2', 'shop_2']);
});

test('a new way to send a credential reaches the nodes that chose it, and no others', () => {
  const [flow] = calling({ credential: { name: 'shop' } }, { credential: { name: 'other' } }).flows;
  const way = { name: 'shop', type: 'header', key: 'X-Key' } as const;
  expect(sentAs(flow, way).nodes.map(({ config }) => config.credential)).toEqual([way, { name: 'other' }]);
});

test.each([
  ['127.0.0.1:8000', 'http://127.0.0.1:8000'],
  ['localhost:3000/api', 'http://localhost:3000'],
  ['api.example.com/v1', 'https://api.example.com'],
  ['192.168.1.5:8000', undefined],
  ['*.example.com', undefined],
])('the origin typed as %s is %s', (typed, origin) => {
  expect(typedOrigin(typed)).toBe(origin);
});
