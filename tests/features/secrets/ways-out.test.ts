import fc from 'fast-check';
import { expect, test } from 'vitest';
import { indexFile } from '../../../src/adapters/knowledge/indexed-file.ts';
import { Identities } from '../../../src/runtime/recording/identity.ts';
import { RepeatReader, RepeatWriter } from '../../../src/runtime/recording/repeats.ts';
import { chainOf, fileOf, input, prompt } from '../../support/flows.ts';
import { freshLibrary } from '../../support/fresh-library.ts';

const replaceAll = async (places) => places;
const replaceStrong = async (places) => places.filter(({ strong }) => strong);
const keepAll = async () => [];
const http = (config: object, id = 'call') => ({ id, kind: 'http', config });

async function libraryWith(secrets: Record<string, string> = {}, factory?: never) {
  const library = await freshLibrary(factory);
  const origins = ['https://shop.example'];
  for (const [name, value] of Object.entries(secrets))
    await library.saveSetting({ kind: 'credential', name, type: 'bearer', origins }, { value, origins });
  const { reviewFile } = await import('../../../src/features/secrets/review.ts');
  const exported = (nodes: object[], choose) =>
    reviewFile(library.restoreFile(fileOf(chainOf(nodes))), 'export', choose);
  return { ...library, exported };
}

test('each secret of a request leaves as a credential of its own, and none is stored', async () => {
  const library = await libraryWith();
  const config = {
    method: 'POST',
    url: 'https://shop.example/bot123:AAHdqTcv/send?consumer_secret=cs_1&n=1',
    headers: { 'Circle-Token': 'ct9', Cookie: 'sid=c00k1e', Authorization: 'Bearer xyz' },
    body: { api_key: 'ak-7', order: 'A-1' },
  };
  const file = await library.exported([http(config)], replaceAll);
  expect(file.flows[0].nodes[0].config).toEqual({
    method: 'POST',
    url: 'https://shop.example/bot{{credentials.shop_example}}/send?consumer_secret={{credentials.shop_example_consumer_secret}}&n=1',
    headers: {
      'Circle-Token': '{{credentials.shop_example_circle_token}}',
      Cookie: '{{credentials.shop_example_cookie}}',
      Authorization: 'Bearer {{credentials.shop_example_2}}',
    },
    body: { api_key: '{{credentials.shop_example_api_key}}', order: 'A-1' },
  });
  expect((await library.currentSettings()).credentials).toEqual([]);
});

test("a URL's login leaves as the node's credential", async () => {
  const file = await (await libraryWith()).exported([http({ url: 'https://ann:hunter2@shop.example/a' })], replaceAll);
  expect(file.flows[0].nodes[0].config).toEqual({
    url: 'https://shop.example/a',
    credential: { name: 'shop_example', type: 'basic' },
  });
});

test('stored secrets that are ordinary words are not proposed for replacing', async () => {
  const library = await libraryWith({ id: 'customer_id', login: 'admin:password', issue: 'PROJ-1234' });
  const template = '{{in.customer_id}} reset a password, see PROJ-1234';
  const file = await library.exported([input({ name: 'customer_id' }), prompt('say', template)], replaceStrong);
  expect(file.flows[0].nodes.map(({ config }) => config)).toEqual([
    { fields: [{ name: 'customer_id' }] },
    { template },
  ]);
});

test('backing out gives no file and no backup', async () => {
  const library = await libraryWith();
  const nodes = [http({ url: 'https://shop.example/?api_key=k1' })];
  await library.add(fileOf(chainOf(nodes)));
  const cancel = async () => undefined;
  expect([await library.exported(nodes, cancel), await library.backUp(cancel)]).toEqual([undefined, undefined]);
});

test('a backup loses what the user replaces, in every table, and the library keeps it', async () => {
  const [stored, typed] = ['storedsecret0123456789', 'typed-secret-0123456789'];
  const library = await libraryWith({ shop: stored });
  const request = http({ url: 'https://shop.example/', headers: { 'X-Api-Key': typed } });
  await library.add(fileOf(chainOf([request, prompt('a', stored)], { published: true })));
  await library.createBase({ id: 'base', name: 'Base' }, [indexFile('keys.md', [{ text: `The key is ${stored}` }])]);
  await new library.Table<any>('conversations').put({ id: 'x', ownerId: 'main', message: `Use ${stored}` });
  await new library.Table<any>('traces').put({ id: 'x', ownerId: 'main', text: `{}\n{"access_token":"${typed}"}` });
  const before = await library.draft('main');

  // After a reload, when nothing has read the settings yet.
  const backup = await (await libraryWith({}, indexedDB as never)).backUp(replaceAll);
  expect(await backup.text()).not.toMatch(/storedsecret|typed-secret/);
  expect(await library.draft('main')).toEqual(before);
  const other = await freshLibrary();
  await other.restore(backup);
  expect((await other.draft('main')).nodes.map(({ config }) => config)).toEqual([
    { url: 'https://shop.example/', headers: { 'X-Api-Key': '{{credentials.shop_example_api_key}}' } },
    { template: '[redacted]' },
  ]);
});

const opaque = 'c0ffee0123456789c0ffee0123456789';

test.each([
  [opaque, (value) => ({ password: value })],
  [[opaque], (value) => ({ password: value })],
  [opaque, (value) => ({ name: 'password', value })],
  [{ sid: opaque, 'x-signature': opaque }, (value) => ({ headers: value })],
])('a backup finds a secret in run history that only a later key gives away: %j', async (value, later) => {
  const library = await libraryWith();
  await library.add(fileOf(chainOf([prompt('a', 'Hello')])));
  const lines = [{ output: value }, later(value)];
  const writer = new RepeatWriter(new Identities());
  const text = lines.map((line) => writer.write(line, (part) => part)).join('\n');
  expect(text.split(opaque)).toHaveLength(2);
  await new library.Table<any>('traces').put({ id: 'x', ownerId: 'main', text });

  const backup = (await (await library.backUp(replaceAll)).text()).trim().split('\n');
  const { record } = backup.map((line) => JSON.parse(line)).find(({ table }) => table === 'traces');
  const reader = new RepeatReader();
  const read = record.text.split('\n').map((line) => reader.read(JSON.parse(line)));
  expect(JSON.stringify(read)).toBe(JSON.stringify(lines).replaceAll(opaque, '[redacted]'));
});

test('a backup followed by a restore changes no flow, whatever secrets are stored', { timeout: 60_000 }, async () => {
  const word = fc.oneof(
    fc.constantFrom('customer_id', 'admin:password', 'password', 'template', 'Main', '1234', '[redacted]', '"', '密钥'),
    fc.stringMatching(/^sk-[A-Za-z0-9]{20}$/),
    fc.string({ minLength: 1, maxLength: 24 }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(word, { minLength: 3, maxLength: 6 }), async (words) => {
      const library = await libraryWith(Object.fromEntries(words.map((value, index) => [`c${index}`, value])));
      const nodes = [
        input({ name: 'password', default: words[0] }),
        prompt('say', words.join(' ')),
        http({ url: `https://shop.example/?key=${words[1]}`, headers: { 'X-Api-Key': words[2] } }),
      ];
      await library.add(fileOf(chainOf(nodes, { published: true, description: words[0] })));
      const flows = async (each) => [await each.draft('main'), await each.findPublished('main')];
      const before = await flows(library);
      expect(before[0].nodes[1].config.template).toBe(words.join(' '));
      const backup = await library.backUp(keepAll);
      const other = await freshLibrary();
      await other.restore(backup);
      expect(await flows(other)).toEqual(before);
    }),
    { seed: 1, numRuns: 12 },
  );
});
