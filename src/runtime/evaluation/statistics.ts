const z95 = 1.959964;

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/**
 * Wilson's 95% interval for a pass rate, given how often each case passed in its `repeats`. Repeats of a case are not
 * independent, so the sample counts for between the cases and the runs, by how much the cases differ (Kish's design effect).
 */
export function passInterval(passes: readonly number[], repeats: number): [low: number, high: number] {
  const cases = passes.length;
  if (cases === 0) return [0, 1];
  const rate = sum(passes) / (cases * repeats);
  const variance = sum(passes.map((count) => (count / repeats - rate) ** 2)) / (cases - 1) / cases;
  // With one case, or when all pass or all fail, nothing shows how cases differ, and repeats add nothing.
  const effective = (rate * (1 - rate)) / variance;
  const size = Number.isNaN(effective) ? cases : Math.min(Math.max(effective, cases), cases * repeats);
  const pull = z95 ** 2 / size;
  const margin = Math.sqrt(pull * rate * (1 - rate) + pull ** 2 / 4);
  const bound = (sign: number): number => (rate + pull / 2 + sign * margin) / (1 + pull);
  return [rate === 0 ? 0 : bound(-1), rate === 1 ? 1 : bound(1)];
}

/** Past this many steps, the exact count is slow and the normal curve is as good. */
const mostExactWork = 2e6;

/**
 * How likely a total difference at least this large is, if each case's difference in passes was as likely to go the
 * other way. Two-sided. Without repeats it is McNemar's exact test.
 */
export function pairedP(differences: readonly number[]): number {
  const sizes = differences.filter(Boolean).map(Math.abs);
  const [observed, most] = [Math.abs(sum(differences)), sum(sizes)];
  if (observed === 0) return 1;
  if (sizes.length * most > mostExactWork)
    return Math.min(1, 2 * upperTail((observed - 1) / Math.sqrt(sum(sizes.map((size) => size ** 2)))));
  // By the total of the sizes that point up: its probability.
  let chances = [1];
  for (const size of sizes) {
    const before = chances;
    chances = Array.from(
      { length: before.length + size },
      (_, up) => ((before[up] ?? 0) + (before[up - size] ?? 0)) / 2,
    );
  }
  return Math.min(1, sum(chances.filter((_chance, up) => Math.abs(2 * up - most) >= observed)));
}

/** Of the standard normal distribution, for x ≥ 0: Abramowitz and Stegun 26.2.17. */
function upperTail(x: number): number {
  const t = 1 / (1 + 0.2316419 * x);
  const series = [1.330274429, -1.821255978, 1.781477937, -0.356563782, 0.31938153].reduce(
    (all, b) => (all + b) * t,
    0,
  );
  return (Math.exp((-x * x) / 2) / Math.sqrt(2 * Math.PI)) * series;
}

/** Interpolates between the two nearest of the sorted values, as spreadsheets do. */
export function percentile(sorted: readonly number[], share: number): number | null {
  const at = (sorted.length - 1) * share;
  const [below, above] = [sorted[Math.floor(at)], sorted[Math.ceil(at)]];
  return below === undefined || above === undefined ? null : below + (above - below) * (at % 1);
}
