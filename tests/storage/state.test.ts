import { IDBFactory } from 'fake-indexeddb';
import { expect, test, vi } from 'vitest';
import { fileOf } from '../support/flows.ts';
import { freshLibrary } from '../support/fresh-library.ts';
import { notebook } from '../support/state.ts';

async function openTab(factory: IDBFactory) {
  return { ...(await freshLibrary(factory)), ...(await import('../../src/storage/state.ts')) };
}

test('two tabs that set different keys lose neither, and the state goes with its flow', async () => {
  const factory = new IDBFactory();
  const tabs = [await openTab(factory), await openTab(factory)] as const;
  const [tab] = tabs;
  await tab.add(fileOf(notebook('flow')));
  const keys = ['../x', '__proto__', 'a', 'b'];
  await Promise.all(keys.map((key, value) => tabs[value % 2]!.accessState('main', { scope: 'flow', key, value })));
  await tab.accessState('main', { scope: 'user', user: 'ann', key: 'a', value: 'hers' });
  await tab.accessState('other', { scope: 'flow', key: 'a', value: 'other' });
  expect(JSON.stringify(await tab.accessState('main', { scope: 'flow' }))).toBe('{"../x":0,"__proto__":1,"a":2,"b":3}');

  await tab.changeRecord('main', { trashedAt: 1 });
  expect(await tab.stateRecords.ids()).toHaveLength(6);
  await tab.deleteTrashed(['main']);
  expect(await tab.stateRecords.list()).toMatchObject([{ ownerId: 'other' }]);
});

test('a deleted key does not come back with the answer that a waiting turn was to replace', async () => {
  const tab = await openTab(new IDBFactory());
  vi.stubGlobal('navigator', {});
  const { conversationValues, deleteValues } = await import('../../src/features/state/kept-values.ts');
  const turn = (id: string, at: number, more: object) =>
    ({
      id,
      ownerId: 'main',
      at,
      message: '',
      inputs: {},
      runId: id,
      status: 'succeeded',
      memory: {},
      ...more,
    }) as never;
  await tab.addTurn(turn('chat/1', 1, { state: { card: 'old' } }));
  const replaced = [turn('chat/2', 2, { state: { card: 'new', name: 'Ann' } })];
  await tab.addTurn(turn('chat/3', 3, { status: 'waiting', replaced }));

  await deleteValues('main', await conversationValues('main', 'chat'));
  await expect.poll(() => conversationValues('main', 'chat')).toMatchObject([{ key: 'name' }]);
});
