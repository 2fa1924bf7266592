import { expect, test } from 'vitest';
import { accessState } from '../../src/adapters/store/store.ts';
import type { Host } from '../../src/core/engine/host.ts';
import { waitForPerson } from '../../src/core/engine/waiting.ts';
import { loadFlow, openStore } from '../../src/index.ts';
import type { Changes } from '../../src/runtime/recording/guard.ts';
import { runRow, type RowOptions } from '../../src/runtime/row.ts';
import { readAnswers } from '../../src/runtime/waiting/checkpoint.ts';
import { scratch } from '../support/command.ts';
import { chainOf, code, fileOf, input, output } from '../support/flows.ts';
import { hostWith } from '../support/recorded.ts';
import { state } from '../support/state.ts';

const get = (id = 'get') => state(id, 'get', 'flow', { key: 'n' });
const add = (id = 'set', read = 'get.value') =>
  state(id, 'set', 'flow', { key: 'n', value: `{{(${read} ?? 0) + start.step}}` });
const gate = code('gate', 'if (inputs.fails) throw new Error("Not now.")', { inputs: { fails: '{{start.fails}}' } });
const ask = { id: 'ask', kind: 'ask', inputs: { question: 'Go on?' } };

/** A table whose rows keep their changes as JSON, as the page and the command do. */
function tableOf(...steps: object[]) {
  const store = openStore(scratch());
  const fields = input(
    { name: 'fails', type: 'boolean', default: false },
    { name: 'step', type: 'number', default: 1 },
  );
  const program = loadFlow(fileOf(chainOf([{ ...fields, id: 'start' }, ...steps, output({ n: '{{set.value}}' })])));
  const kept = new Map<string, Changes>();
  const access: Host['state'] = (asked) => accessState(store, 'main', asked);
  const run = (row: string, options: RowOptions = {}, state = access, choice?: 'send') =>
    runRow(
      program,
      hostWith({ state, ask: waitForPerson }),
      { ask: async () => choice },
      {
        earlier: kept.get(row),
        onChanges: (changes) => void kept.set(row, JSON.parse(JSON.stringify(changes))),
        ...options,
      },
    );
  const count = async () => (await accessState(store, 'main', { scope: 'flow', key: 'n' })).value;
  return { program, access, run, count };
}

const failing = { inputs: { fails: true } };

test.each([
  ['its key', [get(), add()]],
  ['the whole scope', [state('get', 'get', 'flow'), add('set', 'get.value.n')]],
])('a row that reads %s counts once, however often it fails, and undoes no other row', async (_name, steps) => {
  const { run, count } = tableOf(...steps, gate);
  await run('a', failing);
  await run('b');
  await run('a', failing);
  await run('c');
  expect((await run('a')).output).toEqual({ n: 1 });
  expect(await count()).toBe(3);
});

test('a write that the failed try never came to builds on the value of now', async () => {
  const { run, count } = tableOf(get(), add(), gate, get('again'), add('more', 'again.value'));
  await run('a', failing);
  await run('b');
  await run('a');
  expect(await count()).toBe(4);
});

test('another value replaces the row’s own, but is left out with a warning once others have built on that', async () => {
  const { run, count } = tableOf(get(), add(), gate);
  await run('a', failing);
  expect((await run('a', { inputs: { fails: true, step: 5 } })).warning).toBeUndefined();
  expect(await count()).toBe(5);
  await run('b');
  expect(await run('a', { inputs: { step: 7 } })).toMatchObject({
    output: { n: 5 },
    warning: { code: 'recording.earlierWriteKept' },
  });
  expect(await count()).toBe(6);
});

test('a value that the row set outright is not set again over a later row’s', async () => {
  const { run, count } = tableOf(add('set', '0'), gate);
  await run('a', failing);
  await run('b', { inputs: { step: 2 } });
  await run('a');
  expect(await count()).toBe(2);
});

test('another value that was worked out from no reading is written', async () => {
  const { run, count } = tableOf(add('set', '0'), gate);
  await run('a', failing);
  await run('b', { inputs: { step: 2 } });
  await run('a', { inputs: { step: 3 } });
  expect(await count()).toBe(3);
});

test.each([true, false])('a write without an answer counts once (it took effect: %s)', async (tookEffect) => {
  const { run, count, access } = tableOf(get(), add());
  await run('a', {}, async (asked, context) => {
    if (asked.value === undefined) return access(asked, context);
    if (tookEffect) await access(asked, context);
    throw new Error('The store went away.');
  });
  await run('a');
  expect(await count()).toBe(1);
});

test('a write without an answer is not made again unasked once its key has changed', async () => {
  const { run, count, access } = tableOf(get(), add());
  await run('a', {}, async (asked, context) => {
    const response = await access(asked, context);
    if (asked.value === undefined) return response;
    throw new Error('The store went away.');
  });
  await run('b');
  expect((await run('a')).error).toMatchObject({ code: 'recording.notRepeated' });
  expect(await count()).toBe(2);
  await run('a', {}, access, 'send');
  expect(await count()).toBe(3);
});

test.each([
  ['before', [get(), ask, add()]],
  ['after', [get(), add(), ask]],
])('a row that waits %s its write counts once', async (_name, steps) => {
  const { program, run, count } = tableOf(...steps, gate, get('again'), add('more', 'again.value'));
  async function answered(row: string, options?: RowOptions) {
    const { checkpoint } = await run(row, options);
    return run(row, { goOn: readAnswers(program, checkpoint, { ask: { answer: 'Yes' } }) });
  }
  expect((await answered('a', failing)).status).toBe('failed');
  await answered('b');
  expect((await answered('a')).status).toBe('succeeded');
  expect(await count()).toBe(4);
});
