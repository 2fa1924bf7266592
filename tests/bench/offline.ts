import { execFileSync } from 'node:child_process';
import type { Row } from './row.ts';

/** Runs a script that prints its rows as JSON, in a network namespace with only loopback, where no peer can call home. */
export function offline(script: string): Row[] {
  const command = [process.execPath, ...process.execArgv, script];
  const args = ['--net', '--map-root-user', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...command];
  return JSON.parse(execFileSync('unshare', args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }));
}
