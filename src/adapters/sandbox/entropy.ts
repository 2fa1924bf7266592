import type { Entropy } from '../../core/engine/host.ts';

const realNow = Date.now;

/** A script's clock and random seed: noted as they are drawn, and taken from an earlier run when there is one. */
export class EntropySource {
  drawn?: Entropy;
  private readonly given?: Entropy;
  private index = 0;
  private readings = 0;
  private shift?: number;

  constructor(given?: Entropy) {
    this.given = given;
  }

  seed(): number[] {
    const seed = this.given?.seed.length ? this.given.seed : [...crypto.getRandomValues(new Uint32Array(4))];
    (this.drawn ??= { seed, times: [] }).seed = seed;
    return seed;
  }

  now(): number {
    const time = this.replayed() ?? this.live();
    const { times } = (this.drawn ??= { seed: [], times: [] });
    const last = times.at(-1);
    if (last?.[0] === time) last[1]++;
    else times.push([time, 1]);
    return time;
  }

  private replayed(): number | undefined {
    const entry = this.given?.times[this.index];
    if (entry && ++this.readings >= entry[1]) {
      this.index++;
      this.readings = 0;
    }
    return entry?.[0];
  }

  /** Past the end of a recording the clock ticks on from there, so that a wait for it still ends. */
  private live(): number {
    const now = realNow();
    this.shift ??= (this.given?.times.at(-1)?.[0] ?? now) - now;
    return now + this.shift;
  }
}
