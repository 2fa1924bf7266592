import { isObject, tryParseJson, type Json } from '../../core/json.ts';
import type { Identities } from './identity.ts';
import type { Clean } from './tape.ts';

/*
 * A value passes through many inputs, requests and outputs of a run. Here it is written once: every value is numbered
 * as its text ends, and one that came before is written as {"~": number}. A key that starts with ~ gains another.
 */
const mark = '~';
/** A model gets a tool's result as JSON text. Written as {"~json": value}, that text shares the result's parts. */
const jsonMark = '~json';
const shortestJson = 1000;
/** A reference would be little shorter than a value whose text is shorter than this. */
const shortestRepeat = 24;
const longestShortRepeat = 4096;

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
    if (!isObject(value)) {
      const scalar = clean(value ?? null);
      const data = dataBehind(scalar);
      return data ? `{"${jsonMark}":${this.write(data, clean)}}` : JSON.stringify(scalar);
    }
    const present = Object.entries(value).filter(([, part]) => part !== undefined);
    // Through an object, so that the keys are those that a reader will find, in its order.
    const cleaned = Object.fromEntries(present.map(([key, part]) => [clean(key), part]));
    const members = Object.entries(cleaned).map(
      ([key, part]) => `${JSON.stringify(key.startsWith(mark) ? mark + key : key)}:${this.write(part, clean)}`,
    );
    return `{${members.join()}}`;
  }
}

/** The object or list that gives exactly this text, if it is long enough to matter. */
function dataBehind(text: unknown): Json | undefined {
  if (typeof text !== 'string' || text.length < shortestJson || !/^[[{]/.test(text)) return undefined;
  const data = tryParseJson(text);
  return JSON.stringify(data) === text ? data : undefined;
}

/** What remains of `room` after a value's texts and parts. It stops counting below zero. */
export function roomLeft(value: Json, room: number): number {
  if (typeof value !== 'object' || value === null) return room - String(value).length - 1;
  for (const part of Array.isArray(value) ? value : Object.values(value))
    if ((room = roomLeft(part, room - 1)) < 0) break;
  return room;
}

/** Takes the values in the order they were written. What was repeated comes back as one shared object. */
export class RepeatReader {
  private readonly values: Json[] = [];

  read(written: Json): Json {
    const value = this.expand(written);
    this.values.push(value);
    return value;
  }

  /**
   * Reads a line, and gives it as written, but with each short repeated value in place of its reference.
   * It is for a search that goes by a value's key, and to which writing out every repeat would be too much.
   */
  withShortRepeats(line: Json): Json {
    this.read(line);
    const fill = (written: Json): Json => {
      if (Array.isArray(written)) return written.map(fill);
      if (!isObject(written)) return written;
      if (!(mark in written))
        return Object.fromEntries(Object.entries(written).map(([key, part]) => [key, fill(part)]));
      const value = this.values[written[mark] as number] ?? null;
      return roomLeft(value, longestShortRepeat) >= 0 ? value : written;
    };
    return fill(line);
  }

  private expand(written: Json): Json {
    if (Array.isArray(written)) return written.map((item) => this.read(item));
    if (!isObject(written)) return written;
    if (jsonMark in written) return JSON.stringify(this.read(written[jsonMark]));
    if (mark in written) return this.values[written[mark] as number]!;
    return Object.fromEntries(
      Object.entries(written).map(([key, part]) => [key.startsWith(mark) ? key.slice(1) : key, this.read(part)]),
    );
  }
}
