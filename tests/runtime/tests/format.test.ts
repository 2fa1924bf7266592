import { expect, test } from 'vitest';
import { withKeys } from '../../../src/runtime/tests/format.ts';

test('each test has a key of its own: its id, or else its name', () => {
  const tests = [{ id: 'a', name: 'One' }, { id: 'a', name: 'Copy' }, { name: 'Same' }, { name: 'Same' }];
  expect(withKeys(tests).map(({ key }) => key)).toEqual(['a', 'Copy 1', 'Same 1', 'Same 2']);
});
