import { expect, test } from 'vitest';
import { readNumber } from '../../src/ui/controls/number-input.tsx';

test.each([
  ['0,3', 0.3],
  ['０。３', 0.3],
  [' -.5 ', -0.5],
  ['0,125', 0.125],
  ['1e3', 1000],
  ['', undefined],
  ['1,000', NaN],
  ['1.000,5', NaN],
  ['0x10', NaN],
  ['2 s', NaN],
])('%j typed in a number box is %s', (typed, number) => {
  expect(readNumber(typed)).toBe(number);
});
