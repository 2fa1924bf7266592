import { sameButRedacted } from '../../adapters/secrets/records.ts';
import { cached } from '../../core/cached.ts';
import type { JsonObject } from '../../core/json.ts';
import type { Entry } from './entry.ts';
import { Identities } from './identity.ts';

/** Removes a Host's secrets from a value, as was done before the recording was stored. */
export type Clean = <T>(value: T) => T;

type Accept = (entry: Entry) => boolean;

/** Recorded entries to draw on. Each is given out once, so a request made twice needs two of them. */
export class Tape {
  private readonly identities = new Identities('ignored');
  private readonly left: Set<Entry>;
  private readonly byRequest = new Groups();
  private readonly bySpan = new Groups();
  private readonly clean: Clean;

  constructor(entries: readonly Entry[], clean: Clean = (value) => value) {
    this.left = new Set(entries);
    this.clean = clean;
    for (const entry of entries) {
      this.byRequest.add(this.keyOf(entry), entry);
      this.bySpan.add(`${entry.effect} ${entry.span}`, entry);
    }
  }

  /** An entry with the same request: from the same span if there is one, so that order never matters. */
  match(call: Entry, accept: Accept = () => true): Entry | undefined {
    const find = (key: string): Entry | undefined =>
      this.at(call, (entry) => accept(entry) && this.keyOf(entry) === key) ??
      this.byRequest.first(key, this.left, accept);
    return find(this.keyOf(call)) ?? (this.left.size > 0 ? find(this.keyOf(this.stored(call))) : undefined);
  }

  /** The entry in the same span whose request differs only where a secret was replaced. */
  matchRedacted(call: Entry): Entry | undefined {
    const asked = askedBy(this.stored(call));
    return this.at(call, (entry) => sameButRedacted(askedBy(entry), asked));
  }

  /** The model's reply in the same span to the same messages, whatever the prompt, tools and model are now. */
  matchMessages(call: Entry, accept: Accept = () => true): Entry | undefined {
    if (call.effect !== 'model') return undefined;
    const messages = this.clean(call.request.messages);
    return this.at(call, (entry) => accept(entry) && sameButRedacted(this.clean(entry.request.messages), messages));
  }

  /** The next entry of the same effect in the same span, whatever its request. */
  at({ effect, span }: Entry, accept: Accept = () => true): Entry | undefined {
    return this.bySpan.first(`${effect} ${span}`, this.left, accept);
  }

  take<T extends Entry | undefined>(entry: T): T {
    if (entry) this.left.delete(entry);
    return entry;
  }

  remaining(): ReadonlySet<Entry> {
    return this.left;
  }

  /** A call as a recording would hold it. */
  stored(call: Entry): Entry {
    return { ...call, request: this.clean(call.request) };
  }

  private keyOf(entry: Entry): string {
    return `${entry.effect} ${this.identities.of(askedBy(entry))}`;
  }
}

/** A request without what says only how to carry it out, and without an approval's effect, which has its own entry. */
export function askedBy({ request }: Entry): JsonObject {
  const { timeoutMs: _timeout, entropy: _entropy, redacted: _redacted, effect: _effect, ...asked } = request;
  return asked;
}

export class Groups {
  private readonly groups = new Map<string, { entries: Entry[]; start: number }>();

  add(key: string, entry: Entry): void {
    cached(this.groups, key, () => ({ entries: [], start: 0 })).entries.push(entry);
  }

  /** Steps past the entries that are gone, so that a loop of equal requests stays linear. */
  first(key: string, left: ReadonlySet<Entry>, accept: Accept = () => true): Entry | undefined {
    const group = this.groups.get(key);
    for (let index = group?.start ?? 0; group && index < group.entries.length; index++) {
      const entry = group.entries[index]!;
      if (left.has(entry) && accept(entry)) return entry;
      if (!left.has(entry) && index === group.start) group.start++;
    }
    return undefined;
  }
}
