import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { fileOf } from './flows.ts';

export const script = process.env.TABLOOM_COMMAND ?? fileURLToPath(new URL('../../dist/node/cli.js', import.meta.url));
let folder: string | undefined;
let written = 0;

/** A path that nothing is at yet. */
export const scratch = (name = 'file') =>
  join((folder ??= mkdtempSync(join(tmpdir(), 'tabloom-'))), `${++written}-${name}`);

export function saveFile(content: string | Uint8Array, name?: string) {
  const path = scratch(name);
  writeFileSync(path, content);
  return path;
}

export const saveFlows = (...flows: object[]) => saveFile(JSON.stringify(fileOf(...flows)), 'flow.tabloom.json');

let state: string | undefined;
const stateHome = () => (state ??= scratch('state'));

/** Starts the built command with only these variables, so that it never sees the developer's own key. */
export function startCommand(args: string[], env: Record<string, string> = {}, timeout = 25_000) {
  if (!existsSync(script)) throw new Error('Build the command first: npm run build');
  const child = spawn(process.execPath, [script, ...args], {
    env: { XDG_STATE_HOME: stateHome(), ...env },
    timeout,
    killSignal: 'SIGKILL',
  });
  const seen = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    child[name].setEncoding('utf8').on('data', (text) => (seen[name] += text));
  const ended = once(child, 'close').then(([code]) => ({
    ...seen,
    code: code as number | null,
    lines: (): any[] =>
      seen.stdout
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line)),
  }));
  return { child, seen, ended };
}

export const tabloom = (args: string[], env?: Record<string, string>) => startCommand(args, env).ended;

/** Starts the command that serves the editor. The caller kills `child`. */
export async function startEditor(args: string[] = []) {
  const { child, seen, ended } = startCommand(['--port', '0', ...args]);
  await Promise.race([once(child.stdout, 'data'), ended]);
  const [url, origin, token] = /(http:\/\/[\d.:]+)\/#token=(\S+)/.exec(seen.stdout) ?? [];
  if (!url || !origin || !token) throw new Error(`The editor was not served: ${seen.stderr}`);
  const ask = (path: string, body?: unknown, headers: Record<string, string> = {}) =>
    fetch(`${origin}/local${path}`, {
      headers: { origin, 'tabloom-token': token, ...headers },
      ...(body !== undefined && { method: 'POST', body: JSON.stringify(body) }),
    });
  return { child, url, origin, token, ask };
}
