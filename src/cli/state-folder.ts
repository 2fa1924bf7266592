import { accessSync, constants, lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';

/** The user's own folder for the progress of rows, and the checkpoints that were used. Where the home folder is read-only, a temporary one. */
export function stateFolder(): string {
  const { XDG_STATE_HOME, LOCALAPPDATA } = process.env;
  const user = process.getuid?.();
  const places = [
    () => join(XDG_STATE_HOME || LOCALAPPDATA || join(homedir(), '.local', 'state'), 'tabloom'),
    () => join(tmpdir(), `tabloom-state-${user ?? ''}`),
  ];
  const faults: string[] = [];
  for (const place of places) {
    try {
      const folder = place();
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      accessSync(folder, constants.W_OK);
      if (user === undefined || lstatSync(folder).uid === user) return folder;
      faults.push(`${folder} belongs to another user`);
    } catch (error) {
      faults.push((error as Error).message);
    }
  }
  throw new Error(
    `There is no folder to keep progress in (${faults.join('; ')}). Set XDG_STATE_HOME to one that you can write to.`,
  );
}

/**
 * Takes a name in the folder for this process until it exits, or throws if a living process has it.
 * Each process announces itself before it looks for others, so two can never both find the name free.
 */
export function claim(folder: string, name: string): void {
  const own = join(folder, `${name}.${process.pid}.lock`);
  writeFileSync(own, '');
  process.once('exit', () => rmSync(own, { force: true }));
  for (const file of readdirSync(folder)) {
    const [claimed, pid, ending] = file.split('.');
    if (ending !== 'lock' || Number(pid) === process.pid) continue;
    if (!isAlive(Number(pid))) rmSync(join(folder, file), { force: true });
    else if (claimed === name) {
      throw new Error(
        `Process ${pid} is already running these rows. Wait for it, or stop it. If that process is not Tabloom, delete ${join(folder, file)}.`,
      );
    }
  }
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    // It has ended, or its number has passed to another user's process.
    return false;
  }
}
