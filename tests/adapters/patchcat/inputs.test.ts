import { expect, test } from 'vitest';
import { run } from '../../support/run.ts';
import { node, notesOf, patchCat } from './files.ts';

test('input nodes with a parameter of one name keep their own values', async () => {
  const both = node('p', 'prompt', { template: '{{a.query}} {{b.query}} {{b.output}}' });
  const file = patchCat([node('a', 'input', { query: 'A' }), node('b', 'input', { query: 'B' }), both], 'a>p b>p');
  expect((await run(file, { inputs: { query: 'given' } })).nodes.p.output.text).toBe('given B {"query":"B"}');
  expect(notesOf(file)).toEqual(['renamedField']);
});
