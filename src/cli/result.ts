import type { RunResult } from '../core/engine/run.ts';
import { print, report } from './terminal.ts';

export function printResult(
  { status, output, error, usage, durationMs, nodes }: RunResult,
  json: boolean | undefined,
): void {
  if (status !== 'succeeded') report(error ? `The run failed: ${error.message}` : 'The run was interrupted.');
  if (json) {
    const brief = error && { message: error.message, nodeId: error.nodeId };
    print(JSON.stringify({ status, output, error: brief, usage, durationMs: Math.round(durationMs), nodes }));
  } else if (status === 'succeeded') {
    const [only, ...others] = Object.values(output);
    print(typeof only === 'string' && others.length === 0 ? only : JSON.stringify(output, null, 2));
  }
}
