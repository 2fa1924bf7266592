import type { SpanRecord, Trace } from '../../core/engine/trace.ts';
import { findCause } from '../../core/failure.ts';

/** The tool calls that ran, at any depth, in the order they began. Refused and declined ones did not. */
export function toolCallsOf({ spans }: Trace): SpanRecord[] {
  return [...spans.values()].filter(
    ({ subject, ending }) =>
      subject.role === 'tool' &&
      ending?.status !== 'skipped' &&
      !(ending?.error && findCause(ending.error, 'run.declined')),
  );
}

/** The agent that took the most iterations. */
export function longestAgent({ spans }: Trace): { node: string; count: number } | undefined {
  const agents = [...spans.values()].flatMap(({ subject, progress }) =>
    progress?.unit === 'iterations' ? { node: subject.name, count: progress.done } : [],
  );
  return agents.sort((a, b) => b.count - a.count)[0];
}
