import { isUnsent, type Approval, type EffectContext, type Host } from '../../core/engine/host.ts';
import { fatalError } from '../../core/failure.ts';
import { countMarks } from '../../core/references/redactions.ts';
import { earlierDraws, entropyOf } from './draws.ts';
import { describeCall, isSettled, lineage, placeOf, succeeded, withoutTries, type Entry } from './entry.ts';
import { errors } from './errors.ts';
import type { Playback } from './recorder.ts';
import { Groups, Tape, type Clean } from './tape.ts';

/** The calls of earlier tries that changed something, with their approvals. Plain JSON. */
export type Changes = Entry[];

export interface Question {
  call: Entry;
  /**
   * `same`: it was made, and succeeded. `doubtful`: it was made, and failed or never ended. `similar`: one like it was.
   * `held`: the run builds on an evaluation, which sent nothing.
   */
  reason: 'same' | 'doubtful' | 'similar' | 'unknown' | 'held';
  earlier?: Entry;
}

export interface GuardOptions {
  earlier: readonly Entry[];
  /** `reuse` needs an earlier call that succeeded. No answer fails the run. */
  ask: (question: Question, signal: AbortSignal) => Promise<'send' | 'reuse' | undefined>;
  /** Which earlier entries that change nothing may be reused. Default: none. */
  reuses?: (entry: Entry) => boolean;
  /** The spans that the user asked to run anew. Nothing is reused there without asking. */
  isFresh?: (span: string) => boolean;
  /** Iterations whose replies stand though the agent's settings or tools have changed, as those before a fork do. */
  standing?: ReadonlySet<string>;
  /** `earlier` may lack some calls that were made, so every new one is asked about. */
  incomplete?: boolean;
  clean?: Clean;
}

/** What a guard still knows, as plain JSON. `fresh` are the spans among them that the user asked to run anew. */
export type Guarded = { earlier: Changes; fresh: string[]; incomplete?: boolean };

export function changesOf(entries: Iterable<Entry>): Changes {
  return [...entries].filter(({ changes, effect }) => changes || effect === 'approve');
}

/** Reuses earlier results where allowed, and never lets a call that changes something be repeated silently. */
export class RepeatGuard implements Playback {
  private readonly options: GuardOptions;
  private readonly tape: Tape;
  private readonly takeDraw: ReturnType<typeof earlierDraws>;
  private readonly alike = new Groups();
  /** Spans whose approval was an earlier one, which covers only what was done then. */
  private readonly preapproved = new Set<string>();
  /** The keys that this run has really written, each also as its whole scope. */
  private readonly written = new Set<string>();
  /** Whether a call has been reused since the last delay, and whether any has ever been made anew. */
  private hasReused = false;
  private hasAsked = false;

  constructor(options: GuardOptions) {
    this.options = options;
    const earlier = options.earlier.filter(
      (entry) => !(entry.changes && entry.error && isUnsent(entry.error)) || options.reuses?.(entry),
    );
    this.tape = new Tape(earlier, options.clean);
    this.takeDraw = earlierDraws(earlier.filter(({ span }) => !options.isFresh?.(span)));
    for (const entry of earlier) if (entry.changes) for (const key of likenesses(entry)) this.alike.add(key, entry);
  }

  unused(): Entry[] {
    return [...this.tape.remaining()];
  }

  guarded(): Guarded {
    const { isFresh, incomplete } = this.options;
    const earlier = changesOf(this.tape.remaining());
    const fresh = earlier.map(({ span }) => span).filter((span) => isFresh?.(span));
    return { earlier, fresh, incomplete: incomplete || this.preapproved.size > 0 };
  }

  /** A delay after calls that were all reused has passed already, in the run that made them. */
  around(real: Host): Host {
    const sleep: Host['sleep'] = (ms, signal) => {
      const hasPassed = this.hasReused && !this.hasAsked;
      if (ms > 0) this.hasReused = false;
      return real.sleep(hasPassed ? 0 : ms, signal);
    };
    return { ...real, sleep };
  }

  async answer(call: Entry, { signal }: EffectContext): Promise<Entry | undefined> {
    if (call.effect === 'state') return this.answerState(call);
    const { tape } = this;
    const entropy = call.effect === 'code' && this.takeDraw(call);
    if (entropy) call.request = { ...call.request, entropy };
    const entry = tape.take(this.reusable(call));
    if (entry) this.hasReused = true;
    else if (call.effect !== 'code' && call.effect !== 'moment') this.hasAsked = true;
    if (entry?.effect === 'approve') this.preapproved.add(call.span);
    // An earlier try that failed is no longer in doubt once a later one has succeeded.
    if (entry?.changes && succeeded(entry)) tape.take(tape.at(call, (each) => !succeeded(each)));
    return entry ?? (call.changes ? this.confirm(call, signal) : undefined);
  }

  /** The same request gets another answer after a write, so only its own span's is reused, and none after a new write. */
  private answerState(call: Entry): Entry | undefined {
    const { user, key, value } = call.request;
    const place = JSON.stringify([user, key]);
    const entry = this.written.has(place) ? undefined : this.reusable(call);
    if (entry?.span === call.span) return this.tape.take(entry);
    if (value !== undefined) this.written.add(place).add(JSON.stringify([user, undefined]));
    return undefined;
  }

  private reusable(call: Entry): Entry | undefined {
    const { reuses, isFresh, standing } = this.options;
    if (isFresh?.(call.span) || !(reuses || call.changes || call.effect === 'approve')) return undefined;
    const accept = (entry: Entry): boolean => {
      if (entry.effect === 'approve' && (entry.response as Approval | undefined)?.approved) return true;
      // Every item of a loop asks for a random id in the same words, and must not get another's.
      if (entropyOf(entry) && withoutTries(entry.span) !== withoutTries(call.span)) return false;
      // A reply or a script's result that lost a secret is got again. A response says itself which marks are real.
      if (!entry.changes && entry.effect !== 'http' && countMarks(entry.response) > 0) return false;
      return isSettled(entry) && ((entry.changes !== undefined && succeeded(entry)) || reuses?.(entry) === true);
    };
    return (standing?.has(call.span) && this.tape.matchMessages(call, accept)) || this.tape.match(call, accept);
  }

  private async confirm(call: Entry, signal: AbortSignal): Promise<Entry | undefined> {
    const question = this.question(call);
    if (!question) return undefined;
    const { earlier, reason } = question;
    const choice = await this.options.ask(question, signal);
    if (!choice) throw fatalError(errors.notRepeated({ call: describeCall(call) }));
    // A similar call that was not this one may yet come.
    if (choice === 'reuse' || reason !== 'similar') this.tape.take(earlier);
    // Under the words that it has now, or the new recording could never be replayed.
    return choice === 'reuse' && earlier ? { ...earlier, request: call.request } : undefined;
  }

  private question(call: Entry): Question | undefined {
    const { tape } = this;
    const same = tape.match(call, succeeded) ?? tape.match(call);
    if (same) return { call, earlier: same, reason: succeeded(same) ? 'same' : 'doubtful' };
    const earlier = likenesses(call)
      .map((key) => this.alike.first(key, tape.remaining()))
      .find(Boolean);
    if (earlier) return { call, earlier, reason: 'similar' };
    const unasked = lineage(call.span).some((span) => this.preapproved.has(span));
    return unasked || this.options.incomplete ? { call, reason: 'unknown' } : undefined;
  }
}

/** A model seldom words a call the same way twice, so one from the same node or to the same address may be a repeat. */
function likenesses(entry: Entry): string[] {
  return [placeOf(entry.span).join('/'), describeCall(entry)];
}
