import type { Host } from '../../core/engine/host.ts';
import { runProgram, type RunResult } from '../../core/engine/run.ts';
import { Span } from '../../core/engine/span.ts';
import { Trace } from '../../core/engine/trace.ts';
import { toFailure } from '../../core/failure.ts';
import type { Program } from '../../core/flow/program.ts';
import type { Entry, Start } from '../recording/entry.ts';
import { RepeatGuard, type GuardOptions } from '../recording/guard.ts';
import { unpackRuns } from '../recording/pack.ts';
import { Recorder } from '../recording/recorder.ts';
import { isMismatch, replaying } from '../recording/replay.ts';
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
  last?: {
    trace: Trace;
    result: RunResult;
    recording: { start: Start; entries: Entry[]; carried: Entry[] };
  };
  /** A new recording, when every turn ran to its end. */
  recorded?: RecordedTurn[];
}

export async function runTest(program: Program, test: FlowTest, options: TestOptions): Promise<TestResult> {
  try {
    return await runTurns(program, test, options);
  } catch (error) {
    return { verdict: 'failed', breaches: [{ failure: toFailure(error) }] };
  }
}

async function runTurns(program: Program, test: FlowTest, options: TestOptions): Promise<TestResult> {
  const { host, live, signal, ask, clean } = options;
  const breaches: Breach[] = [];
  const recorded: RecordedTurn[] = [];
  let last: TestResult['last'];
  for (const [index, turn] of unpackRuns(test.turns).entries()) {
    const { inputs, message, entries, checks } = turn;
    // A test is run again and again, so even a change that is new to it would be repeated.
    const source = live
      ? new RepeatGuard({ earlier: entries, ask, clean, incomplete: true })
      : replaying(entries, host, clean);
    const recorder = new Recorder(host, source);
    const trace = new Trace();
    const start: Start = { inputs, message, conversation: last ? last.result.conversation : test.conversation };
    const result = await runProgram(program, {
      ...start,
      host: recorder.host,
      signal,
      onEvent: (event) => trace.add(recorder.mark(event)),
    });
    last = { trace, result, recording: { start, entries: recorder.entries, carried: source.unused() } };
    const found = await findBreaches(checks, { flow: program.main.flow, output: result.output, trace }, options);
    if (signal.aborted) return { verdict: 'cancelled', breaches: [] };

    const place = (breach: Breach): Breach =>
      test.turns.length > 1
        ? { ...breach, failure: errors.inTurn({ number: index + 1, cause: breach.failure }) }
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
    recorded.push({ ...turn, entries: recorder.entries });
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
