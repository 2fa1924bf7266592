import { findCause, isFatal, toFailure, type Failure } from '../failure.ts';
import type { FlowNode } from '../flow/types.ts';
import type { Span } from './span.ts';

const longestBackoffMs = 60_000;

/** A person's "no" or a spent budget, at any depth. Neither is a fault that another try could mend. */
export function findRefusal(failure: Failure): Failure | undefined {
  return findCause(failure, 'run.declined') ?? findCause(failure, 'agent.budgetSpent');
}

export type Attempt<T> = (isLast: boolean) => T | Promise<T>;

/** The wait doubles with each try. */
export async function retrying<T>(span: Span, retry: FlowNode['retry'], attempt: Attempt<T>): Promise<T> {
  const { times = 0, delayMs = 0 } = retry ?? {};
  for (let tries = 1; ; tries++) {
    try {
      return await attempt(tries > times);
    } catch (error) {
      const cause = toFailure(error);
      if (tries > times || isFatal(error) || findRefusal(cause)) throw error;
      const ms = Math.max(delayMs, Math.min(delayMs * 2 ** (tries - 1), longestBackoffMs));
      span.restart();
      span.emit({ type: 'wait', ms, attempt: tries, cause });
      await span.sleep(ms);
    }
  }
}
