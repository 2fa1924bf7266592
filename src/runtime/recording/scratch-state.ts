import { cached } from '../../core/cached.ts';
import type { Host } from '../../core/engine/host.ts';
import { stateObject, type StateRequest } from '../../core/engine/state.ts';
import { objectOf, type Json } from '../../core/json.ts';
import type { Entry } from './entry.ts';

/**
 * A Host whose state is a copy in memory, for tests. The copy begins as the recorded runs found theirs, so a
 * test does not depend on what real users have stored since, and its new recording holds nothing of theirs.
 */
export function withScratchState(host: Host, recorded: readonly Entry[]): Host {
  const byUser = new Map<string | undefined, Map<string, Json>>();
  const valuesOf = (user: string | undefined): Map<string, Json> => cached(byUser, user, () => new Map());
  for (const { effect, request, response } of recorded) {
    if (effect !== 'state' || response === undefined) continue;
    const { user, key, value } = request as StateRequest;
    // What a key held before the runs wrote to it is unknown, unless they had read it.
    const found = value === undefined ? (objectOf(response).value ?? null) : null;
    const values = valuesOf(user);
    for (const [name, each] of key === undefined ? Object.entries(objectOf(found)) : [[key, found] as const])
      if (!values.has(name)) values.set(name, each);
  }
  return {
    ...host,
    async state({ user, key, value }) {
      const values = valuesOf(user);
      if (key === undefined) return { value: stateObject(values) };
      if (value !== undefined) values.set(key, value);
      return { value: values.get(key) ?? null };
    },
  };
}

/** For trying a tool by hand: it sees the real state, and what it writes is dropped. */
export function withReadOnlyState(host: Host): Host {
  return {
    ...host,
    state: async (request, context) =>
      request.value === undefined ? host.state(request, context) : { value: request.value },
  };
}
