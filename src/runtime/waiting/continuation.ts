import { isApproval } from '../../adapters/host/options.ts';
import { writesState } from '../../core/engine/changes.ts';
import type { Approval, EffectContext, EffectName, Host } from '../../core/engine/host.ts';
import { waitForPerson, waitingId } from '../../core/engine/waiting.ts';
import { fatalError, toFailure, type Failure } from '../../core/failure.ts';
import type { Json } from '../../core/json.ts';
import { describeCall, isSettled, wasRefused, type Entry } from '../recording/entry.ts';
import { effectNames, errors as recordingErrors } from '../recording/errors.ts';
import { changesOf, RepeatGuard, type Guarded, type GuardOptions } from '../recording/guard.ts';
import { refusingMarks } from '../recording/lost-secret.ts';
import type { Playback } from '../recording/recorder.ts';
import { Tape } from '../recording/tape.ts';
import { failsEveryRow } from '../shared-failure.ts';
import type { GoOn } from './checkpoint.ts';
import { errors } from './errors.ts';

/**
 * Takes a run back to where it waited, and gives it the answers. The recorded effects end one at a time and in their
 * order, so branches that raced come out as they did. Nothing new starts until the last of them has ended.
 */
export class Continuation implements Playback {
  private readonly tape: Tape;
  private readonly turns: ReadonlyMap<Entry, number>;
  /** The ids that the run has come back to, and not yet been given an answer for. */
  private readonly open = new Set<string>();
  /** Set once the run is back where it waited. */
  private guard: RepeatGuard | undefined;

  constructor(
    private readonly goOn: GoOn,
    private readonly options: Pick<GuardOptions, 'ask' | 'clean'>,
  ) {
    this.tape = new Tape(goOn.entries, options.clean);
    this.turns = new Map(goOn.entries.map((entry, turn) => [entry, isSettled(entry) ? turn : Infinity]));
  }

  async answer(call: Entry, context: EffectContext): Promise<Entry | undefined> {
    const { tape } = this;
    const entry = tape.take(tape.matchRedacted(call));
    if (!this.guard) {
      if (!entry && tape.at(call))
        throw fatalError(errors.strayed({ effect: effectNames[call.effect](), span: call.span }));
      // A call that is cancelled meanwhile was cancelled the first time too. Its entry goes into the next checkpoint.
      await context.pause!({ turn: (entry && this.turns.get(entry)) ?? Infinity }).catch(() => {});
    }
    if (context.signal.aborted || (entry && isSettled(entry))) return entry;
    this.guard ??= this.newGuard();
    if (entry?.changes) throw fatalError(recordingErrors.notRepeated({ call: describeCall(call) }));
    if (!entry?.waiting) return this.guard.answer(call, context);
    this.open.add(waitingId(call.effect, call.span));
    return undefined;
  }

  unused(): Entry[] {
    return (this.guard ?? this.newGuard()).unused();
  }

  guarded(): Guarded {
    return (this.guard ?? this.newGuard()).guarded();
  }

  around(real: Host): Host {
    return {
      ...(this.goOn.lostSecret ? refusingMarks(real, ['model', 'knowledge', 'state', 'http', 'mcpCall']) : real),
      // The delays before the run waited have passed already.
      sleep: (ms, signal) => real.sleep(this.guard ? ms : 0, signal),
      ask: (request, context) => this.given('ask', context, async (answer) => answer) ?? real.ask(request, context),
      approve: (request, context) =>
        this.given('approve', context, (answer) => approvalOf(answer, context)) ?? real.approve(request, context),
    };
  }

  /** What was waiting and got no answer goes on waiting, whatever the Host would say. */
  private given<T>(
    effect: EffectName,
    context: EffectContext,
    take: (answer: Json) => Promise<T>,
  ): Promise<T> | undefined {
    const id = waitingId(effect, context.span);
    if (!this.open.delete(id)) return undefined;
    const answer = this.goOn.answers.get(id);
    return answer === undefined ? waitForPerson(null, context) : take(answer);
  }

  private newGuard(): RepeatGuard {
    const { earlier = [], fresh = [], incomplete } = this.goOn.guarded ?? {};
    return new RepeatGuard({
      ...this.options,
      earlier: [...earlier, ...changesOf(this.tape.remaining())],
      isFresh: (span) => fresh.includes(span),
      incomplete,
    });
  }
}

/** Whether a run that went on failed for its setup, such as a missing key, before it changed anything. It may go on again. */
export function leftCheckpointUnused(goOn: GoOn, error: Failure | null, entries: readonly Entry[]): boolean {
  const changesIn = (all: readonly Entry[]): number =>
    all.filter((entry) => (entry.changes ? !wasRefused(entry) : writesState(entry.effect, entry.request))).length;
  return error !== null && failsEveryRow(error) && changesIn(entries) === changesIn(goOn.entries);
}

async function approvalOf(answer: Json, context: EffectContext): Promise<Approval> {
  const askAgain = (problem: Failure): Promise<never> => waitForPerson(null, context, problem);
  if (!isApproval(answer)) return askAgain(errors.notApproval());
  try {
    if (answer.approved && answer.arguments) await context.preview?.(answer.arguments);
    return answer;
  } catch (error) {
    return askAgain(toFailure(error));
  }
}
