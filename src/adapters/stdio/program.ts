import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import spawnCommand from 'cross-spawn';
import { limits } from '../../core/limits.ts';
import { redact } from '../http/redact.ts';
import type { Launch } from './entry.ts';

const linesKept = 12;
const longestLine = 400;
const hasGroups = process.platform !== 'win32';

export interface RunningProgram {
  write(line: string): void;
  /** Whether it keeps this process from exiting. */
  hold(isHeld: boolean): void;
  /** Shows a line as if the program had written it to standard error. */
  note(line: string): void;
  /** Leaves what it has said so far out of its last words. */
  forget(): void;
  stop(reason: string): void;
}

/** Starts a program that ends with this process. `onEnd` hears once how it ended, with its last words. */
export function startProgram(
  name: string,
  { command, args, env, cwd, secrets }: Launch,
  onLine: (line: string) => void,
  onEnd: (detail: string) => void,
): RunningProgram {
  // A group of its own takes in what `npx` or a shell starts, and is spared the Ctrl+C that lets runs finish.
  const child = spawnCommand(command, args, { env, cwd, detached: hasGroups, windowsHide: true });
  const kill = watchOver(child);
  const said: string[] = [];
  let hasEnded = false;

  function note(line: string): void {
    const text = redact(line.replace(/\p{Cc}\[[\d;]*m|(?!\t)\p{Cc}/gu, ''), secrets);
    if (!text.trim()) return;
    process.stderr.write(`[${name}] ${text}\n`);
    if (said.push(text.slice(0, longestLine)) > linesKept * 2) said.splice(linesKept, 1);
  }
  function hold(isHeld: boolean): void {
    for (const handle of [child, child.stdin, child.stdout, child.stderr] as Socket[])
      handle[isHeld ? 'ref' : 'unref']();
  }
  function stop(reason: string): void {
    if (hasEnded) return;
    hasEnded = true;
    kill();
    const last = said.slice(-linesKept * 2);
    note(reason);
    onEnd([...last, reason].join('\n'));
  }

  let unbroken = 0;
  child.stdout.on('data', (chunk: Buffer) => {
    unbroken = chunk.includes('\n') ? 0 : unbroken + chunk.length;
    if (unbroken > limits.httpBytes) stop(`It wrote a message of over ${limits.httpBytes / 2 ** 20} MB.`);
  });
  createInterface(child.stdout).on('line', onLine);
  createInterface(child.stderr).on('line', note);
  // A broken pipe means that it has ended, which is reported below.
  child.stdin.on('error', () => undefined);
  child.on('error', ({ code, message }: NodeJS.ErrnoException) =>
    stop(code === 'ENOENT' ? `The command "${command}" was not found.` : message),
  );
  // What it started may hold its output open, and `close` waits for that.
  child.on('exit', kill);
  child.on('close', (code, signal) => stop(signal ? `It was ended by ${signal}.` : `It exited with code ${code}.`));
  return { write: (line) => void child.stdin.write(`${line}\n`), hold, note, forget: () => void said.splice(0), stop };
}

/**
 * Leaves a shell waiting on a pipe from this process. However this process ends, even by SIGKILL, the pipe closes and
 * the shell ends the program's group. Returns what ends it sooner. Windows itself ends a child with its parent.
 */
function watchOver(child: ChildProcessWithoutNullStreams): () => void {
  if (!hasGroups || !child.pid) return () => void child.kill();
  const script = `read _; kill -TERM -${child.pid} && sleep 1 && kill -KILL -${child.pid}`;
  const shell = spawn('/bin/sh', ['-c', script], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  // Without a shell, the program still sees its input end.
  shell.on('error', () => undefined).unref();
  (shell.stdin as Socket).on('error', () => undefined).unref();
  return shell.pid ? () => void shell.stdin.destroy() : () => void child.kill();
}
