import type { Failure } from '../failure.ts';
import type { JsonObject } from '../json.ts';
import { rootSpan } from './events.ts';
import type { ApprovalRequest, EffectContext, EffectName, Question } from './host.ts';

/** What a run that ended as `waiting` needs from a person. `problem` says why the last answer was not taken. */
export type Waiting = { id: string; span: string; problem?: Failure } & (
  ({ type: 'question' } & Question) | ({ type: 'approval'; parameters?: JsonObject } & ApprovalRequest)
);

/** The same each time that the run goes on. An Ask node that needs approval waits under two ids. */
export function waitingId(effect: EffectName, span: string): string {
  return `${span.slice(rootSpan.length + 1)}${effect === 'approve' ? ':approval' : ''}`;
}

export function toWaiting(effect: EffectName, request: unknown, span: string, parameters?: JsonObject): Waiting {
  const id = waitingId(effect, span);
  if (effect !== 'approve') return { id, type: 'question', ...(request as Question), span };
  return { id, type: 'approval', ...(request as ApprovalRequest), ...(parameters && { parameters }), span };
}

/** A Host's `ask` or `approve` that leaves the answer for later. The rest of the run goes on, and ends as `waiting`. */
export function waitForPerson(_request: unknown, { pause }: EffectContext, problem?: Failure): Promise<never> {
  return pause!({ problem }) as Promise<never>;
}

type Pause = { turn: number; resume: () => void } | { waiting: Waiting };

/**
 * Notices when all that is left of a run is paused. No kind has to know of waiting: to a node, a question is an effect
 * that is slow, so it neither fails nor is tried again.
 */
export class Activity {
  /** The effects and sleeps under way, each known by its signal. */
  private readonly working = new Set<AbortSignal>();
  private readonly paused = new Map<AbortSignal, Pause>();
  private isChecking = false;
  /** Hears that only a person can take the run further. */
  onWaiting: ((waiting: Waiting[]) => void) | undefined;

  constructor(
    private readonly nextTask: () => Promise<void>,
    /** Whether a node is at work that is no effect, such as loading a module. */
    private readonly isComputing: () => boolean,
  ) {}

  track<T>(signal: AbortSignal, start: () => Promise<T>): Promise<T> {
    this.working.add(signal);
    const done = (): void => {
      this.working.delete(signal);
      this.check();
    };
    const work = start();
    work.then(done, done);
    return work;
  }

  /** Rejects when the signal aborts, and resolves only if it has a turn. */
  pause(signal: AbortSignal, until: { turn: number } | { waiting: Waiting }): Promise<void> {
    return new Promise((resume, reject) => {
      signal.throwIfAborted();
      this.working.delete(signal);
      this.paused.set(signal, { ...until, resume });
      signal.addEventListener('abort', () => {
        this.paused.delete(signal);
        reject(signal.reason);
      });
      this.check();
    });
  }

  /** Looks only once the promises that are ready have run, since any of them may start more work. */
  check(): void {
    if (this.paused.size === 0 || this.isChecking) return;
    this.isChecking = true;
    void this.nextTask().then(() => {
      this.isChecking = false;
      if (this.paused.size > 0 && this.isIdle()) this.advance();
    });
  }

  private isIdle(): boolean {
    for (const signal of this.working) if (!signal.aborted) return false;
    return !this.isComputing();
  }

  private advance(): void {
    const waiting: Waiting[] = [];
    let first = Infinity;
    for (const pause of this.paused.values()) {
      if ('turn' in pause) first = Math.min(first, pause.turn);
      else waiting.push(pause.waiting);
    }
    if (waiting.length === this.paused.size) return this.onWaiting?.(waiting);
    for (const [signal, pause] of this.paused) {
      if (!('turn' in pause) || pause.turn > first) continue;
      this.paused.delete(signal);
      this.working.add(signal);
      pause.resume();
    }
  }
}
