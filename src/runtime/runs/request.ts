import type { Host } from '../../core/engine/host.ts';
import type { runProgram, RunResult } from '../../core/engine/run.ts';
import type { Program } from '../../core/flow/program.ts';
import type { Entry } from '../recording/entry.ts';
import { RepeatGuard, type GuardOptions } from '../recording/guard.ts';
import type { Playback } from '../recording/recorder.ts';
import { replaying } from '../recording/replay.ts';
import { carryOver, type ReusePlan } from '../recording/reuse-plan.ts';
import { runRecorded, type RecordedOptions } from '../run.ts';
import { completeStart } from '../start.ts';
import type { RunRecording } from './run-data.ts';

/** What to run, and what to take from earlier runs. `rerun.ts` and `fork.ts` work these out. */
export interface RunRequest extends Omit<RunRecording, 'entries' | 'carried' | 'known' | 'only'>, ReusePlan {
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
  const { way, models, basedOn, family, incomplete, known, only } = request;
  const start = completeStart(program.main, request.start);
  const { host } = context;
  const playback = playbackFor(request, context);
  const entries: Entry[] = [];
  const recording: RunRecording = {
    way,
    start,
    models,
    basedOn,
    family,
    incomplete,
    entries,
    known: known && [...known],
    only: only && [...only],
    carried: playback?.unused() ?? [],
  };
  return {
    recording,
    async start(options, execute) {
      const given = { ...start, ...options, known, only, host, playback, entries };
      const { result, unused } = await runRecorded(program, given, execute);
      recording.carried = carryOver(unused, entries);
      return result;
    },
  };
}

function playbackFor(
  { way, earlier, incomplete, reuses, isFresh, past }: RunRequest,
  { host, ask, clean, relativeIsRunning }: RunContext,
): Playback | undefined {
  if (way === 'replay') return replaying(earlier ?? [], host, clean);
  if (!earlier) return undefined;
  return new RepeatGuard({ earlier, reuses, isFresh, past, ask, clean, incomplete: incomplete || relativeIsRunning });
}
