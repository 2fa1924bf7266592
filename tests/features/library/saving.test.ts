import { expect, test, vi } from 'vitest';
import { chainOf, fileOf, prompt } from '../../support/flows.ts';
import { freshLibrary } from './fresh-library.ts';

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
  await (await import('../../../src/features/library/rescue.ts')).recoverEdits();
  expect((await library.draft('main')).nodes[0].config.template).toBe('typed last');
  expect(Object.values(items)).toEqual([JSON.stringify([left[0]])]);
});
