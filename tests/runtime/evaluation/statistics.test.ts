import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pairedP, passInterval, percentile } from '../../../src/runtime/evaluation/statistics.ts';

const times = (count: number, value: number) => Array<number>(count).fill(value);

test('without repeats the interval is Wilson’s', () => {
  // Newcombe (1998), table I.
  const rounded = (passes: number[]) => passInterval(passes, 1).map((bound) => Number(bound.toFixed(4)));
  expect(rounded([...times(81, 1), ...times(182, 0)])).toEqual([0.2553, 0.3662]);
  expect(rounded(times(20, 0))).toEqual([0, 0.1611]);
});

test('repeats that always agree do not narrow the interval', () => {
  expect(passInterval([...times(15, 10), ...times(5, 0)], 10)).toEqual(
    passInterval([...times(15, 1), ...times(5, 0)], 1),
  );
  expect(passInterval(times(20, 10), 10)).toEqual(passInterval(times(20, 1), 1));
});

test.each([[[0.7, 0.7]], [[0.45, 0.95]], [[0.4, 1]]])(
  'under repeats it holds the true rate when cases pass at %j',
  (rates) => {
    const draws = fc.sample(fc.noBias(fc.nat(9999)), { seed: 1, numRuns: 400 * 30 * 6 }).values();
    const random = () => draws.next().value! / 10_000;
    const passesOf = (rate: number) => times(5, 0).filter(() => random() < rate).length;
    const intervals = times(400, 0).map(() =>
      passInterval(
        times(30, 0).map(() => passesOf(rates[Number(random() < 0.5)])),
        5,
      ),
    );
    const coverage = intervals.filter(([low, high]) => low <= 0.7 && 0.7 <= high).length / 400;
    expect(coverage).toBeGreaterThan(0.91);
    expect(coverage).toBeLessThan(0.99);
  },
);

test('the paired test is the share of all sign flips that differ as much', () => {
  expect(pairedP([...times(9, 1), -1, ...times(50, 0)])).toBeCloseTo(22 / 1024, 12);
  const property = fc.property(fc.array(fc.integer({ min: -3, max: 3 }), { maxLength: 9 }), (differences) => {
    const sums = differences.reduce((all, each) => all.flatMap((sum) => [sum + each, sum - each]), [0]);
    expect(pairedP(differences)).toBeCloseTo(
      sums.filter((sum) => Math.abs(sum) >= Math.abs(sums[0])).length / sums.length,
      12,
    );
  });
  fc.assert(property, { seed: 1 });
  // z = 99 / √2,500
  expect(pairedP([...times(1300, 1), ...times(1200, -1)])).toBeCloseTo(0.0477, 4);
});

test('percentiles interpolate', () => {
  expect([percentile([1, 2, 3, 10], 0.5), percentile([0, 100], 0.95), percentile([], 0.5)]).toEqual([2.5, 95, null]);
});
