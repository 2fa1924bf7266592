import type { Plan } from '../../core/flow/plan.ts';
import type { Program } from '../../core/flow/program.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import type { Start } from '../recording/entry.ts';
import { changesOf } from '../recording/guard.ts';
import { continuesRun, planPart, type Part } from '../recording/reuse-plan.ts';
import { readAnswers } from '../waiting/checkpoint.ts';
import { inherit, type RunStore } from './family.ts';
import type { RunRequest } from './request.ts';
import { familyOf, type RunData } from './run-data.ts';

/** Pinned outputs, by node id. */
export type Pins = ReadonlyMap<string, Json>;

/** A whole run in place of earlier ones, if any. It does not silently repeat their calls that changed something. */
export async function requestRun(store: RunStore, start: Start, redoneIds: string[] = []): Promise<RunRequest> {
  if (redoneIds.length === 0) return { way: 'run', start };
  const inheritance = await inherit(store, await Promise.all(redoneIds.map((id) => store.load(id))));
  // It may mean another change in the same place, which a server would drop if it came with the old idempotency key.
  const earlier = changesOf(inheritance.earlier).map(({ drawn: _drawn, ...entry }) => entry);
  return { way: 'run', start, ...inheritance, earlier };
}

/** Resumes `base`, or runs part of the flow on what it recorded. `models` are the connections' models now. */
export async function requestPart(
  store: RunStore,
  plan: Plan,
  part: Part,
  { base, start, pins, models }: { base: RunData | undefined; start: Start; pins: Pins; models?: string },
): Promise<RunRequest> {
  const inheritance = await inherit(store, base ? [base] : []);
  const continues = continuesRun(part);
  // A run is often resumed on another model because the first one failed, and then keeps what that one had done.
  const keepsAnswers = continues || base?.recording.models === models;
  return {
    way: part.kind,
    // An edited default is a change like any other.
    start: continues ? start : { ...start, defaults: undefined },
    forked: continues ? base?.recording.forked : undefined,
    lostSecret: base?.recording.lostSecret,
    ...inheritance,
    earlier: inheritance.earlier.filter(({ effect }) => keepsAnswers || effect !== 'model'),
    ...planPart(plan, part, base, pins),
  };
}

/** Goes on with a waiting run. Throws if the checkpoint is not this flow's, or nothing waits under one of the ids. */
export function requestAnswers(program: Program, checkpoint: unknown, answers: JsonObject): RunRequest {
  const goOn = readAnswers(program, checkpoint, answers);
  const { start, known, only, lostSecret } = goOn;
  return { way: 'run', start, known: new Map(known), only: only && new Set(only), lostSecret, goOn };
}

/** Runs a flow on the recording of `base`, with nothing going out. */
export function requestReplay(base: RunData): RunRequest {
  const { known, only, standing, entries, carried, ...rest } = base.recording;
  return {
    ...rest,
    way: 'replay',
    known: new Map(known),
    only: only && new Set(only),
    standing: new Set(standing),
    basedOn: base.id,
    family: familyOf(base),
    earlier: [...entries, ...carried],
  };
}
