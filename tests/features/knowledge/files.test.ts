import { expect, test, vi } from 'vitest';
import { indexFile } from '../../../src/adapters/knowledge/indexed-file.ts';
import { freshLibrary } from '../../support/fresh-library.ts';

const embedTexts = vi.hoisted(() => vi.fn<() => Promise<number[][]>>());
const toast = vi.hoisted(() => vi.fn<(text: string, options: any) => void>());
vi.mock('../../../src/adapters/models/embed.ts', () => ({ embed: embedTexts }));
vi.mock('../../../src/workspace/settings/connection.ts', () => ({ namedConnection: () => ({}) }));
vi.mock('../../../src/ui/overlays/toast.tsx', () => ({ toast }));
vi.stubGlobal('addEventListener', () => undefined);

const file = (text: string) => indexFile('a.md', [{ text }]);

async function withBase() {
  const library = await freshLibrary();
  await library.createBase({ id: 'base', name: 'Base', embeddings: { connection: 'c', model: 'm' } }, [file('old')]);
  const jobs = await import('../../../src/features/knowledge/jobs.ts');
  const stored = async () =>
    (await library.baseFiles.list()).map(({ file: { chunks, vectors } }) => [chunks[0].text, vectors?.model]);
  return { ...library, ...jobs, stored };
}

type Base = Awaited<ReturnType<typeof withBase>>;

test.each<[string, (base: Base) => unknown, unknown[]]>([
  ['left alone gets its vectors', () => undefined, [['old', 'm']]],
  ['replaced stays replaced', (base) => base.putFile('base', file('new')), [['new', undefined]]],
  ['removed stays removed', (base) => base.deleteFile('base', 'a.md'), []],
])('as its embeddings arrive, a file that is %s', async (_what, meanwhile, expected) => {
  const base = await withBase();
  embedTexts.mockImplementationOnce(async () => (void meanwhile(base), [[1, 0]]));
  base.embedFile('base', 'a.md');
  await expect.poll(() => base.useJobs.getState(), { timeout: 20_000 }).toEqual([]);
  expect(await base.stored()).toEqual(expected);
});

test.each([
  ['brings the file back', undefined, 'old'],
  ['does not overwrite a file added since', 'new', 'new'],
])('undoing a removal %s', async (_what, added, expected) => {
  const base = await withBase();
  await base.removeFile('base', file('old'));
  if (added) await base.putFile('base', file(added));
  toast.mock.lastCall![1].action.onSelect();
  expect(await base.stored()).toEqual([[expected, undefined]]);
});
