import type { RunResult } from '../core/engine/run.ts';
import { print, report } from './terminal.ts';

export function toJsonLine({ status, output, error, usage, durationMs, nodes }: RunResult): string {
  const brief = error && { message: error.message, nodeId: error.nodeId };
  return JSON.stringify({ status, output, error: brief, usage, durationMs: Math.round(durationMs), nodes });
}

export function printResult(result: RunResult, json: boolean | undefined): void {
  const { status, output, error } = result;
  if (status !== 'succeeded') report(error ? `The run failed: ${error.message}` : 'The run was interrupted.');
  if (json) print(toJsonLine(result));
  else if (status === 'succeeded') {
    const [only, ...others] = Object.values(output);
    print(typeof only === 'string' && others.length === 0 ? only : JSON.stringify(output, null, 2));
  }
}
