import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Json } from '../../../src/core/json.ts';
import { rebase } from '../../../src/features/inspector/rebase.ts';

const [a, b, c] = [{ left: 'a' }, { left: 'b' }, { left: 'c' }];
const typed = { left: 'b typed' };

test.each<[string, Json, Json, Json, Json]>([
  ['sets another key', { a: 1 }, { a: 1, b: 2 }, { a: 5 }, { a: 5, b: 2 }],
  ['removes another key', { a: 1, b: 2 }, { a: 1 }, { a: 5, b: 2, c: 3 }, { a: 5, c: 3 }],
  ['leaves a removed key alone', { a: 1, b: 2 }, { a: 1, b: 3 }, { b: 2 }, { b: 3 }],
  ['sets the same value', { a: 1, b: 1 }, { a: 2, b: 1 }, { a: 3, b: 3 }, { a: 2, b: 3 }],
  ['changes the same item', [a, b], [a, { ...b, exact: true }], [a, typed], [a, { ...typed, exact: true }]],
  ['adds an item', [a, b], [a, b, c], [a, typed], [a, typed, c]],
  ['adds an item like the changed one', [b], [b, b], [typed], [typed, b]],
  ['removes an earlier item', [a, b], [b], [a, typed], [typed]],
  ['moves the changed item', [a, b], [b, a], [a, typed], [typed, a]],
])('an edit that %s', (_name, base, edited, latest, expected) => {
  expect(rebase(base, edited, latest)).toEqual(expected);
});

test('edits to different keys both survive, whatever the values', () => {
  const value = fc.jsonValue({ maxDepth: 2 }) as fc.Arbitrary<Json>;
  const both = fc.property(value, value, value, value, (x, y, mine, theirs) => {
    const merged = rebase({ x, y }, { x: mine, y }, { x, y: theirs });
    expect(JSON.parse(JSON.stringify(merged))).toEqual(JSON.parse(JSON.stringify({ x: mine, y: theirs })));
  });
  fc.assert(both, { seed: 1 });
});
