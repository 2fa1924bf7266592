import { inRegion, type Host } from '../../core/engine/host.ts';
import { Span } from '../../core/engine/span.ts';
import { toFailure } from '../../core/failure.ts';
import type { Program } from '../../core/flow/program.ts';
import { sameJson, type Json } from '../../core/json.ts';
import { assertNamed } from '../evaluation/playback.ts';
import { CallNames } from '../recording/call-names.ts';
import { placeOf, type Entry } from '../recording/entry.ts';
import { RepeatGuard, type GuardOptions } from '../recording/guard.ts';
import type { Playback } from '../recording/recorder.ts';
import { isMismatch, replaying } from '../recording/replay.ts';
import { conductOf, findBreach, type Breach, type Evidence } from './checks.ts';
import { errors } from './errors.ts';
import type { Check, FlowTest, RecordedTurn } from './format.ts';
import { changedTools, hiddenFailures, newlyThrowing } from './tool-changes.ts';
import { runTurns, walkThrough, type RanTurn, type TurnOptions } from './turns.ts';

const mostToolChanges = 5;

export interface TestOptions extends TurnOptions, Pick<GuardOptions, 'ask' | 'clean'> {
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
  /** A new recording, when every turn of a live test ran to its end. */
  recorded?: RecordedTurn[];
  /** What that recording would make the expected behaviour, though it may be a fault: tools that changed or failed. */
  doubts?: Breach[];
}

export async function runTest(program: Program, test: FlowTest, options: TestOptions): Promise<TestResult> {
  try {
    return await checkTurns(program, test, options);
  } catch (error) {
    return { verdict: 'failed', breaches: [{ failure: toFailure(error) }] };
  }
}

async function checkTurns(program: Program, test: FlowTest, options: TestOptions): Promise<TestResult> {
  const { host, live, signal, ask, clean } = options;
  // A test is run again and again, so even a change that is new to it would be repeated.
  const playbackOf = (earlier: Entry[]): Playback =>
    live
      ? withRecordedAnswers(new RepeatGuard({ earlier, ask, clean, incomplete: true }), earlier)
      : replaying(earlier, host, clean);
  const breaches: Breach[] = [];
  const recorded: RecordedTurn[] = [];
  const failures: Breach[] = [];
  let last: RanTurn | undefined;
  for await (last of runTurns(program, test, options, playbackOf)) {
    const { turn, start, trace, result, entries } = last;
    const evidence = { flow: program.main.flow, conduct: conductOf(result.output, trace) };
    const found = await findBreaches(turn.checks, evidence, { ...options, host: inRegion(host, start.region) });
    const place = placing(test, recorded.length);
    const [waiting] = result.waiting ?? [];
    const error = waiting ? errors.waits({ span: waiting.span }) : result.error;
    breaches.push(...found.filter(({ final }) => final || !error).map(place));
    if (error && !isMismatch(error)) breaches.push(place({ failure: errors.runFailed({ cause: error }) }));
    if (error && breaches.length === 0) breaches.push(...(await findToolChanges(program, test, options)));
    if (signal.aborted) return { verdict: 'cancelled', breaches: [] };
    if (error && breaches.length === 0) return { verdict: 'stale', breaches: [place({ failure: error })], last };
    if (error) return { verdict: 'failed', breaches, last };
    if (live) breaches.push(...newlyThrowing(last, live).slice(0, mostToolChanges).map(place));
    recorded.push({ ...turn, defaults: start.defaults, region: start.region, entries });
    failures.push(...hiddenFailures(trace).map(place));
  }
  const verdict = breaches.length > 0 ? 'failed' : 'passed';
  if (!live) return { verdict, breaches, last };
  const doubts = [...failures, ...(await findToolChanges(program, test, options))].slice(0, mostToolChanges);
  return { verdict, breaches, last, recorded, doubts };
}

/** Nobody is there to answer. A model may word its question anew, so each node gets its recorded answers in order. */
function withRecordedAnswers(guard: RepeatGuard, earlier: readonly Entry[]): Playback {
  const left = new Set(earlier.filter(({ effect, response }) => effect === 'ask' && response !== undefined));
  return {
    unused: () => guard.unused(),
    async answer(call, context) {
      if (call.effect !== 'ask') return guard.answer(call, context);
      const here = [...left].filter(({ span }) => sameJson(placeOf(span), placeOf(call.span)));
      const entry = here.find(({ span }) => span === call.span) ?? here[0];
      if (entry) left.delete(entry);
      return entry && { ...entry, request: call.request };
    },
  };
}

/** Names the turn in which a breach arose, if there are several. */
function placing({ turns }: FlowTest, index: number): (breach: Breach) => Breach {
  return (breach) =>
    turns.length > 1 ? { ...breach, failure: errors.inTurn({ number: index + 1, cause: breach.failure }) } : breach;
}

/** Looks through the whole recording, since an edited prompt would otherwise hide a broken tool behind it. */
async function findToolChanges(program: Program, test: FlowTest, options: TestOptions): Promise<Breach[]> {
  const { clean = (value) => value } = options;
  const walked = await walkThrough(program, test, options);
  return walked.flatMap((ran, index) => changedTools(ran, clean).map(placing(test, index))).slice(0, mostToolChanges);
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

/**
 * For a live test with nobody to ask: a change that the recording cannot answer is approved and sent only if its tool
 * or node is named, as in an evaluation. Throws for a name that no call could have.
 */
export function sendOnlyNamed(
  program: Program,
  host: Host,
  approved: readonly string[],
  onRefusal?: (name?: string) => void,
): Pick<TestOptions, 'host' | 'ask' | 'onEvent'> {
  assertNamed(approved, [{ program }]);
  const names = new CallNames();
  const approve: Host['approve'] = async (request, context) =>
    names.covers(approved, context.span) ? { approved: true } : host.approve(request, context);
  return {
    host: { ...host, approve },
    onEvent: (event) => names.note(event),
    async ask({ call }) {
      if (names.covers(approved, call.span)) return 'send';
      onRefusal?.(names.of(call.span)[0]);
      return undefined;
    },
  };
}
