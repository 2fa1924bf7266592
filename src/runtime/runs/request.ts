import type { Effect, EffectContext, EffectName, Host } from '../../core/engine/host.ts';
import type { runProgram, RunResult } from '../../core/engine/run.ts';
import { fatalError } from '../../core/failure.ts';
import type { Program } from '../../core/flow/program.ts';
import { countMarks } from '../../core/references/redactions.ts';
import { isWithin, type Entry } from '../recording/entry.ts';
import { effectNames, errors } from '../recording/errors.ts';
import { RepeatGuard, type GuardOptions } from '../recording/guard.ts';
import type { Playback } from '../recording/recorder.ts';
import { replaying } from '../recording/replay.ts';
import { carryOver, type ReusePlan } from '../recording/reuse-plan.ts';
import { withReadOnlyState } from '../recording/scratch-state.ts';
import { runRecorded, type RecordedOptions } from '../run.ts';
import { completeStart } from '../start.ts';
import type { RunRecording } from './run-data.ts';

/** What to run, and what to take from earlier runs. `rerun.ts` and `fork.ts` work these out. */
export interface RunRequest
  extends Omit<RunRecording, 'entries' | 'carried' | 'known' | 'only' | 'standing'>, ReusePlan {
  /** A replay answers every call from these. Any other run reuses them where it may, and asks before a repeat. */
  earlier?: readonly Entry[];
}

export interface RunContext extends Pick<GuardOptions, 'ask' | 'clean'> {
  host: Host;
  /** Another run of the same family is under way, and `earlier` lacks the calls that it has yet to make. */
  relativeIsRunning?: boolean;
}

export interface PreparedRun {
  /** Fills up as the run goes on, so that it can be stored at any moment. */
  recording: RunRecording;
  start: (
    options: Pick<RecordedOptions, 'signal' | 'onEvent' | 'onChange'>,
    execute?: typeof runProgram,
  ) => Promise<RunResult>;
}

/** Two steps, so that the caller can show or store the run before its first event. */
export function prepareRun(program: Program, request: RunRequest, context: RunContext): PreparedRun {
  const { way, models, basedOn, family, incomplete, known: given, only, standing, forked, lostSecret } = request;
  const start = completeStart(program.main, request.start);
  const known = new Map(given);
  const playback = playbackFor(request, context);
  const entries: Entry[] = [];
  const recording: RunRecording = {
    way,
    start,
    models,
    basedOn,
    family,
    incomplete,
    lostSecret,
    forked,
    entries,
    known: given && [...given],
    only: only && [...only],
    standing: standing && [...standing],
    carried: carryOver(playback?.unused() ?? [], [], request),
  };

  /** A model that is asked anew may make other calls, which the results edited for its last ones must not answer. */
  function forgetEdits({ span, report }: EffectContext): void {
    recording.standing &&= recording.standing.filter((key) => key !== span);
    const edits = [...known.keys()].filter((key) => isWithin(key, span));
    if (edits.length === 0) return;
    for (const key of edits) known.delete(key);
    recording.known = [...known];
    report({ type: 'warning', warning: errors.editDropped() });
  }

  const outside = way === 'tool' ? withReadOnlyState(context.host) : context.host;
  const real = lostSecret || start.startIsRedacted ? refusingMarks(outside) : outside;
  const host: Host = { ...real, model: (asked, effect) => (forgetEdits(effect), real.model(asked, effect)) };
  return {
    recording,
    async start(options, execute) {
      const all = { ...start, ...options, known, only, host, playback, entries };
      const { result, unused } = await runRecorded(program, all, execute);
      recording.carried = carryOver(unused, entries, request);
      return result;
    },
  };
}

function playbackFor(
  { way, earlier, incomplete, reuses, isFresh, standing }: RunRequest,
  { host, ask, clean, relativeIsRunning }: RunContext,
): Playback | undefined {
  if (way === 'replay') return replaying(earlier ?? [], host, clean, standing);
  if (!earlier) return undefined;
  return new RepeatGuard({
    earlier,
    reuses,
    isFresh,
    standing,
    ask,
    clean,
    incomplete: incomplete || relativeIsRunning,
  });
}

/** Refuses to send the mark of a lost secret to a model, a knowledge search or a store, as HTTP and MCP nodes do in every run. */
function refusingMarks(host: Host): Host {
  const refusing =
    <Name extends EffectName>(effect: 'model' | 'knowledge' | 'state', send: Effect<Name>): Effect<Name> =>
    async (request, context) => {
      if (countMarks(request) > 0) throw fatalError(errors.lostSecret({ effect: effectNames[effect]() }));
      return send(request, context);
    };
  return {
    ...host,
    model: refusing<'model'>('model', host.model),
    knowledge: refusing<'knowledge'>('knowledge', host.knowledge),
    state: refusing<'state'>('state', host.state),
  };
}
