import type { EffectContext, Host } from '../core/engine/host.ts';
import { stateObject, type StateRequest } from '../core/engine/state.ts';
import { fatalError } from '../core/failure.ts';
import { objectOf, own, sameJson, type Json, type JsonObject } from '../core/json.ts';
import { describeCall, type Entry } from './recording/entry.ts';
import { errors } from './recording/errors.ts';
import type { GuardOptions } from './recording/guard.ts';
import type { Clean } from './recording/tape.ts';

/** A write of state. `found` is what the row had last read of the key, if it had read it. */
type Write = Entry & { request: StateRequest & { key: string; value: Json; found?: Json } };

interface Options {
  /** The state entries among the changes of the row's earlier tries. */
  earlier: readonly Entry[];
  /** The effects of this try from before it waited for a person. */
  before: readonly Entry[];
  ask: GuardOptions['ask'];
  clean: Clean;
  /** Awaited before each write that builds on a reading, and again when it has ended. */
  save: () => Promise<void> | void;
}

/**
 * Keeps a row that is run again from counting twice. Until it comes to a write that an earlier try made, it reads that
 * key as that try did, and so works out the same value. That is not written again, as other rows may have built on it.
 */
export class RowState {
  /** By `idOf`. */
  private readonly writes = new Map<string | undefined, Write>();
  /** By `placeOf`: how many writes this try has come to, and what it has last read. */
  private readonly counts = new Map<string, number>();
  private readonly reads = new Map<string, Json>();

  constructor(
    private readonly real: Host,
    private readonly options: Options,
  ) {
    for (const entry of options.earlier) this.writes.set(entry.changes, entry as Write);
    for (const { effect, request, response } of options.before)
      if (effect === 'state') this.note(request as StateRequest, objectOf(response).value);
  }

  get host(): Host {
    return {
      ...this.real,
      state: (request, context) =>
        request.value === undefined ? this.read(request, context) : this.write(request as Write['request'], context),
    };
  }

  /** The writes of all tries so far, without secrets. */
  changes(): Entry[] {
    return [...this.writes.values()];
  }

  private async read(request: StateRequest, context: EffectContext): Promise<{ value: Json }> {
    const { user, key } = request;
    const now = (await this.real.state(request, context)).value;
    const asBefore = (name: string, held: Json = null): Json => {
      const write = this.writes.get(this.idOf(user, name));
      return write && tookEffect(write, held) && write.request.found !== undefined ? write.request.found : held;
    };
    const whole = (held: JsonObject): JsonObject => {
      const written = [...this.writes.values()].flatMap((write) =>
        write.request.user === user ? write.request.key : [],
      );
      const names = [...Object.keys(held), ...written];
      return stateObject(names.map((name) => [name, asBefore(name, own(held, name))]));
    };
    const value = key === undefined ? whole(objectOf(now)) : asBefore(key, now);
    this.note(request, value);
    return { value };
  }

  private async write(request: Write['request'], context: EffectContext): Promise<{ value: Json }> {
    const { scope, user, key, value } = request;
    const [id, found] = [this.idOf(user, key), this.lastRead(user, key)];
    const earlier = this.writes.get(id);
    this.note(request);
    if (earlier) {
      const isLast = !this.writes.has(this.idOf(user, key));
      const held = (await this.real.state({ scope, ...(user !== undefined && { user }), key }, context)).value;
      if (tookEffect(earlier, held)) {
        if (sameJson(earlier.request.value, this.options.clean(value))) return { value };
        // A value worked out from the earlier reading would undo all that was written after the earlier write.
        const isStale = found !== undefined && earlier.request.found !== undefined;
        if (isStale && !(isLast && sameJson(held, earlier.request.value))) {
          context.report({ type: 'warning', warning: errors.earlierWriteKept({ key }) });
          return { value: earlier.request.value };
        }
      } else if (earlier.request.found !== undefined && !sameJson(this.options.clean(held), earlier.request.found)) {
        // The key has changed since, so nothing tells whether the earlier write is a part of its value.
        const call: Entry = { span: context.span, effect: 'state', request };
        if (!(await this.options.ask({ call, earlier, reason: 'doubtful' }, context.signal)))
          throw fatalError(errors.notRepeated({ call: describeCall(call) }));
      }
      // The earlier try's later writes of the key are written over now, so they must be made again.
      for (let ahead = 0; this.writes.delete(this.idOf(user, key, ahead));) ahead++;
    }
    const write: Write = {
      span: context.span,
      effect: 'state',
      request: this.options.clean({ ...request, ...(found !== undefined && { found }) }),
      changes: id,
    };
    this.writes.set(id, write);
    // A write that builds on no reading cannot count twice, so it need not wait for the disk.
    if (found !== undefined) await this.options.save();
    context.signal.throwIfAborted();
    const response = await this.real.state(request, context);
    // A new entry, since the one that was saved may still be in use.
    this.writes.set(id, { ...write, response: {} });
    if (found !== undefined) await this.options.save();
    return response;
  }

  private note({ user, key, value }: StateRequest, read?: Json): void {
    const place = placeOf(user, key);
    if (value !== undefined) this.counts.set(place, (this.counts.get(place) ?? 0) + 1);
    if (read === undefined || value !== undefined) return;
    this.reads.set(place, read);
    if (key === undefined)
      for (const [name, each] of Object.entries(objectOf(read))) this.reads.set(placeOf(user, name), each);
  }

  private lastRead(user: string | undefined, key: string): Json | undefined {
    const place = placeOf(user, key);
    if (this.reads.has(place)) return this.reads.get(place);
    return this.reads.has(placeOf(user)) ? null : undefined;
  }

  /** Names this try's next write of a key, or a later one, the same in every try. */
  private idOf(user: string | undefined, key: string, ahead = 0): string {
    const place = placeOf(user, key);
    return `${place} ${(this.counts.get(place) ?? 0) + ahead}`;
  }
}

function placeOf(user: string | undefined, key?: string): string {
  return JSON.stringify([user, key]);
}

/** Of a write that failed or never ended, only the value that the key holds now can tell. */
function tookEffect({ request, response }: Write, held: Json): boolean {
  return response !== undefined || sameJson(held, request.value);
}
