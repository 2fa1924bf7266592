import { FlowError } from '../../core/failure.ts';
import { own, type Json, type JsonObject } from '../../core/json.ts';
import { errors } from './errors.ts';
import { Identities } from './identity.ts';

/**
 * An object, written as what it adds to the earlier one numbered `base`. For each key in `same`, true takes that one's
 * value, and a count takes that many items from the start of its list, ahead of those in `own`.
 */
export type Delta = { own: JsonObject; base?: number; same?: Record<string, true | number> };

/** An agent sends its whole history with every request. Written as deltas, its rounds take linear space. */
export class DeltaWriter {
  readonly identities = new Identities('counts');
  private readonly written: JsonObject[] = [];
  private readonly latest = new Map<string, number>();

  /** Builds on an equal value, else on the latest of its sort under the same parent span, else anywhere. */
  write(value: JsonObject, sort: string, span: string): Delta {
    const lines = [String(this.identities.of(value)), `${sort} ${span.replace(/\/[^/]*$/, '')}`, sort];
    const base = lines.map((line) => this.latest.get(line)).find((index) => index !== undefined);
    for (const line of lines) this.latest.set(line, this.written.length);
    this.written.push(value);
    if (base === undefined) return { own: value };

    const added: [string, Json][] = [];
    const same: [string, true | number][] = [];
    for (const [key, part] of Object.entries(value)) {
      if (part === undefined) continue;
      const shared = this.shared(own(this.written[base]!, key), part);
      if (shared) same.push([key, shared]);
      if (shared !== true) added.push([key, shared ? (part as Json[]).slice(shared) : part]);
    }
    return { base, same: Object.fromEntries(same), own: Object.fromEntries(added) };
  }

  private shared(earlier: Json | undefined, part: Json): true | number {
    const { identities } = this;
    if (identities.of(earlier) === identities.of(part)) return true;
    if (!Array.isArray(earlier) || !Array.isArray(part)) return 0;
    const parting = part.findIndex((item, index) => identities.of(item) !== identities.of(earlier[index]));
    return parting < 0 ? part.length : parting;
  }
}

/** Takes the deltas in the order they were written. */
export class DeltaReader {
  private readonly values: JsonObject[] = [];

  read({ own: added, base = 0, same = {} }: Delta): JsonObject {
    const taken = Object.entries(same).map(([key, shared]): [string, Json] => {
      const earlier = own(this.values[base] ?? {}, key);
      const rest = own(added, key);
      if (earlier !== undefined && shared === true) return [key, earlier];
      if (Array.isArray(earlier) && Array.isArray(rest)) return [key, [...earlier.slice(0, Number(shared)), ...rest]];
      throw new FlowError(errors.damaged({ cause: errors.badBase() }));
    });
    const value = { ...added, ...Object.fromEntries(taken) };
    this.values.push(value);
    return value;
  }
}
