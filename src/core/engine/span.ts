import { addUsage, type Usage } from '../agent/message.ts';
import { fatalError, FlowError, type Failure } from '../failure.ts';
import { checkFinite } from '../flow/shape.ts';
import { exceedsDepth } from '../json.ts';
import { limits } from '../limits.ts';
import { TimeSlicer } from '../time-slicer.ts';
import { isChange, writesState, type Change, type Send } from './changes.ts';
import { errors } from './errors.ts';
import type { Ending, EventBody, RunEvent, Subject } from './events.ts';
import type { EffectContext, EffectHandlers, EffectName, Effects, Host, Progress } from './host.ts';
import { Activity, toWaiting } from './waiting.ts';

/** What all the spans of one run share. */
interface SpanRun {
  host: Host;
  /** The Host's clock, which every event reads. */
  now: Host['now'];
  emit: (event: RunEvent) => void;
  slicer: TimeSlicer;
  activity: Activity;
  /** How a span ends that is cut short. */
  unfinished: 'cancelled' | 'waiting';
  /** How many spans have started and not ended, and those that are reserved. */
  open: number;
}

const sliceMs = 15;
const noTries: Span['tries'] = [];

/**
 * Thrown into work whose span has ended. Nothing handles it, as with any fatal error.
 * There is only one, since taking a stack trace for each of thousands of nodes is most of the cost of stopping them.
 */
export const cancelled = fatalError(errors.stopped());
const aborted = new DOMException('This operation was aborted', 'AbortError');

/**
 * A piece of a run. Spans form the tree that the trace shows, and also the tree of cancellation:
 * when one ends, for whatever reason, all that is still under way inside it is cancelled at once.
 */
export class Span {
  ended = false;
  /** Reported usage, with everything nested. */
  usage: Usage | null = null;
  /** Like `usage`, but with estimates where a provider reported none. */
  tokens = 0;
  /** The most `tokens` that this span may spend. */
  budget = Infinity;
  /** The tries that it is part of, outermost first. Each decides whether a change is sent or reused. */
  tries: readonly ((change: Change, send: Send) => Send)[];
  /** A node here or above has `retry.unsafe`. */
  unsafe: boolean;
  /** A node here or above needed approval, so even a GET counts as a change. */
  guarded: boolean;
  /** An earlier try answered for a change that it made. */
  reused = false;
  private underWay: Set<{ cancel: () => void }> | undefined;
  private restarts = 0;
  private reserved = 0;
  private exchanges = 0;

  /** A span with no parent, such as that of a whole run. */
  static root(host: Host, emit: SpanRun['emit'], key: string, subject: Subject): Span {
    const { signal } = new AbortController();
    const nextTask = (): Promise<void> => host.sleep(0, signal);
    const activity = new Activity(nextTask, () => root.isComputing());
    const slicer = new TimeSlicer(sliceMs, () => activity.track(signal, nextTask), host.now);
    const root: Span = new Span(
      { host, now: host.now, emit, slicer, activity, unfinished: 'cancelled', open: 0 },
      key,
      subject,
    );
    return root;
  }

  private constructor(
    private readonly run: SpanRun,
    readonly key: string,
    private readonly subject: Subject,
    private readonly parent?: Span,
    /** The span whose end cancels this one. */
    private readonly owner = parent,
  ) {
    this.tries = parent?.tries ?? noTries;
    this.unsafe = parent?.unsafe ?? false;
    this.guarded = parent?.guarded ?? false;
    if (owner) (owner.underWay ??= new Set()).add(this);
    run.open++;
    this.emit({ type: 'start', subject });
  }

  child(key: string, subject: Subject, owner: Span = this): Span {
    if (this.ended) throw cancelled;
    return new Span(this.run, `${this.key}/${key}${this.restarts ? `~${this.restarts}` : ''}`, subject, this, owner);
  }

  emit(body: EventBody): void {
    if (!this.ended) this.send(body);
  }

  end(ending: Ending): void {
    if (this.ended) return;
    this.ended = true;
    this.run.open -= 1 + this.reserved;
    if (ending.status === 'waiting') this.run.unfinished = 'waiting';
    this.cancelWork();
    this.owner?.underWay?.delete(this);
    this.send({ type: 'end', ending, usage: this.usage });
    this.run.activity.check();
  }

  cancel(): void {
    this.end({ status: this.run.unfinished });
  }

  get activity(): Activity {
    return this.run.activity;
  }

  /** Loops and subflows inside each other multiply, and would fill the memory well within their own limits. */
  checkRoom(): void {
    if (this.run.open > limits.underWay) throw fatalError(errors.tooBusy({ limit: limits.underWay }));
  }

  /**
   * While all the children started so far are still waiting, the rest of those planned count as open already.
   * So a run that must pass the limit is refused long before it has filled the memory.
   */
  reserve(started: number, planned: number): void {
    if (this.ended) return;
    const rest = (this.underWay?.size ?? 0) >= started ? planned - started : 0;
    this.run.open += rest - this.reserved;
    this.reserved = rest;
  }

  /** Fails the open spans between this one and a descendant, which would otherwise count as cancelled. */
  failToward(descendant: string, error: Failure): void {
    for (const work of this.underWay ?? []) {
      if (!(work instanceof Span) || !descendant.startsWith(`${work.key}/`)) continue;
      work.failToward(descendant, error);
      work.end({ status: 'failed', error });
    }
  }

  /** Cancels what is under way, and gives the children of the next try keys of their own. */
  restart(): void {
    this.cancelWork();
    this.restarts++;
  }

  spend(usage: Usage | null, tokens: number): void {
    this.tokens += tokens;
    if (usage) this.usage = addUsage(this.usage, usage);
    this.parent?.spend(usage, tokens);
  }

  /** This span or the nearest one around it that has used up its budget. */
  overspent(): Span | undefined {
    return this.tokens >= this.budget ? this : this.parent?.overspent();
  }

  /** Asks the Host for an effect, and puts the request, its progress and the response into the events. */
  async perform<Name extends EffectName>(
    effect: Name,
    request: Effects[Name]['request'],
    onProgress?: (progress: Progress) => void,
    extras?: Pick<EffectContext, 'parameters' | 'preview' | 'fillIn' | 'speaker'>,
  ): Promise<Effects[Name]['response']> {
    const exchange = this.exchanges++;
    this.emit({ type: 'request', exchange, effect, request } as EventBody);
    const report = (progress: Progress): void => {
      onProgress?.(progress);
      this.emit({ ...progress, exchange });
    };
    const ask = (this.run.host as EffectHandlers)[effect];
    let sent = false;
    const send = this.throughTries(effect, request, (signal) => {
      sent = true;
      const pause: EffectContext['pause'] = ({ turn, problem }) => {
        if (turn !== undefined) return this.activity.pause(signal, { turn });
        const waiting = toWaiting(effect, request, this.key, extras?.parameters);
        return this.activity.pause(signal, { waiting: problem ? { ...waiting, problem } : waiting });
      };
      return this.activity.track(signal, () => ask(request, { signal, span: this.key, report, pause, ...extras }));
    });
    const response = (await this.wait(send)) as Effects[Name]['response'];
    if (effect !== 'approve') this.reused = !sent;
    // The data lies one level inside its response.
    if (exceedsDepth(response, limits.dataDepth + 1)) throw new FlowError(errors.deepData({ limit: limits.dataDepth }));
    checkFinite(response);
    this.emit({ type: 'response', exchange, effect, request, response } as EventBody);
    return response;
  }

  sleep(ms: number): Promise<void> {
    return this.wait((signal) => this.activity.track(signal, () => this.run.host.sleep(ms, signal)));
  }

  /** For loops that may never wait for an effect, and would hold the thread. */
  yieldIfDue(): Promise<void> | undefined {
    return this.run.slicer.yieldIfDue();
  }

  /** A span that is open and waits for no effect or child is at work of its own. */
  private isComputing(): boolean {
    if (!this.underWay?.size) return true;
    for (const work of this.underWay) if (work instanceof Span && work.isComputing()) return true;
    return false;
  }

  private throughTries(effect: EffectName, request: unknown, send: Send): Send {
    const { tries, guarded, unsafe, subject } = this;
    if (
      tries.length === 0 ||
      !(
        effect === 'approve' ||
        isChange(effect, request) ||
        writesState(effect, request) ||
        (effect === 'http' && guarded)
      )
    )
      return send;
    const change = { effect, request, place: this.place(), node: subject.name, unsafe };
    return tries.reduce((outer, through) => through(change, outer), send);
  }

  /** Like `key`, but the same whichever try, iteration or call of an iteration it is. */
  private place(): string {
    const { role, nodeId, name } = this.subject;
    const item = role === 'item' ? this.key.slice(this.parent!.key.length).split('~')[0] : '';
    return (this.parent?.place() ?? '') + (nodeId ? `${item}/${nodeId} ${name}` : '');
  }

  /** Each wait has a signal of its own: thousands of listeners on a shared one take quadratic time. */
  private wait<T>(start: (signal: AbortSignal) => Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      if (this.ended) throw cancelled;
      const controller = new AbortController();
      const work = {
        cancel: (): void => {
          reject(cancelled);
          controller.abort(aborted);
        },
      };
      const underWay = (this.underWay ??= new Set()).add(work);
      void start(controller.signal)
        .finally(() => underWay.delete(work))
        .then(resolve, reject);
    });
  }

  private cancelWork(): void {
    if (this.underWay) for (const work of this.underWay) work.cancel();
  }

  /** Takes over the body instead of copying it, as this runs for every event. */
  private send(body: EventBody): void {
    const event = body as RunEvent;
    event.span = this.key;
    event.parent = this.parent?.key ?? null;
    event.at = this.run.now();
    this.run.emit(event);
  }
}
