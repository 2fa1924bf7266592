import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { saveFile, saveFlows, scratch, script } from '../../support/command.ts';

/** A program that serves HTTP. Without an `origin`, it prints its own. */
export interface Contender {
  command: string[];
  env?: Record<string, string>;
  origin?: string;
  path: string;
}

export const bare: Contender = { command: [process.execPath, join(import.meta.dirname, 'bare.mjs')], path: '/run' };

export function served(flow: object, env?: Record<string, string>): Contender {
  const args = ['serve', saveFlows(flow), '--port', '0', '--store', scratch('store')];
  return { command: [process.execPath, script, ...args], env, path: '/run' };
}

/** With its defaults, which keep every run. Its database is made and its workflow published before any timing. */
export function n8n(folder: string, node: string): Contender {
  const jsCode = 'return { output: { value: $input.first().json.body.inputs.n * 2 } };';
  const webhook = { httpMethod: 'POST', path: 'run', responseMode: 'lastNode' };
  const nodes = [
    { name: 'Webhook', type: 'n8n-nodes-base.webhook', webhookId: 'run', parameters: webhook },
    { name: 'Code', type: 'n8n-nodes-base.code', parameters: { jsCode } },
  ].map((each) => ({ ...each, id: each.name, typeVersion: 2, position: [0, 0] }));
  const connections = { Webhook: { main: [[{ node: 'Code', type: 'main', index: 0 }]] } };
  const file = saveFile(
    JSON.stringify({ id: 'double', name: 'Double', active: false, nodes, connections, settings: {} }),
  );
  const bin = join(folder, 'bin/n8n');
  // It starts its task runner with the `node` on its PATH.
  const env = {
    HOME: scratch('n8n'),
    PATH: `${join(node, '..')}:${process.env.PATH}`,
    N8N_LISTEN_ADDRESS: '127.0.0.1',
  };
  execFileSync(node, [bin, 'import:workflow', `--input=${file}`], { env });
  execFileSync(node, [bin, 'publish:workflow', '--id=double'], { env });
  // Its usual port is free, since the network namespace is this suite's own.
  return { command: [node, bin, 'start'], env, origin: 'http://127.0.0.1:5678', path: '/webhook/run' };
}

function familyOf(pid: number): number[] {
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
  );
  return [pid, ...children.map(Number).flatMap(familyOf)];
}

export interface Running {
  origin: string;
  /** Resident now, with the processes that it started. */
  megabytes: () => number;
}

export async function whileRunning<T>(
  { command, env, origin }: Contender,
  work: (running: Running) => Promise<T>,
): Promise<T> {
  const log = scratch('log');
  const child = spawn(command[0], command.slice(1), { env: { ...env }, stdio: ['ignore', 'pipe', openSync(log, 'w')] });
  const exited = once(child, 'exit');
  const kilobytes = (pid: number) => Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]);
  const megabytes = () => familyOf(child.pid!).reduce((sum, pid) => sum + kilobytes(pid) / 1024, 0);
  async function serve(): Promise<T> {
    const printed = once(child.stdout!, 'data');
    return work({ origin: origin ?? /http:\/\/[\d.:]+/.exec(String(await printed))![0], megabytes });
  }
  try {
    return await Promise.race([
      serve(),
      exited.then(() => Promise.reject(new Error(readFileSync(log, 'utf8').slice(-2000)))),
    ]);
  } finally {
    if (child.exitCode === null && child.signalCode === null)
      for (const pid of familyOf(child.pid!)) process.kill(pid, 'SIGKILL');
    await exited;
  }
}
