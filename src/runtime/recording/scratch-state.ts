import { cached } from '../../core/cached.ts';
import type { Host } from '../../core/engine/host.ts';
import { stateObject, type StateRequest } from '../../core/engine/state.ts';
import { objectOf, own, sameJson, type Json } from '../../core/json.ts';
import type { Entry } from './entry.ts';

/** Values by user, then by key. */
type Values = Map<string | undefined, Map<string, Json>>;

const valuesOf = (all: Values, user: string | undefined): Map<string, Json> => cached(all, user, () => new Map());

/**
 * State as a copy in memory, for tests. The copy begins as the recorded runs found theirs, so a test does not depend
 * on what real users have stored since, and its new recording holds nothing of theirs.
 */
export class ScratchState {
  private readonly values: Values = new Map();
  /** What the recorded turns so far had last read or written. */
  private readonly recorded: Values = new Map();

  /** `entries` are those of all the turns, since an edited flow may read a key earlier than the recording did. */
  constructor(entries: readonly Entry[]) {
    for (const { user, key, value, isWrite } of this.sightings(entries)) {
      const values = valuesOf(this.values, user);
      // What a key held before the runs wrote to it is unknown, unless they had read it.
      if (!values.has(key)) values.set(key, isWrite ? null : value);
    }
  }

  /** Takes over what others wrote before a recorded turn, such as a regenerated answer or another conversation. */
  beginTurn(entries: readonly Entry[]): void {
    const seen: Values = new Map();
    for (const { user, key, value, isWrite } of this.sightings(entries)) {
      const recorded = valuesOf(this.recorded, user);
      if (!isWrite && !valuesOf(seen, user).has(key) && recorded.has(key) && !sameJson(recorded.get(key), value))
        valuesOf(this.values, user).set(key, value);
      for (const values of [recorded, valuesOf(seen, user)]) values.set(key, value);
    }
  }

  /** For a run that goes on after waiting, and does not make its earlier writes again. */
  redoWrites(entries: readonly Entry[]): void {
    for (const { user, key, value, isWrite } of this.sightings(entries))
      if (isWrite) valuesOf(this.values, user).set(key, value);
  }

  around(host: Host): Host {
    const state: Host['state'] = async ({ user, key, value }) => {
      const values = valuesOf(this.values, user);
      if (key === undefined) return { value: stateObject(values) };
      if (value !== undefined) values.set(key, value);
      return { value: values.get(key) ?? null };
    };
    return { ...host, state };
  }

  /** Each value that was read or written. A reading of a whole scope also shows which known keys were not set. */
  private *sightings(
    entries: readonly Entry[],
  ): Generator<{ user?: string; key: string; value: Json; isWrite: boolean }> {
    for (const { effect, request, response } of entries) {
      if (effect !== 'state' || response === undefined) continue;
      const { user, key, value } = request as StateRequest;
      const isWrite = value !== undefined;
      const held = isWrite ? value : (objectOf(response).value ?? null);
      const all = key === undefined ? objectOf(held) : { [key]: held };
      const known = key === undefined ? valuesOf(this.values, user).keys() : [];
      for (const name of new Set([...Object.keys(all), ...known]))
        yield { user, key: name, value: own(all, name) ?? null, isWrite };
    }
  }
}

/** For trying a tool by hand: it sees the real state, and what it writes is dropped. */
export function withReadOnlyState(host: Host): Host {
  return {
    ...host,
    state: async (request, context) =>
      request.value === undefined ? host.state(request, context) : { value: request.value },
  };
}
