import type { RunEvent } from '../core/engine/events.ts';
import { runProgram, type RunOptions, type RunResult } from '../core/engine/run.ts';
import type { Program } from '../core/flow/program.ts';
import type { JsonObject } from '../core/json.ts';
import { isSettled, lineage, type Entry } from './recording/entry.ts';
import { Recorder, type Playback } from './recording/recorder.ts';
import type { Clean } from './recording/tape.ts';
import { completeStart } from './start.ts';
import { writeCheckpoint, type GoOn } from './waiting/checkpoint.ts';

export interface RecordedOptions extends RunOptions {
  /** Answers calls from an earlier run: `replaying(…)` for all of them, or a `RepeatGuard` for some. */
  playback?: Playback;
  /** The list to record into, for a caller that reads it while the run is under way. */
  entries?: Entry[];
  /** Awaited before a call that changes something is sent, and again when it has ended. Gets the entries so far. */
  onChange?: (entries: readonly Entry[]) => Promise<void> | void;
  /** With it, a run that ends as waiting gives a checkpoint. `clean` keeps the secrets out of that. */
  mayWait?: { clean?: Clean; lostSecret?: boolean };
  /** For one trace of a run that goes on after waiting: what it did itself before then is not marked as reused. */
  beforeWaiting?: Pick<GoOn, 'entries' | 'reused'>;
}

export interface Recorded {
  result: RunResult;
  /** The run's effects, in the order they began. */
  entries: Entry[];
  /** The playback's entries that the run did not come to. */
  unused: Entry[];
}

/** Runs a program and records its effects. `execute` can do less than the whole flow, such as call one tool. */
export async function runRecorded(
  program: Program,
  { host, playback, entries = [], onChange, onEvent, mayWait, beforeWaiting, ...options }: RecordedOptions,
  execute = runProgram,
): Promise<Recorded> {
  const { signal, known, only, ...start } = options;
  const recorder = new Recorder(host, playback, entries);
  recorder.onChange = onChange && (() => onChange(entries));
  const ownSpans = new Set(beforeWaiting?.entries.flatMap(({ span }) => lineage(span)));
  for (const span of beforeWaiting?.reused ?? []) ownSpans.delete(span);
  const reused: string[] = [];

  function mark(given: RunEvent): RunEvent {
    const event = recorder.mark(given);
    if (event.type !== 'end' || !event.ending.reused) return event;
    if (ownSpans.has(event.span)) return { ...event, ending: { ...event.ending, reused: undefined } };
    reused.push(event.span);
    return event;
  }

  const result = await execute(program, {
    host: recorder.host,
    ...start,
    signal,
    known,
    only,
    onEvent: onEvent && ((event) => onEvent(mark(event))),
  });
  if (result.waiting) {
    const spans = new Set(result.waiting.map(({ span }) => span));
    const unsettled = entries.filter((entry) => !isSettled(entry));
    for (const entry of unsettled) if (spans.has(entry.span)) entry.waiting = true;
    if (mayWait) {
      const { clean = (value) => value, lostSecret } = mayWait;
      const saved = {
        start: completeStart(program.main, start),
        known: known && [...known],
        only: only && [...only],
        entries: [...recorder.settled, ...unsettled],
        reused,
        guarded: playback?.guarded?.(),
        lostSecret,
      };
      result.checkpoint = writeCheckpoint(program, saved, result.waiting, clean) as unknown as JsonObject;
    }
  }
  return { result, entries, unused: playback?.unused() ?? [] };
}

/** For a run that nobody will replay or resume. Recording would hold every request and response until it ends. */
export async function runUnrecorded(program: Program, options: RunOptions): Promise<Recorded> {
  return { result: await runProgram(program, options), entries: [], unused: [] };
}
