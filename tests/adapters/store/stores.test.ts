import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { accessWithFiles } from '../../../src/adapters/store/state-files.ts';
import { memoryFiles } from '../../../src/core/files/file.ts';
import { keepFile } from '../../../src/core/files/keep.ts';
import { openStore, type Json } from '../../../src/index.ts';
import { saveFile, saveFlows, scratch, tabloom } from '../../support/command.ts';
import { chainOf } from '../../support/flows.ts';
import { doubler, handlerOf } from '../../support/served.ts';
import { notebook } from '../../support/state.ts';

const password = 'open-sesame';
const data = scratch('redis');
let port: number;
let stopRedis: () => Promise<unknown>;
const redisUrl = (secret = password) => `redis://:${secret}@127.0.0.1:${port}`;

async function startRedis() {
  const args = ['--bind', '127.0.0.1', '--port', `${port}`, '--requirepass', password, '--dir', data, '--save', ''];
  const server = spawn('redis-server', args);
  stopRedis = () => (server.kill(), once(server, 'close'));
  await new Promise((resolve, reject) => {
    server.on('error', reject).on('close', () => reject(new Error('redis-server did not start.')));
    server.stdout.on('data', (text) => /Ready to accept/.test(String(text)) && resolve(undefined));
  });
}

beforeAll(async () => {
  // To Redis, port 0 means not to listen at all.
  const finder = createServer().listen(0, '127.0.0.1');
  await once(finder, 'listening');
  ({ port } = finder.address() as AddressInfo);
  await once(finder.close(), 'close');
  mkdirSync(data);
  await startRedis();
});
afterAll(() => stopRedis());

describe.each([
  ['a folder', () => scratch()],
  ['Redis', () => redisUrl()],
])('%s', (_name, newPlace) => {
  test('keeps every text apart as a key, and gives each value back as it was', async () => {
    const place = newPlace();
    const keys = ['__proto__', '../x', 'a', 'A', '', '\0', '\ud800', '\ud801', '*', '名字', 'k'.repeat(10_000)];
    const values: Json[] = [JSON.parse('{"__proto__":1}'), '1', 1e20, false, '', [null], '\ud800'];
    const entries = keys.map((key, index): [string, Json] => [key, values[index % values.length]!]);
    await Promise.all(entries.map(([key, value]) => openStore(place).set('../s', key, value)));
    const store = openStore(place);
    expect(new Map(await store.entries('../s'))).toEqual(new Map(entries));
    await store.delete('../s', 'a');
    await store.delete('absent', 'a');
    expect([await store.get('../s', 'a'), await store.get('../s', 'A')]).toEqual([undefined, false]);
    expect(await store.entries('absent')).toEqual([]);
  });

  test('a file in state stays until the last key lets go of it, whoever writes meanwhile', async () => {
    const [store, files, flowId] = [openStore(newPlace()), memoryFiles(), 'files'];
    const [a, b] = [await keepFile(files, new File(['a'], 'a.txt')), await keepFile(files, new File(['b'], 'b.txt'))];
    const set = (key: string, value: Json, to = store) =>
      accessWithFiles(to, files, flowId, { scope: 'flow', key, value });
    const stored = () => Promise.all([a, b].map(async ({ id }) => (await store.files!.get(id))?.text()));
    await Promise.all([set('one', a), set('two', { deep: [a, b] })]);
    await set('two', 'text');
    expect(await stored()).toEqual(['a', undefined]);

    for (const key of ['one', 'two']) {
      const overtaken = { ...store.files!, delete: async (id: string) => (await set(key, a), store.files!.delete(id)) };
      await set('one', null, { ...store, files: overtaken });
      expect(await stored()).toEqual(['a', undefined]);
    }
    await set('two', null);
    expect(await stored()).toEqual([undefined, undefined]);
  });

  test('a shelf gives a claim to one of all who want it, and counts for them all', async () => {
    const place = newPlace();
    const shelves = [1, 2, 3, 4].map(() => openStore(place).shelf!('claims', { keepMs: 60_000 }));
    const held = await Promise.all(shelves.map((shelf, index) => shelf.claim('a', `by ${index}`, index > 1)));
    const winner = held.indexOf(undefined);
    expect(held).toEqual(shelves.map((_shelf, index) => (index === winner ? undefined : `by ${winner}`)));
    await Promise.all(shelves.map((shelf) => shelf.count('n', 5)));
    await shelves[0].delete('a');
    expect([await shelves[1].count('n', 0), await shelves[1].keys(10)]).toEqual([20, ['n']]);
  });

  test('a shelf forgets what is too old, and the oldest when it is too full', async () => {
    const store = openStore(newPlace());
    const brief = store.shelf!('brief', { keepMs: 50 });
    await brief.set('a', 'text');
    await expect.poll(() => brief.get('a')).toBeUndefined();
    const small = store.shelf!('small', { keepMs: 60_000, maxBytes: 30_000 });
    for (const key of 'abcdef') await small.set(key, key.repeat(8000)).then(() => sleep(10));
    await expect.poll(() => small.keys(10)).toEqual(['f', 'e', 'd']);
  });

  test('keeps a file’s bytes as they were', async () => {
    const place = newPlace();
    const bytes = Uint8Array.from([0, 255, 0xc3, 10]);
    await openStore(place).files!.put('../id', new Blob([bytes]));
    const { files } = openStore(place);
    expect(new Uint8Array(await (await files!.get('../id'))!.arrayBuffer())).toEqual(bytes);
    expect(await files!.get('absent')).toBeUndefined();
  });

  test('a served conversation waits in one process, and goes on once in another', async () => {
    const place = newPlace();
    const flow = chainOf([
      { id: 'in', kind: 'chat-trigger' },
      { id: 'ask', kind: 'ask', inputs: { question: 'Colour?' } },
      { id: 'out', kind: 'answer', inputs: { text: '{{ask.answer}}' } },
    ]);
    const both = [handlerOf(flow, {}, place), handlerOf(flow, {}, place)];
    const { runId, conversationId } = (await both[0]('/run', { message: '你好' })).body;
    const replies = await Promise.all(
      both.map((call) => call(`/runs/${runId}/answers`, { answers: { ask: { answer: '蓝' } } })),
    );
    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200, 409]));
    expect((await both[1](`/conversations/${conversationId}`)).body.turns).toMatchObject([
      { message: '你好', answer: '蓝' },
    ]);
  });

  test('processes that set different keys at once lose none, and each ends by itself', async () => {
    const args = ['run', saveFlows(notebook('user')), '--store', newPlace(), '--input', 'userId=ann', '--json'];
    const say = (...messages: string[]) => tabloom([...args, ...messages.flatMap((each) => ['--message', each])]);
    const ended = await Promise.all([say('a', 'b', 'c'), say('d', 'e', 'f'), say('g', 'h', 'i')]);
    expect(ended.map(({ code }) => code)).toEqual([0, 0, 0]);
    expect(Object.keys((await say('z')).lines()[0].output.before).join('')).toBe('abcdefghi');
  });
});

test('Redis fails a call while it is away, without showing the password, and works again once it is back', async () => {
  const store = openStore(redisUrl());
  await store.set('s', 'a', 1);
  await stopRedis();
  const failure = await store.get('s', 'a').catch((error: Error) => error.message);
  await startRedis();
  expect(failure).toContain(`The store at redis://127.0.0.1:${port} cannot be used`);
  expect(failure).not.toContain(password);
  await store.set('s', 'a', 2);
  expect(await store.get('s', 'a')).toBe(2);
});

test.each([[[]], [[{ name: 'userId', type: 'text', default: 'guest' }]]])(
  'a row is the user that its column names, and a blank cell is only the user that --input gives (%#)',
  async (fields) => {
    const table = saveFile('message,userId\na,ann\nb,\n', 'rows.csv');
    const args = ['run', saveFlows(notebook('user', fields)), '--rows', table, '--store', scratch(), '--json'];
    const [ann, blank] = (await tabloom(args)).lines();
    expect(ann.output.after).toEqual({ a: 'noted' });
    expect(blank.error.message).toContain('userId');
    const told = (await tabloom([...args, '--message', 'a'])).lines();
    expect(told.map(({ status }) => status)).toEqual(['succeeded', 'failed']);
    const again = (await tabloom([...args, '--input', 'userId=bob'])).lines();
    expect(again.map(({ output }) => output.after)).toEqual([{ a: 'noted' }, { b: 'noted' }]);
  },
);

test('a damaged file is reported, not taken for an unset key', async () => {
  const root = scratch();
  await openStore(root).set('s', 'a', 1);
  const file = readdirSync(root, { recursive: true, encoding: 'utf8' }).find((name) => name.endsWith('.json'))!;
  writeFileSync(join(root, file), '{"ke');
  await expect(openStore(root).get('s', 'a')).rejects.toThrow(file);
});

test.each([
  ['no store', () => [], /needs a store.*--store/],
  ['a file', () => ['--store', saveFile('')], /cannot be used/],
  ['another kind of URL', () => ['--store', 'postgres://localhost/db'], /path of a folder, or a URL/],
  ['a wrong password', () => ['--store', redisUrl('wrong')], /WRONGPASS/],
])('the command refuses %s before anything runs', async (_name, flags, message) => {
  const { code, stdout, stderr } = await tabloom(['run', saveFlows(notebook('flow')), '--message', 'a', ...flags()]);
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(message);
});

test('a served flow answers 503 while Redis is away, and then recovers', async () => {
  const call = handlerOf(doubler, {}, redisUrl());
  const statuses = async () => [(await call('/run', { inputs: { n: 1 } })).status, (await call('/health')).status];
  expect(await statuses()).toEqual([200, 200]);
  await stopRedis();
  const away = await statuses();
  await startRedis();
  expect([away, await statuses()]).toEqual([
    [503, 503],
    [200, 200],
  ]);
});
