import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openFolder } from '../../src/adapters/folder/node.ts';
import { openFlowFile } from '../../src/adapters/folder/open-file.ts';
import { keepFile } from '../../src/core/files/keep.ts';
import type { Flow } from '../../src/core/flow/types.ts';
import type { Conflict, Suspicion } from '../../src/workspace/folder/sync.ts';
import { scratch } from '../support/command.ts';
import { chainOf, fileOf, prompt, subflowOf } from '../support/flows.ts';
import { freshLibrary } from '../support/fresh-library.ts';

const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
const settings = ['user.name=A', 'user.email=a@example.com', 'pull.rebase=false', 'init.defaultBranch=main'].flatMap(
  (each) => ['-c', each],
);

/** A browser profile with a clone of its own. */
async function person(origin?: string) {
  const root = scratch('clone');
  mkdirSync(root);
  const git = (...args: string[]) =>
    execFileSync('git', [...settings, ...args], { cwd: root, env, encoding: 'utf8', stdio: 'pipe' });
  git(...(origin ? ['clone', origin, '.'] : ['init']));
  const library = await freshLibrary();
  const { FolderSync } = await import('../../src/workspace/folder/sync.ts');
  const { write } = await import('../../src/storage/transaction.ts');
  const written: string[] = [];
  const tabOn = (path: string) => {
    const folder = openFolder(path);
    return new FolderSync(
      { ...folder, write: (changes) => (written.push(...changes.map((each) => each.path)), folder.write(changes)) },
      0,
    );
  };
  const tab = tabOn(root);
  const read = (path: string) => readFileSync(join(root, path), 'utf8');
  return {
    ...library,
    ...(await import('../../src/workspace/folder/settle.ts')),
    ...(await import('../../src/features/folder/review-secrets.ts')),
    ...(await import('../../src/storage/files.ts')),
    root,
    git,
    written,
    tab,
    tabOn,
    read,
    sync: (on = tab) => (on.touch(), on.pass()),
    commit: () => [git('add', '-A'), git('commit', '-m', 'Change')],
    files: () =>
      git('ls-files', '-co', '--deduplicate', '*.tabloom*')
        .split('\n')
        .filter((path) => path && existsSync(join(root, path)))
        .sort(),
    type: (path: string, was: string, now: string) => writeFileSync(join(root, path), read(path).replace(was, now)),
    async change(id: string, recipe: (flow: Flow) => unknown) {
      const flow = await library.draft(id);
      recipe(flow);
      const record = await library.findRecord(id);
      await write(library.flowTables, (transaction) => library.putDraft(transaction, flow, {}, record));
    },
    said: async (id = 'greet') => (await library.draft(id)).nodes[0]!.config.template,
  };
}

const path = 'greet.tabloom.yaml';
const say = (template: string) => (flow: Flow) => (flow.nodes[0]!.config.template = template);
const entries = [{ span: 'run/say', effect: 'http', request: { own: {} }, response: 2 ** 60 }];
const greet = chainOf(
  [prompt('say', 'Hello\nthere'), { id: 'call', kind: 'subflow', config: { subflowId: 'inner' } }],
  {
    id: 'greet',
    name: 'Greet',
    evaluation: { cases: [{ who: 'Ann' }] },
    tests: [{ id: 't', name: 'Says hello', turns: [{ checks: [], entries }] }],
  },
);

async function author() {
  const ann = await person();
  await ann.add(fileOf(greet, subflowOf('inner', [], [], { a: 1 }, { name: 'Inner' })), { untrusted: false });
  expect(await ann.sync()).toEqual([]);
  ann.commit();
  ann.written.length = 0;
  return ann;
}

test('a flow travels between two clones whole, and a changed word is one line', async () => {
  const ann = await author();
  expect(ann.files()).toEqual([
    path,
    'greet.tabloom/cases.yaml',
    'greet.tabloom/says-hello.recording.json',
    'inner.tabloom.yaml',
    'inner.tabloom/v1.tabloom.yaml',
  ]);
  const bob = await person(ann.root);
  expect([await bob.sync(), await bob.sync(), bob.written]).toEqual([[], [], []]);
  expect(await bob.bundle('greet')).toMatchObject(JSON.parse(JSON.stringify(await ann.bundle('greet'))));
  expect((await openFlowFile(join(bob.root, path))).file.flows).toEqual((await ann.bundle('greet')).flows);

  await bob.change('greet', say('Hello\nagain'));
  await bob.sync();
  expect([bob.git('diff', '--numstat'), bob.written]).toEqual([`1\t1\t${path}\n`, [path]]);
  bob.commit();
  expect(await ann.isUntrusted('greet')).toBe(false);
  ann.git('pull', bob.root);
  await ann.sync();
  expect([await ann.said(), await ann.isUntrusted('greet'), await ann.isUntrusted('inner'), ann.written]).toEqual([
    'Hello\nagain',
    true,
    false,
    [],
  ]);
});

test.each([
  ['mine', 'Mine', 'Hello\nyou', true],
  ['theirs', 'Hello\nyou', 'Mine', true],
  ['both', 'Hello\nyou', 'Mine', false],
] as const)('when both sides changed, keeping %s loses neither', async (keep, kept, other, isTrashed) => {
  const ann = await author();
  await ann.change('greet', say('Mine'));
  ann.type(path, 'there', 'you');
  const [conflict] = await ann.sync();
  expect([conflict, ann.written]).toMatchObject([{ type: 'conflict', path }, []]);
  await ann.settleConflict(conflict as Conflict, keep, ann.tab.folder.id);
  expect(await ann.sync()).toEqual([]);
  const copy = (await ann.listRecords()).find(({ name }) => name.includes('('))!;
  expect([await ann.said(), await ann.said(copy.id), !!copy.trashedAt]).toEqual([kept, other, isTrashed]);
  expect((await openFlowFile(join(ann.root, path))).file.flows[0].nodes[0]!.config.template).toBe(kept);
});

test.each([undefined, 'theirs', 'both', 'mine'] as const)(
  'a case’s file reaches another clone, where a conflict keeps %s',
  async (keep) => {
    const ann = await author();
    const bob = await person(ann.root);
    await bob.sync();
    const receipt = await keepFile(bob.pageFiles, new File(['12 EUR'], 'taxi.txt'));
    await bob.change('greet', (flow) => (flow.evaluation = { cases: [{ receipt }] }));
    expect([await bob.sync(), bob.files()]).toEqual([[], expect.arrayContaining(['greet.tabloom/files.json'])]);
    bob.commit();

    if (keep) await ann.change('greet', say('Mine'));
    ann.git('pull', bob.root);
    const [conflict] = await ann.sync();
    if (keep) await ann.settleConflict(conflict as Conflict, keep, ann.tab.folder.id);
    expect(await ann.sync()).toEqual([]);
    expect(await (await ann.pageFiles.get(receipt.id))?.text()).toBe('12 EUR');
    const { file } = await openFlowFile(join(ann.root, path));
    expect(file.files).toEqual(keep === 'mine' ? undefined : { [receipt.id]: btoa('12 EUR') });
  },
);

test('the command finds the default file of a subflow’s field', async () => {
  const ann = await person();
  const terms = await keepFile(ann.pageFiles, new File(['No refunds'], 'terms.txt'));
  const inner = subflowOf('inner', [{ name: 'terms', type: 'file', default: terms }], [], { a: 1 });
  await ann.add(fileOf(greet, inner), { untrusted: false });
  expect(await ann.sync()).toEqual([]);
  expect((await openFlowFile(join(ann.root, path))).file.files).toEqual({ [terms.id]: btoa('No refunds') });
});

test('two versions that were published under one number are both kept', async () => {
  const ann = await author();
  const bob = await person(ann.root);
  await bob.sync();
  await bob.addVersion({ ...(await bob.draft('inner')), description: 'Bob' });
  await bob.sync();
  bob.commit();
  await ann.addVersion({ ...(await ann.draft('inner')), description: 'Ann' });
  ann.git('pull', bob.root);
  await ann.settleConflict((await ann.sync())[0] as Conflict, 'mine', ann.tab.folder.id);
  expect(await ann.sync()).toEqual([]);
  expect(
    [2, 3].map((number) => /description: (\w+)/.exec(ann.read(`inner.tabloom/v${number}.tabloom.yaml`))?.[1]),
  ).toEqual(['Bob', 'Ann']);
});

test('a file with a merge conflict is named with its line, and never written over', async () => {
  const ann = await author();
  const bob = await person(ann.root);
  bob.type(path, 'there', 'Bob');
  bob.commit();
  ann.type(path, 'there', 'Ann');
  ann.commit();
  await ann.sync();
  expect(() => ann.git('pull', bob.root)).toThrow('git');
  const conflicted = ann.read(path);
  const line = conflicted.split('\n').findIndex((each) => each.startsWith('<<<')) + 1;
  await ann.change('greet', say('Meanwhile'));
  expect(await ann.sync()).toMatchObject([
    { failure: { message: expect.stringMatching(`^${path}: .* line ${line}\\.`) } },
  ]);
  await ann.changeRecord('greet', { trashedAt: 1 });
  await ann.sync();
  expect([ann.read(path), ann.written]).toEqual([conflicted, []]);
  await ann.changeRecord('greet', { trashedAt: undefined });
  ann.git('checkout', '--theirs', path);
  expect(await ann.sync()).toMatchObject([{ type: 'conflict' }]);
});

test('renames, copies, deletions and branches', async () => {
  const ann = await author();
  const all = ann.files();
  ann.git('switch', '-c', 'other');
  await ann.change('greet', (flow) => (flow.name = '../Welcome'));
  await ann.changeRecord('inner', { trashedAt: 1 });
  await ann.sync();
  expect(ann.files()).toEqual([
    'welcome.tabloom.yaml',
    'welcome.tabloom/cases.yaml',
    'welcome.tabloom/says-hello.recording.json',
  ]);
  ann.commit();
  ann.git('switch', 'main');
  expect([await ann.sync(), await ann.names(), (await ann.bundle('greet')).flows.length]).toEqual([
    [],
    ['Greet', 'Inner'],
    2,
  ]);
  expect([ann.files(), ann.git('status', '--porcelain')]).toEqual([all, '']);
  ann.git('switch', 'other');
  await ann.sync();
  expect((await ann.findRecord('inner'))!.trashedAt).toBeDefined();

  ann.git('mv', 'welcome.tabloom.yaml', 'z.tabloom.yaml');
  await ann.change('greet', say('Moved'));
  expect([await ann.sync(), ann.read('z.tabloom.yaml')]).toEqual([[], expect.stringContaining('Moved')]);
  cpSync(join(ann.root, 'z.tabloom.yaml'), join(ann.root, 'a.tabloom.yaml'));
  expect(await ann.sync()).toMatchObject([
    { failure: { message: expect.stringMatching(/^a.tabloom.yaml: z.tabloom.yaml has the same id/) } },
  ]);
  ann.type('a.tabloom.yaml', 'id: greet', 'id: copy');
  await ann.sync();
  await ann.changeRecord('copy', { trashedAt: 1 });
  expect([await ann.sync(), await ann.sync(), ann.files().length]).toEqual([[], [], 3]);

  await ann.change('greet', say('Unwritten'));
  rmSync(join(ann.root, 'z.tabloom.yaml'));
  await ann.settleConflict((await ann.sync())[0] as Conflict, 'mine', ann.tab.folder.id);
  expect([await ann.sync(), ann.files().map(ann.read).join()]).toEqual([[], expect.stringContaining('Unwritten')]);
});

test('an unpublished subflow cannot be called from the folder', async () => {
  const ann = await author();
  await ann.changeRecord('inner', { published: false });
  await ann.sync();
  expect((await openFlowFile(join(ann.root, path))).file.flows).toHaveLength(1);
});

test('two tabs write once, and another folder gets none of this one’s flows', async () => {
  const ann = await author();
  await ann.change('greet', say('Once'));
  expect([await Promise.all([ann.sync(), ann.sync(ann.tabOn(ann.root))]), ann.written]).toEqual([[[], []], [path]]);
  const other = scratch('other');
  mkdirSync(other);
  await ann.change('greet', say('Private'));
  expect([await ann.sync(ann.tabOn(other)), ann.written, await ann.said()]).toEqual([[], [path], 'Private']);
});

test('a suspected secret is not written until the user has decided', async () => {
  const ann = await author();
  const key = 'sk-live-5f3a9c1e7b2d4a6c8e0f1a3b';
  const config = { url: 'https://api.example.com/a', headers: { Authorization: `Bearer ${key}` } };
  await ann.change('greet', (flow) =>
    flow.nodes.push({ id: 'get', name: 'get', kind: 'http', config, inputs: {}, uses: [] }),
  );
  await ann.change('greet', (flow) => delete flow.tests);
  const [suspicion] = await ann.sync();
  expect([suspicion?.type, ann.written]).toEqual(['secret', []]);
  await ann.reviewSecrets(suspicion as Suspicion, async (places) => places);
  expect(await ann.sync()).toEqual([]);
  expect(ann.read(path)).toContain('api_example_com');
  expect(ann.files().map(ann.read).join()).not.toContain(key);
  expect((await ann.currentSettings()).credentials).toMatchObject([
    { name: 'api_example_com', secret: { value: key } },
  ]);

  await ann.change('greet', say(`Use ${key}`));
  await ann.reviewSecrets((await ann.sync())[0] as Suspicion, async () => []);
  expect([await ann.sync(), ann.read(path)]).toEqual([[], expect.stringContaining(key)]);
});

test('a large folder arrives in parts, and a file that is renamed meanwhile is still followed', async () => {
  const ann = await person();
  const fill = (prefix: string) => {
    for (let index = 100; index < 145; index++) {
      const flow = `{ id: ${prefix}${index}, nodes: [{ id: say, kind: prompt, position: { x: 0, y: 0 } }] }`;
      writeFileSync(join(ann.root, `${prefix}${index}.tabloom.yaml`), `format: tabloom\nversion: 2\nflows: [${flow}]`);
    }
  };
  const pass = async (id: string) => [await ann.tab.pass(), ann.tab.hasMore, (await ann.findRecord(id))?.id];
  fill('a');
  expect(await pass('a144')).toEqual([[], true, undefined]);
  expect(await pass('a144')).toEqual([[], false, 'a144']);

  fill('b');
  renameSync(join(ann.root, 'a100.tabloom.yaml'), join(ann.root, 'z.tabloom.yaml'));
  await ann.tab.pass();
  expect([(await ann.findRecord('a100'))?.trashedAt, ann.written]).toEqual([undefined, []]);
});
