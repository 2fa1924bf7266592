import { afterEach, expect, test, vi } from 'vitest';
import { chainOf, fileOf, input } from '../support/flows.ts';
import { freshLibrary } from '../support/fresh-library.ts';

afterEach(() => void (vi.useRealTimers(), vi.unstubAllGlobals()));

/** Node has no locks, so this is a page on plain HTTP. The browser tests cover two tabs with locks. */
async function profile() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
  vi.stubGlobal('navigator', {});
  const library = await freshLibrary();
  const { contents, unheldFiles } = await import('../../src/storage/files.ts');
  const { keepFile } = await import('../../src/core/files/keep.ts');
  const { sweepFiles } = await import('../../src/storage/sweep-files.ts');
  return {
    ...library,
    ...(await import('../../src/storage/file-holds.ts')),
    sweepFiles,
    keep: (text: string, name = 'a.txt') => keepFile(unheldFiles, new File([text], name)),
    table: (name) => new library.Table<any>(name),
    stored: async () => (await contents.list()).map(({ bytes }) => new TextDecoder().decode(bytes)).sort(),
    async sweepLater() {
      await vi.advanceTimersByTimeAsync(8 * 24 * 3_600_000);
      return sweepFiles();
    },
  };
}

test('the same content is stored once, whatever it is called', async () => {
  const page = await profile();
  const [first, second] = await Promise.all([page.keep('same', 'a.txt'), page.keep('same', 'b.md')]);
  expect(first.id).toBe(second.id);
  expect(await page.stored()).toEqual(['same']);
});

const referring = 'drafts tests versions conversations traces pins state batches batchRows checkpoints'.split(' ');

test.each(referring)('a file stays until the last record in %s that refers to it goes', async (name) => {
  const page = await profile();
  const [file] = [await page.keep('used'), await page.keep('unused')];
  await page.table(name).put({ id: 'object', deep: [{ file }] });
  await page.table(name).put({ id: 'quoted', text: JSON.stringify({ content: JSON.stringify(file) }) });
  await page.sweepLater();
  expect(await page.stored()).toEqual(['used']);
  await page.table(name).delete('object');
  expect(await page.sweepLater()).toBe(0);
  await page.table(name).put({ id: 'quoted', text: 'edited' });
  await page.sweepLater();
  expect(await page.stored()).toEqual([]);
});

test('a file that is new, held or in an unsent message stays', async () => {
  const page = await profile();
  const [held, unsent] = [await page.keep('held'), await page.keep('unsent'), await page.keep('new')];
  const release = page.holdFiles([held]);
  vi.stubGlobal('localStorage', { 'tabloom.chat.main': JSON.stringify({ files: [unsent] }) });
  await vi.advanceTimersByTimeAsync(60_000);
  expect(await page.sweepFiles()).toBe(0);
  await page.sweepLater();
  expect(await page.stored()).toEqual(['held', 'unsent']);
  release();
  await page.sweepLater();
  expect(await page.stored()).toEqual(['unsent']);
});

test('a reference that moves to a table which the sweep has passed keeps its file', async () => {
  const page = await profile();
  const file = await page.keep('moving');
  await page.table('traces').put({ id: 'a' });
  await page.table('traces').put({ id: 'b', file });
  vi.spyOn(page.Table.prototype, 'get').mockImplementationOnce(async function (this: any, id) {
    await page.table('pins').put({ id: 'pin', file });
    await page.table('traces').delete('b');
    return this.get(id);
  });
  expect(await page.sweepLater()).toBe(0);
  expect(await page.table('traces').ids()).toEqual(['a']);
});

test('a backup holds the files that it refers to, and is refused if one was altered', async () => {
  const before = await profile();
  const [file] = [await before.keep('kept'), await before.keep('deleted')];
  await before.add(fileOf(chainOf([input({ name: 'scan', type: 'file', default: file })])));
  const backup = await before.backUp();
  const after = await profile();
  const altered = (await backup.text()).replace(btoa('kept'), btoa('evil'));
  await expect(after.restore(new Blob([altered]))).rejects.toThrow(/line/);
  await after.restore(backup);
  await after.sweepLater();
  expect(await after.stored()).toEqual(['kept']);
});
