import { sha1 } from '@noble/hashes/legacy.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type { Entropy } from '../../core/engine/host.ts';
import { FlowError, type Failure } from '../../core/failure.ts';

const realNow = Date.now;
const mostWordings = 200;

/** A script's clock, random seed and local wordings: noted as they are drawn, and taken from an earlier run when there is one. */
export class EntropySource {
  drawn?: Entropy;
  private index = 0;
  private readings = 0;
  private shift?: number;
  private worded = 0;

  constructor(private readonly given?: Entropy) {}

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

  /** Browsers and Node differ in their locale data, so the same date in the same locale may read otherwise elsewhere. */
  wording(question: unknown, here: string): string {
    if (++this.worded > mostWordings) return here;
    const key = bytesToHex(sha1(utf8ToBytes(JSON.stringify(question)))).slice(0, 12);
    const text = this.given?.wordings?.[key] ?? here;
    ((this.drawn ??= { seed: [], times: [] }).wordings ??= {})[key] = text;
    return text;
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

/** A script's failure, with what it drew from the clock and from chance, so that it can fail the same way again. */
export class ScriptError extends FlowError {
  constructor(
    failure: Failure,
    readonly entropy: Entropy | undefined,
  ) {
    super(failure);
  }
}
