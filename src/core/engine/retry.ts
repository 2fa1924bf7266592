import { findCause, isFatal, toFailure, type Failure } from '../failure.ts';
import type { FlowNode } from '../flow/types.ts';
import { Ledger } from './changes.ts';
import type { Span } from './span.ts';

const longestBackoffMs = 60_000;

/** A person's "no" or a spent budget, at any depth. Neither is a fault that another try could mend. */
export function findRefusal(failure: Failure): Failure | undefined {
  return findCause(failure, 'run.declined') ?? findCause(failure, 'agent.budgetSpent');
}

export type Attempt<T> = (isLast: boolean) => T | Promise<T>;

/** The wait doubles with each try. A change that one try made, at any depth, is not made again by the next. */
export async function retrying<T>(span: Span, retry: FlowNode['retry'], attempt: Attempt<T>): Promise<T> {
  const { times = 0, delayMs = 0, statuses = [] } = retry ?? {};
  if (times === 0) return attempt(true);
  const ledger = new Ledger(statuses);
  const around = span.tries;
  try {
    for (let tries = 1; ; tries++) {
      span.tries = [...around, ledger.nextTry()];
      try {
        return await Promise.race([ledger.broken, attempt(tries > times)]);
      } catch (error) {
        const cause = toFailure(error);
        if (tries > times || isFatal(error) || !isWorthRetrying(cause, statuses)) throw error;
        const ms = Math.max(delayMs, Math.min(delayMs * 2 ** (tries - 1), longestBackoffMs));
        span.restart();
        span.emit({ type: 'wait', ms, attempt: tries, cause });
        await span.sleep(ms);
      }
    }
  } finally {
    span.tries = around;
    ledger.close();
  }
}

function isWorthRetrying(failure: Failure, statuses: readonly number[]): boolean {
  if (findRefusal(failure) || findCause(failure, 'run.notResent') || findCause(failure, 'run.differentChange'))
    return false;
  return statuses.length === 0 || statuses.includes(Number(statusOf(failure)));
}

function statusOf({ values: { status, cause } }: Failure): unknown {
  return status ?? (typeof cause === 'object' ? statusOf(cause) : undefined);
}
