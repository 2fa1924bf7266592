import { expect, test, vi } from 'vitest';
import { chainOf, fileOf, subflowOf } from '../../support/flows.ts';
import { freshLibrary } from '../../support/fresh-library.ts';

const dialog = vi.hoisted(() => vi.fn<(load: unknown, props: any) => Promise<boolean>>());
vi.mock('../../../src/features/editor/overlays.tsx', () => ({ openOverlay: dialog }));
vi.stubGlobal('document', { baseURI: 'https://page.example/' });
vi.stubGlobal('location', { origin: 'https://page.example' });

const get = (host: string) => ({ id: 'get', kind: 'http', config: { url: `https://${host}/` } });

async function withImport(file: object) {
  const library = await freshLibrary();
  await library.add(file);
  const { review } = await import('../../../src/features/trust/review.ts');
  return { ...library, ...(await import('../../../src/features/trust/untrusted.ts')), review };
}

test('trust is not given to what another tab put in the flow while the question was open', async () => {
  const library = await withImport(fileOf(chainOf([get('shown.example')])));
  dialog.mockImplementationOnce(async () => {
    await library.add(fileOf(chainOf([get('unseen.example')])), { replace: true });
    return true;
  });
  expect(await library.review(await library.bundle('main'), ['main'])).toBe(true);
  expect(await library.isUntrusted('main')).toBe(true);

  dialog.mockResolvedValueOnce(true);
  await library.review(await library.bundle('main'), ['main']);
  expect(await library.isUntrusted('main')).toBe(false);
});

test('every version is looked at, even when the draft is damaged', async () => {
  const version = (host: string, number: number) => subflowOf('sub', [], [get(host)], {}, { version: number });
  const library = await withImport(fileOf(version('old.example', 1), version('new.example', 2)));
  await library.drafts.put({ id: 'sub', text: '{' });
  dialog.mockResolvedValueOnce(false);
  await library.review(await library.bundleFlow((await library.findPublished('sub'))!), ['sub']);
  expect(JSON.stringify(dialog.mock.lastCall![1].findings.hosts)).toContain('old.example');
});

test('nodes that were cut before their flow was trusted make it ask again', async () => {
  const library = await withImport(fileOf(chainOf([get('shown.example')])));
  library.showFlow(await library.draft('main'));
  library.noteCopied('the nodes');
  dialog.mockResolvedValueOnce(true);
  await library.review(await library.bundle('main'), ['main']);
  await library.notePasted('the nodes');
  expect(await library.isUntrusted('main')).toBe(true);
});
