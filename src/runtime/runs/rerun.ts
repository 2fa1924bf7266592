import { Trace } from '../../core/engine/trace.ts';
import type { Plan } from '../../core/flow/plan.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import type { Json } from '../../core/json.ts';
import type { Start } from '../recording/entry.ts';
import { changesOf } from '../recording/guard.ts';
import { bySpan, planPart, type Known, type Part } from '../recording/reuse-plan.ts';
import { inherit, type RunStore } from './family.ts';
import { flowText } from './flow-text.ts';
import type { RunRequest } from './request.ts';
import { familyOf, type RunData } from './run-data.ts';

/** Pinned outputs, by node id. */
export type Pins = ReadonlyMap<string, Json>;

/** A whole run in place of earlier ones, if any. It does not silently repeat their calls that changed something. */
export async function requestRun(store: RunStore, start: Start, redoneIds: string[] = []): Promise<RunRequest> {
  if (redoneIds.length === 0) return { way: 'run', start };
  const inheritance = await inherit(store, await Promise.all(redoneIds.map((id) => store.load(id))));
  return { way: 'run', start, ...inheritance, earlier: changesOf(inheritance.earlier) };
}

/** Resumes `base`, or runs part of the flow on what it recorded. `models` are the connections' models now. */
export async function requestPart(
  store: RunStore,
  plan: Plan,
  part: Part,
  { base, start, pins, models }: { base: RunData | undefined; start: Start; pins: Pins; models?: string },
): Promise<RunRequest> {
  const inheritance = await inherit(store, base ? [base] : []);
  // A run is often resumed on another model because the first one failed, and then keeps what that one had done.
  const keepsAnswers = part.kind === 'resume' || base?.recording.models === models;
  return {
    way: part.kind,
    start,
    ...inheritance,
    earlier: inheritance.earlier.filter(({ effect }) => keepsAnswers || effect !== 'model'),
    ...planPart(plan, part, base?.trace ?? new Trace(), pins),
  };
}

/** Runs `file` on the recording of `base`, with nothing going out. */
export function requestReplay(file: FlowFile, base: RunData, pins: Pins): RunRequest {
  const { start, known = [], only, entries, carried, incomplete, models } = base.recording;
  const toolResults = known.filter(([span]) => base.trace.spans.get(span)?.subject.role === 'tool');
  // A partial run took steps' outputs on trust. Once the flow is edited, their requests have to be compared too.
  const given = flowText(file) === flowText(base.file) ? known : [...stillPinned(base, pins), ...toolResults];
  return {
    way: 'replay',
    start,
    known: new Map(given),
    only: only && new Set(only),
    basedOn: base.id,
    family: familyOf(base),
    models,
    incomplete,
    earlier: [...entries, ...carried],
  };
}

/** Of the outputs that a run was given, those of the nodes that are pinned now. */
export function stillPinned({ recording: { known = [] } }: RunData, pins: Pins): Known {
  const pinned = bySpan(pins);
  return known.filter(([span]) => pinned.has(span));
}
