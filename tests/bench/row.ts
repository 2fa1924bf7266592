/** One piece of work, measured for Tabloom and for others in the same run. */
export interface Row {
  work: string;
  unit?: string;
  tabloom: number;
  /** By name. The ratio is taken against the best of them. */
  peers?: Record<string, number>;
  /** Shown for scale, such as the least that the work could cost. */
  floors?: Record<string, number>;
  /** A number is the least ratio of the best peer to Tabloom. */
  target?: number | { text: string; met: boolean };
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/**
 * The median milliseconds of each contender. They take turns, so that a busy moment costs all of them alike.
 * `check` sees every result, to make sure that they all did the same work.
 */
export async function race<Name extends string>(
  contenders: Record<Name, () => unknown>,
  { rounds = 9, warmUp = 3, check = (_result: any, _name: Name): void => {} } = {},
): Promise<Record<Name, number>> {
  const entries = Object.entries(contenders) as [Name, () => unknown][];
  const times = entries.map((): number[] => []);
  for (let round = -warmUp; round < rounds; round++) {
    for (const [index, [name, work]] of entries.entries()) {
      const start = performance.now();
      const result = await work();
      if (round >= 0) times[index].push(performance.now() - start);
      check(result, name);
    }
  }
  return Object.fromEntries(entries.map(([name], index) => [name, median(times[index])])) as Record<Name, number>;
}
