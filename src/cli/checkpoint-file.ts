import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { readFile, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { replaceFile, unlessMissing } from '../adapters/store/replace-file.ts';
import { stateFolder } from '../adapters/store/state-folder.ts';
import { isObject, listOf, toText, tryParseJson, type Json, type JsonObject } from '../core/json.ts';
import { describeCall, type Entry } from '../runtime/recording/entry.ts';
import { withPathInErrors } from './files.ts';
import { isAlive } from './locks.ts';
import { digest } from './resume.ts';

/** What stands in a checkpoint's place while its run is under way, and after a crash. */
const runningFormat = 'tabloom-running';

/** The file that `--checkpoint` names, for one conversation. */
export class CheckpointFile {
  private writing: Promise<void> = Promise.resolve();
  private written: string | undefined;

  private constructor(
    readonly path: string,
    /** Undefined if the file is absent or empty. */
    readonly content: Json | undefined,
  ) {}

  /** Throws if another process has the file. */
  static open(path: string): Promise<CheckpointFile> {
    return withPathInErrors(path, async () => {
      await lockFile(path);
      const text = await readIfThere(path);
      return new CheckpointFile(path, text.trim() ? (tryParseJson(text) ?? null) : undefined);
    });
  }

  /** If the file's run was cut short: the changes that it had begun. */
  get begun(): string[] | undefined {
    const { content } = this;
    return isObject(content) && content.format === runningFormat ? listOf(content.begun).map(toText) : undefined;
  }

  /** On the disk before it resolves, so that a change is known of before it is sent. */
  markRunning(entries: readonly Entry[], clean: (calls: string[]) => string[]): Promise<void> {
    const begun = clean([...new Set(entries.filter(({ changes }) => changes).map(describeCall))]);
    return this.write({ format: runningFormat, status: 'interrupted', begun });
  }

  /** Puts back the checkpoint that it was opened with. */
  restore(): Promise<void> {
    unspend(this.content as JsonObject);
    return this.write(this.content as JsonObject);
  }

  /** Without a checkpoint the run is over, and the file goes. */
  write(content: JsonObject | undefined): Promise<void> {
    const { path } = this;
    const text = content && `${JSON.stringify(content)}\n`;
    if (text && text === this.written) return this.writing;
    this.written = text;
    const write = (): Promise<void> => (text ? replaceFile(path, text, 0o600) : rm(path, { force: true }));
    return (this.writing = this.writing.then(() => withPathInErrors(path, write)));
  }
}

export async function readIfThere(path: string): Promise<string> {
  return (await readFile(path, 'utf8').catch(unlessMissing)) ?? '';
}

/** Keeps other processes from the file until this one exits. Of two that come at once, exactly one gets it. */
export async function lockFile(path: string): Promise<void> {
  const earlier = await stat(path).catch(() => undefined);
  if (earlier && !earlier.isFile()) throw new Error('--checkpoint needs an ordinary file, and this is none.');
  const lock = `${path}.lock`;
  while (!createFile(lock, String(process.pid))) {
    // Empty if its owner is just writing it, or has just removed it.
    const pid = await readIfThere(lock);
    if (!pid || isAlive(Number(pid)))
      throw new Error(`Another process is using this checkpoint, so nothing ran. If none is, delete ${lock}.`);
    rmSync(lock, { force: true });
  }
  process.once('exit', () => rmSync(lock, { force: true }));
}

/** Throws if this user has gone on from the checkpoint before, as from a copy of its file. */
export function spend(checkpoint: JsonObject): void {
  const path = receiptOf(checkpoint);
  mkdirSync(dirname(path), { recursive: true });
  if (!createFile(path, ''))
    throw new Error('This checkpoint has been used already, so nothing ran. A run goes on from each only once.');
}

/** Lets a checkpoint be used again. */
export function unspend(checkpoint: JsonObject): void {
  rmSync(receiptOf(checkpoint), { force: true });
}

function receiptOf({ id }: JsonObject): string {
  return join(stateFolder(), 'used', digest(toText(id)));
}

/** False if it is there already. */
function createFile(path: string, content: string): boolean {
  try {
    writeFileSync(path, content, { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}
