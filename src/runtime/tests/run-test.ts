import type { Host } from '../../core/engine/host.ts';
import type { RunOptions } from '../../core/engine/run.ts';
import { Span } from '../../core/engine/span.ts';
import { Trace } from '../../core/engine/trace.ts';
import { toFailure } from '../../core/failure.ts';
import type { Program } from '../../core/flow/program.ts';
import type { Json } from '../../core/json.ts';
import { placeOf, type Entry, type Start } from '../recording/entry.ts';
import { RepeatGuard, type GuardOptions } from '../recording/guard.ts';
import { unpackRuns } from '../recording/pack.ts';
import type { Playback } from '../recording/recorder.ts';
import { isMismatch, replaying } from '../recording/replay.ts';
import { runRecorded, type Recorded } from '../run.ts';
import { completeStart } from '../start.ts';
import { findBreach, type Breach, type Evidence } from './checks.ts';
import { errors } from './errors.ts';
import type { Check, FlowTest, RecordedTurn } from './format.ts';

export interface TestOptions extends Pick<GuardOptions, 'ask' | 'clean'> {
  host: Host;
  /** Asks the real model and servers instead of the recording. Calls that change something are still reused. */
  live?: boolean;
  signal: AbortSignal;
}

export interface TestResult {
  /** `stale`: the recording no longer matches the flow, so nothing is known either way. */
  verdict: 'passed' | 'failed' | 'stale' | 'cancelled';
  breaches: Breach[];
  /** The turn that ran last. */
  last?: RanTurn;
  /** A new recording, when every turn ran to its end. */
  recorded?: RecordedTurn[];
}

export async function runTest(program: Program, test: FlowTest, options: TestOptions): Promise<TestResult> {
  try {
    return await checkTurns(program, test, options);
  } catch (error) {
    return { verdict: 'failed', breaches: [{ failure: toFailure(error) }] };
  }
}

/** A turn of a test that has just run. */
export interface RanTurn extends Recorded {
  turn: RecordedTurn;
  start: Start;
  trace: Trace;
}

/** Runs a test's turns as one conversation. `playbackOf` says how a turn's recorded entries are used. */
export async function* runTurns(
  program: Program,
  test: FlowTest,
  { host, signal }: Pick<RunOptions, 'host' | 'signal'>,
  playbackOf: (entries: Entry[]) => Playback,
): AsyncGenerator<RanTurn> {
  let { conversation } = test;
  for (const turn of unpackRuns(test.turns)) {
    const trace = new Trace();
    const { inputs, defaults, region, message } = turn;
    const start = completeStart(program.main, { inputs, defaults, region, message, conversation });
    const playback = playbackOf(turn.entries);
    const ran = await runRecorded(program, { ...start, host, signal, playback, onEvent: (event) => trace.add(event) });
    yield { ...ran, turn, start, trace };
    conversation = ran.result.conversation;
  }
}

async function checkTurns(program: Program, test: FlowTest, options: TestOptions): Promise<TestResult> {
  const { host, live, signal, ask, clean } = options;
  // A test is run again and again, so even a change that is new to it would be repeated.
  const playbackOf = (earlier: Entry[]): Playback =>
    live ? new RepeatGuard({ earlier, ask, clean, incomplete: true }) : replaying(earlier, host, clean);
  const breaches: Breach[] = [];
  const recorded: RecordedTurn[] = [];
  let last: RanTurn | undefined;
  for await (last of runTurns(program, test, options, playbackOf)) {
    const { turn, trace, result, entries } = last;
    const found = await findBreaches(turn.checks, { flow: program.main.flow, output: result.output, trace }, options);
    if (signal.aborted) return { verdict: 'cancelled', breaches: [] };

    const place = (breach: Breach): Breach =>
      test.turns.length > 1
        ? { ...breach, failure: errors.inTurn({ number: recorded.length + 1, cause: breach.failure }) }
        : breach;
    const { error } = result;
    breaches.push(...found.filter(({ final }) => final || !error).map(place));
    if (error && !isMismatch(error))
      return {
        verdict: 'failed',
        breaches: [...breaches, place({ failure: errors.runFailed({ cause: error }) })],
        last,
      };
    if (error && breaches.length === 0) return { verdict: 'stale', breaches: [place({ failure: error })], last };
    if (error) return { verdict: 'failed', breaches, last };
    recorded.push({ ...turn, entries });
  }
  return { verdict: breaches.length > 0 ? 'failed' : 'passed', breaches, last, recorded };
}

async function findBreaches(
  checks: readonly Check[],
  run: Omit<Evidence, 'span'>,
  { host, signal }: TestOptions,
): Promise<Breach[]> {
  const subject = { role: 'flow', name: 'checks', flowId: '' } as const;
  const span = Span.root(host, () => undefined, 'checks', subject);
  const stop = (): void => span.cancel();
  if (signal.aborted) stop();
  signal.addEventListener('abort', stop);
  const found = checks.map((check) =>
    findBreach(check, { ...run, span }).catch((error: unknown) => ({
      failure: errors.broken({ cause: toFailure(error) }),
    })),
  );
  const breaches = await Promise.all(found).finally(() => signal.removeEventListener('abort', stop));
  return breaches.filter((breach) => breach !== undefined);
}

/** How a test ended, as plain JSON. */
export interface TestReport {
  name: string;
  status: TestResult['verdict'];
  findings: { message: string; expected?: Json; actual?: Json }[];
}

export function reportOf(name: string, { verdict, breaches }: TestResult): TestReport {
  const findings = breaches.map(({ failure, expected, actual }) => ({ message: failure.message, expected, actual }));
  return { name, status: verdict, findings };
}

/** For a live test with nobody to ask: a change that the recording cannot answer is sent only if its tool or node is named. */
export function sendOnlyNamed(approved: readonly string[], onRefusal?: (name?: string) => void): GuardOptions['ask'] {
  return async ({ call }) => {
    const names = placeOf(call.span);
    if (names.some((name) => approved.includes(name))) return 'send';
    onRefusal?.(names.at(-1));
    return undefined;
  };
}
