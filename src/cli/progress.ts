import { rootSpan, type RunEvent, type Subject } from '../core/engine/events.ts';
import type { RunResult } from '../core/engine/run.ts';
import { describeAdvance } from '../core/engine/trace.ts';
import { reportWaiting } from './person.ts';
import { report, print } from './terminal.ts';

const marks = { succeeded: '✓', failed: '✗', skipped: '–', cancelled: '■', waiting: '…' } as const;

/** Folds a run's events into lines on standard error: one for each step and tool call, but none for what succeeds in a loop or subflow. */
export function showProgress(hidesReused: boolean): (event: RunEvent) => void {
  const open = new Map<string, { subject: Subject; name: string; at: number; indent: string; quiet: boolean }>();
  return (event) => {
    if (event.type === 'start') {
      const { subject, at } = event;
      const parent = open.get(event.parent ?? '');
      const indent = (parent?.indent ?? '') + (parent?.subject.nodeId ? '  ' : '');
      const isInner =
        subject.role === 'item' || (subject.role === 'step' && !subject.member && event.parent !== rootSpan);
      // A round's own name is only its number.
      const name = subject.role === 'iteration' && parent ? parent.name : subject.name;
      open.set(event.span, { subject, name, at, indent, quiet: isInner || parent?.quiet === true });
      return;
    }
    const { subject, name, at, indent, quiet } = open.get(event.span)!;
    if (event.type === 'end') {
      open.delete(event.span);
      const { status, error, reused } = event.ending;
      if (event.parent === null || subject.role === 'iteration' || (quiet && !error) || (reused && hidesReused)) return;
      const took = Math.round(event.at - at);
      report(`${indent}${marks[status]} ${subject.name} (${took} ms)${error ? `: ${error.message}` : ''}`);
    } else if (event.type === 'log') report(`${indent}${subject.name}: ${event.text}`);
    else if (event.type === 'advance' && !quiet) report(`${indent}${subject.name}: ${describeAdvance(event.advance)}`);
    else if (event.type === 'warning') report(`${indent}Warning: ${name}: ${event.warning.message}`);
    else if (event.type === 'wait')
      report(`${indent}Trying again in ${Math.round(event.ms)} ms: ${event.cause.message}`);
  };
}

/** `interrupted` is a run that a process did not live to end. */
type Printed = Omit<RunResult, 'status'> & { status: RunResult['status'] | 'interrupted' };

export function toJsonLine(
  { status, output, error, usage, durationMs, nodes, waiting }: Printed,
  cost?: number | null,
): string {
  const brief = error && { message: error.message, nodeId: error.nodeId };
  return JSON.stringify({
    status,
    output,
    error: brief,
    usage,
    cost,
    durationMs: Math.round(durationMs),
    nodes,
    waiting,
  });
}

export function printResult(result: RunResult, json: boolean | undefined): void {
  const { status, output, error, waiting } = result;
  if (waiting) {
    report('The run is waiting for a person.');
    reportWaiting(waiting);
  } else if (status !== 'succeeded') report(error ? `The run failed: ${error.message}` : 'The run was interrupted.');
  if (json) print(toJsonLine(result));
  else if (status === 'succeeded') {
    const [only, ...others] = Object.values(output);
    print(typeof only === 'string' && others.length === 0 ? only : JSON.stringify(output, null, 2));
  }
}
