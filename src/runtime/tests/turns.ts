import type { Host } from '../../core/engine/host.ts';
import type { RunOptions } from '../../core/engine/run.ts';
import { Trace } from '../../core/engine/trace.ts';
import type { Program } from '../../core/flow/program.ts';
import { isSettled, type Entry, type Start } from '../recording/entry.ts';
import { unpackRuns } from '../recording/pack.ts';
import type { Playback } from '../recording/recorder.ts';
import { replaying } from '../recording/replay.ts';
import { ScratchState } from '../recording/scratch-state.ts';
import { Tape } from '../recording/tape.ts';
import { runRecorded, type Recorded } from '../run.ts';
import { completeStart } from '../start.ts';
import type { FlowTest, RecordedTurn } from './format.ts';

/** A turn of a test that has just run. */
export interface RanTurn extends Recorded {
  turn: RecordedTurn;
  start: Start;
  trace: Trace;
}

export type TurnOptions = Pick<RunOptions, 'host' | 'signal' | 'onEvent'>;

/** Runs a test's turns as one conversation. `playbackOf` says how a turn's recorded entries are used. */
export async function* runTurns(
  program: Program,
  test: FlowTest,
  { host: real, signal, onEvent }: TurnOptions,
  playbackOf: (entries: Entry[]) => Playback,
): AsyncGenerator<RanTurn> {
  let { conversation } = test;
  const turns = unpackRuns(test.turns);
  const state = new ScratchState(turns.flatMap(({ entries }) => entries));
  const host = state.around(real);
  for (const turn of turns) {
    state.beginTurn(turn.entries);
    const { inputs, defaults, region, message, files, unanswered = [], known = {}, only } = turn;
    conversation &&= { ...conversation, turns: [...conversation.turns, ...unanswered] };
    const start = completeStart(program.main, { inputs, defaults, region, message, files, conversation });
    const trace = new Trace();
    const ran = await runRecorded(program, {
      ...start,
      known: new Map(Object.entries(known)),
      only: only && new Set(only),
      host,
      signal,
      playback: playbackOf(turn.entries),
      onEvent(event) {
        trace.add(event);
        onEvent?.(event);
      },
    });
    yield { ...ran, turn, start, trace };
    conversation = ran.result.conversation;
  }
}

/**
 * A replay that goes on past a request that has changed: a call gets the answer that was recorded in its span, whatever
 * it asks. It ends with the first turn that does not succeed.
 */
export async function walkThrough(program: Program, test: FlowTest, options: TurnOptions): Promise<RanTurn[]> {
  const walked: RanTurn[] = [];
  for await (const ran of runTurns(program, test, options, (entries) => answeringInPlace(entries, options.host))) {
    walked.push(ran);
    if (ran.result.status !== 'succeeded') break;
  }
  return walked;
}

function answeringInPlace(entries: Entry[], host: Host): Playback {
  const tape = new Tape(entries);
  const strict = replaying(entries, host);
  return {
    ...strict,
    async answer(call, context) {
      const entry = call.effect === 'code' ? undefined : tape.take(tape.at(call));
      return entry && isSettled(entry) ? { ...entry, request: call.request } : strict.answer(call, context);
    },
  };
}
