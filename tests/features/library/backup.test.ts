import { expect, test, vi } from 'vitest';
import { indexFile, withVectors } from '../../../src/adapters/knowledge/indexed-file.ts';
import { chainOf, fileOf, prompt, subflowOf } from '../../support/flows.ts';
import { freshLibrary } from '../../support/fresh-library.ts';

type Library = Awaited<ReturnType<typeof freshLibrary>>;

const main = chainOf([{ id: 'call', kind: 'subflow', config: { subflowId: 'sub' } }]);
const sub = (text: string) => subflowOf('sub', [], [prompt('text', text)], {});

async function usedLibrary() {
  const library = await freshLibrary();
  await library.add(fileOf(main, sub('backed up')), { untrusted: false });
  await library.changeRecord('sub', { folder: '工具' });
  const file = withVectors(indexFile('a.md', [{ text: '加班费 refunds' }]), 'embedder', [[0.6, 0.8]]);
  await library.createBase({ id: 'base', name: 'Base' }, [file]);
  for (const name of [
    'conversations',
    'runs',
    'traces',
    'pins',
    'state',
    'batches',
    'batchRows',
    'evaluations',
    'answers',
    'evaluationParts',
    'settings',
  ] as const)
    await new library.Table<any>(name).put({
      id: 'x',
      ownerId: 'main',
      text: 'two\nlines\u2028',
      big: '7615917337495251231',
    });
  return library;
}

const contents = (library: Library) =>
  Promise.all(
    library.backedUpTables.filter((name) => name !== 'files').map((name) => new library.Table<any>(name).list()),
  );

test('a backup restores every table into an empty profile, typed arrays included, with flows untrusted', async () => {
  const before = await usedLibrary();
  const [blob, expected] = [await before.backUp(), await contents(before)];
  expect(expected.every((records) => records.length > 0)).toBe(true);
  const after = await freshLibrary();
  expect(await after.restore(blob)).toBe(2);

  const comparable = ([flows, drafts, ...rest]: any[][]) => [
    flows.map(({ stamp: _stamp, revision: _revision, untrusted: _untrusted, ...record }) => record),
    drafts.map(({ text }) => JSON.parse(text)),
    rest,
  ];
  expect(comparable(await contents(after))).toEqual(comparable(expected));
  expect((await after.loadFiles('base'))[0].vectors!.values).toEqual(Float32Array.of(0.6, 0.8));
  expect(await after.isUntrusted('main')).toBe(true);
});

test('a used profile keeps all it has, restored callers get the restored subflow, and twice is as once', async () => {
  const blob = await (await usedLibrary()).backUp();
  const library = await freshLibrary();
  await library.add(fileOf(sub('local')));
  await new library.Table<any>('conversations').put({ id: 'x', text: 'local' });
  expect([await library.restore(blob), await library.restore(blob)]).toEqual([2, 0]);
  expect(await library.names()).toEqual(['Main', 'sub', 'sub (from backup)']);
  expect((await library.findPublished('sub'))!.nodes[1].config.template).toBe('local');
  expect((await library.bundle('main')).flows[1].nodes[1].config.template).toBe('backed up');
  expect(await new library.Table('conversations').get('x')).toMatchObject({ text: 'local' });
});

test('a damaged flow does not keep the others from being backed up and restored', async () => {
  const before = await usedLibrary();
  await before.drafts.put({ id: 'main', text: '{"format' });
  const blob = await before.backUp();
  const after = await freshLibrary();
  expect(after.flowsIn(await after.readBackup(blob)).damaged).toEqual(['Main']);
  await after.restore(blob);
  expect(await after.names()).toEqual(['sub']);
});

test.each<[string, (lines: string[]) => string[], RegExp]>([
  ['cut between lines', (lines) => lines.slice(0, 4), /cut off after line 4/],
  ['cut inside a line', (lines) => [...lines.slice(0, 4), lines[4].slice(0, 20)], /cut off/],
  ['missing a line', (lines) => lines.toSpliced(2, 1), /damaged at line/],
  ['newer', (lines) => lines.with(0, lines[0].replace(/\d+/, '99')), /newer Tabloom/],
  ['holding a stray version', (lines) => lines.with(1, '{"table":"versions","record":{"id":"a@1"}}'), /at line 2/],
  ['holding a stray file', (lines) => lines.with(1, '{"table":"knowledgeFiles","record":{"id":"a"}}'), /at line 2/],
  ['holding secrets', (lines) => lines.with(1, '{"table":"secrets","record":{"id":"a"}}'), /damaged at line 2/],
  [
    'reaching for a prototype',
    (lines) =>
      lines.with(
        1,
        '{"table":"pins","record":{"id":"a"},"arrays":[{"path":["__proto__","x"],"type":"Uint8Array","base64":""}]}',
      ),
    /damaged at line 2/,
  ],
  ['something else', () => ['{}'], /not a Tabloom backup/],
])('a backup that is %s is refused', async (_what, spoil, message) => {
  const library = await usedLibrary();
  const lines = (await (await library.backUp()).text()).split('\n');
  await expect(library.readBackup(new Blob([spoil(lines).join('\n')]))).rejects.toThrow(message);
});

test('a conversation that went another way since the backup is restored beside it, not mixed into it', async () => {
  const library = await usedLibrary();
  const say = (id: string, at: number, message: string, replaced?: string[]) =>
    library.addTurn(
      { id, ownerId: 'main', at, message, inputs: {}, runId: '', status: 'succeeded' } as never,
      replaced,
    );
  await say('kept/1', 1, 'Hello');
  await say('redone/1', 2, 'Ship it');
  await say('redone/2', 3, 'To Paris');
  const blob = await library.backUp();
  await library.conversations.delete('x');
  await say('kept/2', 4, 'Again');
  await say('redone/3', 5, 'To Rome', ['redone/2']);
  await library.restore(blob);
  await library.restore(blob);

  const titled = (await library.listConversations('main')).filter(({ title }) => title);
  const told = titled.map(async ({ id, title }) => [
    title,
    (await library.listTurns('main', id)).map(({ message }) => message),
  ]);
  expect(Object.fromEntries(await Promise.all(told))).toEqual({
    Hello: ['Hello', 'Again'],
    'Ship it': ['Ship it', 'To Rome'],
    'Ship it (from backup)': ['Ship it', 'To Paris'],
  });
  expect(titled).toHaveLength(3);
});

test('the answer that a waiting turn was to replace comes back in the restored copy, and nowhere else', async () => {
  const library = await usedLibrary();
  vi.stubGlobal('navigator', {});
  const { transcriptOf } = await import('../../../src/workspace/chat/transcript.ts');
  const turn = (id: string, status: string, more = {}) =>
    ({ id, ownerId: 'main', at: 1, message: id, inputs: {}, memory: {}, runId: id, status, ...more }) as never;
  await library.addTurn(turn('chat/waits', 'waiting', { replaced: [turn('chat/first', 'succeeded')] }));
  const blob = await library.backUp();
  await library.addTurn(turn('chat/last', 'succeeded'), ['chat/waits']);
  await library.restore(blob);

  const told = async (id: string) => (await library.listTurns('main', id)).map(({ message }) => message);
  transcriptOf('main', 'chat-1');
  await expect.poll(() => told('chat-1')).toEqual(['chat/first']);
  expect(await told('chat')).toEqual(['chat/last']);
});
