import { findCause, isFatal, toFailure } from '../failure.ts';
import type { FlowNode } from '../flow/types.ts';
import type { Span } from './span.ts';

const longestBackoffMs = 60_000;

/** The wait doubles with each try. A person's "no" is not a fault that another try could mend. */
export async function retrying<T>(span: Span, retry: FlowNode['retry'], attempt: () => T | Promise<T>): Promise<T> {
  const { times = 0, delayMs = 0 } = retry ?? {};
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      const cause = toFailure(error);
      if (tries > times || isFatal(error) || findCause(cause, 'run.declined')) throw error;
      const ms = Math.max(delayMs, Math.min(delayMs * 2 ** (tries - 1), longestBackoffMs));
      span.restart();
      span.emit({ type: 'wait', ms, attempt: tries, cause });
      await span.sleep(ms);
    }
  }
}
