import type { RunEvent } from '../core/engine/events.ts';
import type { Host } from '../core/engine/host.ts';
import type { RunOptions, RunResult } from '../core/engine/run.ts';
import type { Failure } from '../core/failure.ts';
import type { Plan } from '../core/flow/plan.ts';
import type { Program } from '../core/flow/program.ts';
import { stepOf, type Entry } from './recording/entry.ts';
import { changesOf, RepeatGuard, type Changes, type GuardOptions } from './recording/guard.ts';
import type { Playback } from './recording/recorder.ts';
import { RowState } from './row-state.ts';
import { runRecorded } from './run.ts';
import { failsEveryRow } from './shared-failure.ts';
import type { GoOn } from './waiting/checkpoint.ts';
import { Continuation } from './waiting/continuation.ts';

export interface RowOptions extends Pick<
  RunOptions,
  'inputs' | 'defaults' | 'region' | 'message' | 'files' | 'conversation' | 'signal' | 'onEvent'
> {
  /** What `onChanges` last gave for this row, when it is tried again. */
  earlier?: Changes;
  /** Goes on with the row from where it waited. */
  goOn?: GoOn;
  /** Answers calls in place of `earlier`, for a caller with rules of its own. */
  playback?: Playback;
  /** Like `onChanges`, but gets all the entries so far, with their secrets, and no writes of state. */
  onSending?: (entries: readonly Entry[]) => Promise<void> | void;
  /** Leaves the secrets in a checkpoint, for a caller that keeps it only where it keeps those. */
  keepWhole?: boolean;
  /** Awaited before each call that changes something is sent, and again when it has ended. Writes of state are among them. */
  onChanges?: (changes: Changes) => Promise<void> | void;
}

export interface RowEnding extends RunResult {
  /** Its effects, for a recording. */
  entries: Entry[];
  /** Its first warning. */
  warning?: Failure;
  /** The demo model answered. */
  demo?: true;
}

/** Runs one row of a table so that a later try, even after a crash, repeats nothing silently. */
export async function runRow(
  program: Program,
  host: Host,
  { ask, clean = (value) => value }: Pick<GuardOptions, 'ask' | 'clean'>,
  { earlier = [], goOn, keepWhole, onChanges, onSending, onEvent, playback: given, ...options }: RowOptions,
): Promise<RowEnding> {
  const isWrite = ({ effect }: Entry): boolean => effect === 'state';
  const calls = earlier.filter((entry) => !isWrite(entry));
  // A first try has nothing that it could repeat.
  const guard = calls.length > 0 ? new RepeatGuard({ earlier: calls, ask, clean }) : undefined;
  const playback = given ?? (goOn ? new Continuation(goOn, { ask, clean }) : guard);
  const entries: Entry[] = [];
  const state = new RowState(host, { earlier: earlier.filter(isWrite), before: goOn?.entries ?? [], ask, clean, save });

  function save(): Promise<void> | void {
    if (!onChanges) return;
    // Copies, because the recorder fills in an entry when its answer comes.
    const made = changesOf([...entries, ...(playback?.unused() ?? [])]).map((entry) => ({ ...entry }));
    return onChanges([...clean(made), ...state.changes()]);
  }

  const verdict = new Verdict(program.main);
  const { result } = await runRecorded(program, {
    // Not a spread first: in Node 20 each such object with further keys gets a hidden class of its own, which is slow.
    host: state.host,
    ...options,
    ...goOn?.start,
    playback,
    entries,
    mayWait: { clean: keepWhole ? undefined : clean, lostSecret: goOn?.lostSecret },
    beforeWaiting: goOn,
    onChange: onSending ?? save,
    onEvent(event) {
      verdict.add(event);
      onEvent?.(event);
    },
  });
  const ending = verdict.applyTo({ entries, ...result });
  if (ending.status !== 'succeeded' && state.changes().length > 0) await save();
  return ending;
}

const agentStopped = /^agent\.(?:max_iterations|repeated_calls|token_budget)$/;

/** Nobody watches a row's trace, so a run that succeeded with no real answer counts as a failed row. */
class Verdict {
  private readonly plan: Plan;
  private readonly toolSpans = new Set<string | null>();
  private fault: RowEnding['error'] = null;
  private remarks: Pick<RowEnding, 'warning' | 'demo'> = {};

  constructor(plan: Plan) {
    this.plan = plan;
  }

  add(event: RunEvent): void {
    const { span } = event;
    if (event.type === 'start' && (event.subject.role === 'tool' || this.toolSpans.has(event.parent)))
      this.toolSpans.add(span);
    else if (event.type === 'response' && event.effect === 'model' && event.response.demo) this.remarks.demo = true;
    else if (event.type === 'warning') {
      // When an agent that is a tool stops early, the agent that called it can still find an answer.
      const isFault = agentStopped.test(event.warning.code) && !this.toolSpans.has(span) && !this.readsStopReason(span);
      if (isFault) this.fail(span, event.warning);
      else this.remarks.warning ??= event.warning;
    } else if (event.type === 'end' && this.toolSpans.delete(span)) {
      // A tool that lacks its credential fails the row: the agent would only answer with an apology.
      const { error } = event.ending;
      if (error && !this.toolSpans.has(event.parent) && failsEveryRow(error)) this.fail(span, error);
    }
  }

  applyTo(result: RowEnding): RowEnding {
    const { fault, remarks } = this;
    const failed = fault && result.status === 'succeeded' && ({ status: 'failed', output: {}, error: fault } as const);
    return Object.assign(result, remarks, failed);
  }

  private fail(span: string, failure: Failure): void {
    this.fault ??= { ...failure, nodeId: stepOf(span) };
  }

  /** A flow that asks why its agent stopped deals with that itself. */
  private readsStopReason(span: string): boolean {
    const { plan } = this;
    const references = plan.nodes.flatMap((node) => node.references.map(({ reference }) => reference));
    return references.some((each) => each.path[0] === 'stopReason' && plan.nodeOf(each)?.node.id === stepOf(span));
  }
}
