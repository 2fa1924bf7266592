import { accessSync, constants, lstatSync, mkdirSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';

/** The user's own folder for the progress of rows, the checkpoints that were used, and a server's default store. Where the home folder is read-only, a temporary one. */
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
