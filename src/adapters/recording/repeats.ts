import { isObject, type Json } from '../../core/json.ts';
import type { Identities } from './identity.ts';
import type { Clean } from './tape.ts';

/*
 * A value passes through many inputs, requests and outputs of a run. Here it is written once: every value is numbered
 * as its text ends, and one that came before is written as {"~": number}. A key that starts with ~ gains another.
 */
const mark = '~';
/** A reference would be little shorter than a value whose text is shorter than this. */
const shortestRepeat = 24;

export class RepeatWriter {
  private readonly identities: Identities;
  private readonly numbers = new Map<number, number>();
  private count = 0;

  constructor(identities: Identities) {
    this.identities = identities;
  }

  /** JSON text. `clean` gets each key and scalar that is written out, so it reads a repeated value once. */
  write(value: unknown, clean: Clean): string {
    const isSmall = typeof value === 'string' ? value.length < shortestRepeat : typeof value !== 'object' || !value;
    const identity = isSmall ? undefined : this.identities.of(value);
    const earlier = identity === undefined ? undefined : this.numbers.get(identity);
    const text = earlier === undefined ? this.writeOut(value, clean) : `{"${mark}":${earlier}}`;
    if (identity !== undefined && text.length >= shortestRepeat) this.numbers.set(identity, this.count);
    this.count++;
    return text;
  }

  private writeOut(value: unknown, clean: Clean): string {
    if (Array.isArray(value)) return `[${value.map((item) => this.write(item, clean)).join()}]`;
    if (!isObject(value)) return JSON.stringify(clean(value ?? null));
    const present = Object.entries(value).filter(([, part]) => part !== undefined);
    // Through an object, so that the keys are those that a reader will find, in its order.
    const cleaned = Object.fromEntries(present.map(([key, part]) => [clean(key), part]));
    const members = Object.entries(cleaned).map(
      ([key, part]) => `${JSON.stringify(key.startsWith(mark) ? mark + key : key)}:${this.write(part, clean)}`,
    );
    return `{${members.join()}}`;
  }
}

/** Takes the values in the order they were written. What was repeated comes back as one shared object. */
export class RepeatReader {
  private readonly values: Json[] = [];

  read(written: Json): Json {
    const value = this.expand(written);
    this.values.push(value);
    return value;
  }

  private expand(written: Json): Json {
    if (Array.isArray(written)) return written.map((item) => this.read(item));
    if (!isObject(written)) return written;
    if (mark in written) return this.values[written[mark] as number]!;
    return Object.fromEntries(
      Object.entries(written).map(([key, part]) => [key.startsWith(mark) ? key.slice(1) : key, this.read(part)]),
    );
  }
}
