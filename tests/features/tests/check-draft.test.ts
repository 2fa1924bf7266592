import { expect, test } from 'vitest';
import { fromDraft, toDraft } from '../../../src/features/tests/check-draft.ts';

test('a saved test’s number check is read back from its boxes, and refused if they hold no numbers', () => {
  const check = { type: 'number', field: 'total', value: 9.5, tolerance: 0.01 } as const;
  const draft = toDraft(check);
  expect(fromDraft(draft)).toEqual(check);
  expect(fromDraft({ ...draft, tolerance: '' })).toEqual({ ...check, tolerance: undefined });
  for (const boxes of [{ text: '' }, { text: 'ten' }, { text: '"10"' }, { tolerance: '-1' }, { tolerance: '1%' }])
    expect(fromDraft({ ...draft, ...boxes })).toBe('incomplete');
});
