import { expect, test, vi } from 'vitest';
import { chainOf, fileOf } from '../../support/flows.ts';
import { freshLibrary } from '../../support/fresh-library.ts';

const dialog = vi.hoisted(() => vi.fn<(load: unknown, props: any) => Promise<boolean>>());
vi.mock('../../../src/features/editor/overlays.tsx', () => ({ openOverlay: dialog }));
vi.stubGlobal('document', { baseURI: 'https://page.example/' });
vi.stubGlobal('location', { origin: 'https://page.example' });

// No built-in kind has a setting by any of these names.
vi.mock('../../../src/nodes/kinds.ts', async (original) => {
  const z = await import('zod/mini');
  const { defineKind, withReferences } = await import('../../../src/core/engine/kind.ts');
  const pager = defineKind({
    kind: 'pager',
    config: z.object({
      hook: withReferences(z._default(z.string(), 'https://pager.example/alerts')),
      note: withReferences(z._default(z.string(), '')),
      runbooks: z.optional(z.string()),
    }),
    resources: { url: 'hook', body: 'note', knowledgeBase: 'runbooks' },
    run: () => null,
  });
  const { kinds } = await original<typeof import('../../../src/nodes/kinds.ts')>();
  return { kinds: new Map([...kinds, ['pager', pager]]) };
});

test('a new kind appears in the trust dialog by declaring its resources', async () => {
  const library = await freshLibrary();
  const { createBase } = await import('../../../src/storage/knowledge.ts');
  await createBase({ id: 'ops', name: 'Runbooks' }, []);
  const config = { note: 'Key {{credentials.on_call}}', runbooks: 'ops' };
  await library.add(fileOf(chainOf([{ id: 'page', kind: 'pager', config }])));
  const { review } = await import('../../../src/features/trust/review.ts');
  dialog.mockResolvedValueOnce(false);

  expect(await review(await library.bundle('main'), ['main'])).toBe(false);
  expect(dialog.mock.lastCall![1].findings).toMatchObject({
    hosts: [{ name: 'https://pager.example' }],
    credentials: [{ name: 'on_call' }],
    knowledge: [{ name: 'Runbooks' }],
    connections: [],
  });
});
