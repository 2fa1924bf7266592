import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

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
