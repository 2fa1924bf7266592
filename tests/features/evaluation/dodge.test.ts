import { expect, test } from 'vitest';
import { dodge } from '../../../src/features/evaluation/dodge.ts';

test('marks that would overlap stand side by side in the order of their cost, and others stay', () => {
  const points = [
    { x: 0.51, y: 0.9 },
    { x: 0.5, y: 0.95 },
    { x: 0.5, y: 0.2 },
    { x: 0.51, y: 0.9 },
  ];
  expect(dodge(points)).toEqual([0, -20, 0, 20]);
});
