import type { EffectContext, Host } from '../../core/engine/host.ts';
import type { runProgram, RunResult } from '../../core/engine/run.ts';
import type { Program } from '../../core/flow/program.ts';
import { isWithin, type Entry } from '../recording/entry.ts';
import { errors } from '../recording/errors.ts';
import { RepeatGuard, type GuardOptions } from '../recording/guard.ts';
import { refusingMarks } from '../recording/lost-secret.ts';
import type { Playback } from '../recording/recorder.ts';
import { replaying } from '../recording/replay.ts';
import { carryOver, type ReusePlan } from '../recording/reuse-plan.ts';
import { withReadOnlyState } from '../recording/scratch-state.ts';
import { runRecorded, type RecordedOptions } from '../run.ts';
import { completeStart } from '../start.ts';
import type { GoOn } from '../waiting/checkpoint.ts';
import { Continuation } from '../waiting/continuation.ts';
import { heldBack } from './from-case.ts';
import type { RunRecording } from './run-data.ts';

/** What to run, and what to take from earlier runs. `rerun.ts` and `fork.ts` work these out. */
export interface RunRequest
  extends Omit<RunRecording, 'entries' | 'carried' | 'known' | 'only' | 'standing'>, ReusePlan {
  /** A replay answers every call from these. Any other run reuses them where it may, and asks before a repeat. */
  earlier?: readonly Entry[];
  /** The waiting run that it goes on with. */
  goOn?: GoOn;
}

export interface RunContext extends Pick<GuardOptions, 'ask' | 'clean'> {
  host: Host;
  /** Another run of the same family is under way, and `earlier` lacks the calls that it has yet to make. */
  relativeIsRunning?: boolean;
  /** Leaves the secrets in a checkpoint, for a caller that keeps it only where it keeps those. */
  keepWhole?: boolean;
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
export function prepareRun(program: Program, asked: RunRequest, usual: RunContext): PreparedRun {
  const [request, context] = heldBack(asked, usual);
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
  // HTTP and MCP nodes refuse a lost secret's mark themselves, in every run.
  const real = lostSecret || start.startIsRedacted ? refusingMarks(outside, ['model', 'knowledge', 'state']) : outside;
  const host: Host = { ...real, model: (sent, effect) => (forgetEdits(effect), real.model(sent, effect)) };
  return {
    recording,
    async start(options, execute) {
      const mayWait =
        way === 'replay' ? undefined : { clean: context.keepWhole ? undefined : context.clean, lostSecret };
      const all = { ...start, ...options, known, only, host, playback, entries, mayWait, beforeWaiting: request.goOn };
      const { result, unused } = await runRecorded(program, all, execute);
      recording.carried = carryOver(unused, entries, request, result.status !== 'succeeded');
      return result;
    },
  };
}

function playbackFor(
  { way, earlier, incomplete, reuses, isFresh, standing, goOn }: RunRequest,
  { host, ask, clean, relativeIsRunning }: RunContext,
): Playback | undefined {
  if (way === 'replay') return replaying(earlier ?? [], host, clean, standing);
  if (goOn) return new Continuation(goOn, { ask, clean });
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
