import { expect, test, vi } from 'vitest';
import { chainOf, fileOf, prompt } from '../../support/flows.ts';
import { freshLibrary } from '../../support/fresh-library.ts';

/** A library whose editor shows the imported flow `main`. */
async function editing() {
  const library = await freshLibrary();
  await library.add(fileOf(chainOf([prompt('a', 'first')])));
  const { flow, record } = (await library.loadDraft('main'))!;
  library.showFlow(flow, record.stamp);
  const type = (text: string) => library.editNode('a', (node) => void (node.config.template = text));
  const save = () => (library.saveSoon(library.currentFlow()), library.saveNow());
  return { library, type, save };
}

test('after a conflict, undo and redo stay in the copy', async () => {
  const { library, type, save } = await editing();
  type('mine');
  type('mine, and more');
  library.undo();
  await library.add(fileOf(chainOf([prompt('a', 'theirs')])), { replace: true });
  await save();
  const { id } = library.currentFlow();
  for (const [step, text] of [
    [library.redo, 'mine, and more'],
    [library.undo, 'mine'],
    [library.undo, 'first'],
  ] as const) {
    step();
    await save();
    expect((await library.draft(id)).nodes[0].config.template).toBe(text);
  }
  expect(await library.names()).toEqual(['Main', 'Main (conflicting copy)']);
});

test('an imported flow that an edit brings back after its deletion is still not trusted', async () => {
  const { library, type, save } = await editing();
  type('edited');
  await library.changeRecord('main', { trashedAt: 1 });
  await library.deleteTrashed(['main']);
  await save();
  expect([await library.names(), await library.isUntrusted('main')]).toEqual([['Main'], true]);
});

test('a backup holds the last good draft of a flow whose edit could not be opened again', async () => {
  const { library, save } = await editing();
  library.editNode('a', (node) => void (node.inputs.deep = JSON.parse(`${'['.repeat(300)}${']'.repeat(300)}`)));
  await save();
  const blob = await library.backUp();
  const other = await freshLibrary();
  await other.restore(blob);
  expect(await other.names()).toEqual(['Main']);
});

test('of the edits that a closed tab left, one that cannot be stored holds back no other', async () => {
  const { library, type } = await editing();
  type('typed last');
  const left = [
    { text: '{' },
    { base: library.baseStamps.get('main'), text: library.draftText(library.currentFlow()) },
  ];
  const items: Record<string, string> = { 'tabloom.unsaved.closed': JSON.stringify(left) };
  const methods = {
    getItem: (key: string) => items[key],
    setItem: (key: string, text: string) => (items[key] = text),
    removeItem: (key: string) => delete items[key],
  };
  vi.stubGlobal('localStorage', Object.setPrototypeOf(items, methods));
  await (await import('../../../src/workspace/library/rescue.ts')).recoverEdits();
  expect((await library.draft('main')).nodes[0].config.template).toBe('typed last');
  expect(Object.values(items)).toEqual([JSON.stringify([left[0]])]);
});

test('an edit does not write the saved tests again, and an edit of them does', async () => {
  const { library, type, save } = await editing();
  const saveTests = (tests: any) => (library.edit((flow) => void (flow.tests = tests)), save());
  await saveTests([{ name: 'One' }]);
  const written = vi.fn();
  library.savedTests.watch(written);
  type('second');
  await save();
  expect(written).not.toHaveBeenCalled();
  expect((await library.draft('main')).tests).toEqual([{ name: 'One' }]);
  for (const tests of [[{ name: 'Two' }], undefined]) {
    await saveTests(tests);
    expect((await library.draft('main')).tests).toEqual(tests);
  }
  expect(written).toHaveBeenCalledTimes(2);
});

test('a version 1 draft keeps its saved tests through its first edit', async () => {
  const library = await freshLibrary();
  const tests = [{ name: 'Old' }];
  await library.flows.put({ id: 'main', name: 'Main', stamp: 'old', updatedAt: 1, calls: [], versions: [] });
  await library.drafts.put({ id: 'main', text: JSON.stringify(fileOf(chainOf([prompt('a')], { tests }))) });
  library.showFlow(await library.draft('main'), 'old');
  library.edit((flow) => void (flow.name = 'Edited'));
  library.saveSoon(library.currentFlow());
  await library.saveNow();
  expect(await library.draft('main')).toMatchObject({ name: 'Edited', tests });
});

test('a backup holds a new flow that could never be stored', async () => {
  const library = await freshLibrary();
  const put = vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementation(() => {
    throw new DOMException('Full', 'QuotaExceededError');
  });
  library.saveSoon(library.restoreFlow(chainOf([prompt('a', 'only in memory')])));
  const blob = await library.backUp();
  expect(await library.names()).toEqual([]);
  put.mockRestore();
  library.unsavedFlows.clear();
  const other = await freshLibrary();
  await other.restore(blob!);
  expect(await other.names()).toEqual(['Main']);
  expect((await other.draft('main')).nodes[0].config.template).toBe('only in memory');
});
