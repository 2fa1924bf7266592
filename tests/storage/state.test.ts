import { IDBFactory } from 'fake-indexeddb';
import { expect, test } from 'vitest';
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
