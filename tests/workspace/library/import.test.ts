import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chainOf, fileOf, prompt, subflowOf } from '../../support/flows.ts';
import { freshLibrary } from '../../support/fresh-library.ts';

const call = (subflowId: string, version?: number) => ({
  id: `call${version ?? ''}`,
  kind: 'subflow',
  config: { subflowId, version },
});
const caller = (id: string, ...calls: object[]) => chainOf(calls, { id, name: id });
const sub = (text: string, version = 1, id = 'sub') => subflowOf(id, [], [prompt('text', text)], {}, { version });
const answers = ({ flows }: any) => flows.slice(1).map(({ nodes }: any) => nodes[1].config.template);

test('a subflow that the library holds unchanged is reused', async () => {
  const library = await freshLibrary();
  await library.add(fileOf(caller('a', call('sub')), sub('same')));
  expect(await library.add(fileOf(caller('b', call('sub')), sub('same')))).toEqual({
    id: 'b',
    known: false,
    copies: [],
  });
  expect(await library.add(fileOf(caller('b', call('sub')), sub('same')))).toMatchObject({ known: true });
  expect(await library.names()).toEqual(['a', 'b', 'sub']);
});

test('a subflow that differs comes as a copy, pinned versions too, and local callers keep theirs', async () => {
  const library = await freshLibrary();
  await library.add(fileOf(caller('mine', call('sub')), sub('mine')));
  const added = await library.add(
    fileOf(caller('theirs', call('sub', 3), call('sub')), sub('three', 3), sub('nine', 9)),
  );
  expect(added.copies).toEqual(['sub 2']);
  expect(answers(await library.bundle('mine'))).toEqual(['mine']);
  expect(answers(await library.bundle('theirs'))).toEqual(['three', 'nine']);
});

test('a file gets the version it came with, though the library has a later one', async () => {
  const library = await freshLibrary();
  await library.add(fileOf(caller('mine', call('sub')), sub('one'), sub('two', 2)));
  await library.add(fileOf(caller('theirs', call('sub')), sub('one')));
  expect(answers(await library.bundle('theirs'))).toEqual(['one']);
});

test('an unchanged subflow is copied too when it calls one that differs', async () => {
  const library = await freshLibrary();
  const middle = subflowOf('middle', [], [call('sub')], {});
  await library.add(fileOf(caller('mine', call('middle')), middle, sub('mine')));
  await library.add(fileOf(caller('theirs', call('middle')), middle, sub('theirs')));
  expect(answers(await library.bundle('mine'))[1]).toBe('mine');
  expect(answers(await library.bundle('theirs'))[1]).toBe('theirs');
});

test.each([
  ['missing', undefined],
  ['unpublished', { published: false }],
  ['in the trash', { trashedAt: 1 }],
])('a file cannot answer a local call to a subflow that is %s', async (_state, change) => {
  const library = await freshLibrary();
  await library.add(change ? fileOf(caller('mine', call('sub')), sub('same')) : fileOf(caller('mine', call('sub'))));
  if (change) await library.changeRecord('sub', change);
  await library.add(fileOf(caller('theirs', call('sub')), sub('same')));
  await library.add(fileOf(sub('as the first flow')));
  expect(answers(await library.bundle('mine'))).toEqual([]);
  expect(answers(await library.bundle('theirs'))).toEqual(['same']);
});

test('replacing changes the draft alone, and withdraws trust', async () => {
  const library = await freshLibrary();
  await library.add(fileOf(sub('published')), { untrusted: false });
  await library.add(fileOf({ ...sub('draft'), published: false }), { replace: true });
  expect((await library.draft('sub')).nodes[1].config.template).toBe('draft');
  expect((await library.findPublished('sub'))!.nodes[1].config.template).toBe('published');
  expect(await library.isUntrusted('sub')).toBe(true);
});

test('version numbers only rise, and an unpublished flow answers no call, pinned or not', async () => {
  const library = await freshLibrary();
  await library.add(fileOf(sub('four', 4)));
  const draft = { ...(await library.draft('sub')), tests: [{ name: 'recorded' }] };
  expect(await Promise.all([library.addVersion(draft), library.addVersion(draft)])).toEqual([5, 6]);
  expect(await library.findPublished('sub')).not.toHaveProperty('tests');
  await library.changeRecord('sub', { published: false });
  expect([await library.findPublished('sub'), await library.findPublished('sub', 4)]).toEqual([undefined, undefined]);
  expect(await library.addVersion(draft)).toBe(7);
});

test('an edit that could not be opened again is not saved over the last good draft', async () => {
  const library = await freshLibrary();
  await library.add(fileOf(caller('mine', prompt('a'))));
  const { flow, record } = (await library.loadDraft('mine'))!;
  library.showFlow(flow, record.stamp);
  const deep = JSON.parse(`${'['.repeat(300)}${']'.repeat(300)}`);
  library.saveSoon({ ...flow, nodes: [{ ...flow.nodes[0], inputs: { deep } }] });
  await library.saveNow();
  expect(library.saveStateStore.getState()).toMatchObject({
    unsaved: true,
    failure: { message: expect.stringContaining('200') },
  });
  expect(await library.draft('mine')).toEqual(flow);
  library.saveSoon(flow);
  await library.saveNow();
  expect(library.saveStateStore.getState()).toEqual({ unsaved: false, failure: undefined });
});

test('deleting a flow for good takes what belongs to it, and only from the trash', async () => {
  const library = await freshLibrary();
  await library.add(fileOf(caller('kept'), sub('gone')));
  const owned = {
    conversations: 'sub',
    runs: 'sub',
    traces: 'sub',
    pins: 'sub',
    batches: 'sub',
    batchRows: 'x',
  } as const;
  const tables = Object.keys(owned).map((name) => new library.Table(name as keyof typeof owned));
  for (const table of tables) await table.put({ id: 'x', ownerId: owned[table.name as keyof typeof owned] });
  await library.changeRecord('sub', { trashedAt: 1 });
  await library.deleteTrashed(['sub', 'kept']);
  expect(await library.drafts.ids()).toEqual(['kept']);
  expect((await Promise.all([library.versions, ...tables].map((table) => table.ids()))).flat()).toEqual([]);
});

test('importing the same updated file three times makes its copies once', async () => {
  const library = await freshLibrary();
  await library.add(fileOf(caller('a', call('sub')), sub('old')));
  const known = [];
  for (let time = 0; time < 3; time++)
    known.push((await library.add(fileOf(caller('a', call('sub')), sub('new')))).known);
  expect(known).toEqual([false, true, true]);
  expect(await library.names()).toEqual(['a', 'a 2', 'sub', 'sub 2']);
  expect(answers(await library.bundle('a'))).toEqual(['old']);
});

test('an update publishes the file’s subflow as the next version, once, and pinned callers keep theirs', async () => {
  const library = await freshLibrary();
  await library.add(fileOf(caller('a', call('sub', 1)), sub('old')));
  await library.add(fileOf(caller('pinned', call('sub', 1)), sub('old')));
  for (let time = 0; time < 2; time++)
    await library.add(fileOf(caller('a', call('sub', 1)), sub('new')), { update: true });
  expect(await library.add(fileOf(caller('a', call('sub', 1)), sub('new')))).toMatchObject({ known: true });
  expect(await library.names()).toEqual(['a', 'pinned', 'sub']);
  expect((await library.findRecord('sub'))!.versions.map(({ version }) => version)).toEqual([1, 2]);
  expect(answers(await library.bundle('a'))).toEqual(['new']);
  expect(answers(await library.bundle('pinned'))).toEqual(['old']);
});

test('whatever was imported or updated before, an imported flow calls what its file held', async () => {
  const step = fc.record({
    id: fc.constantFrom('a', 'b'),
    text: fc.constantFrom('x', 'y', 'z'),
    version: fc.integer({ min: 1, max: 3 }),
    pins: fc.boolean(),
    update: fc.boolean(),
  });
  const library = await freshLibrary();
  for (const { id, text, version, pins, update } of fc.sample(step, { seed: 12, numRuns: 40 })) {
    const file = fileOf(caller(id, call('sub', pins ? version : undefined)), sub(text, version));
    const added = await library.add(file, { update });
    expect(answers(await library.bundle(added.id))).toEqual([text]);
    expect(await library.add(file)).toMatchObject({ known: true });
  }
}, 60_000);
