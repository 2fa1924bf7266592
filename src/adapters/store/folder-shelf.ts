import { appendFileSync, linkSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { readdir, readFile, unlink } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { newId } from '../../core/new-id.ts';
import { TimeSlicer } from '../../core/time-slicer.ts';
import { replaceFile, unlessMissing } from './replace-file.ts';
import type { Shelf, ShelfLimits } from './shelf.ts';

/** Up to this size a file is read and written at once: handing it to a thread costs several times as much. */
const smallBytes = 256 * 1024;
const blockBytes = 4096;
const longestSweepPauseMs = 60_000;

type Seen = { at: number; bytes: number };

/** A file for each key, whose age is that of the file. */
export function folderShelf(folder: string, { keepMs, maxBytes = Infinity }: ShelfLimits): Shelf {
  const pathOf = (name: string): string => `${folder}/${name}`;
  const writer = newId();
  let drafts = 0;
  const newDraft = (): string => pathOf(`${writer}-${drafts++}.tmp`);
  /** The files as last looked at, so that a sweep looks only at those that are new or about to go. */
  let known = new Map<string, Seen>();
  let unswept = 0;
  let sweeping: Promise<void> | undefined;

  function look(name: string): Seen | undefined {
    const stats = statSync(pathOf(name), { throwIfNoEntry: false });
    return stats && { at: stats.mtimeMs, bytes: Math.ceil(stats.size / blockBytes) * blockBytes };
  }

  async function oldestFirst(): Promise<[string, Seen][]> {
    const slicer = new TimeSlicer(5, nextTurn);
    const found = new Map<string, Seen>();
    for (const name of (await readdir(folder).catch(unlessMissing)) ?? []) {
      const earlier = known.get(name);
      const seen = earlier && earlier.at > Date.now() - keepMs ? earlier : look(name);
      if (seen) found.set(name, seen);
      const pause = slicer.yieldIfDue();
      if (pause) await pause;
    }
    known = found;
    return [...found].sort(([, a], [, b]) => a.at - b.at);
  }

  async function removeOldest(): Promise<void> {
    unswept = 0;
    const files = await oldestFirst();
    let total = files.reduce((sum, [, { bytes }]) => sum + bytes, 0);
    const removals: Promise<unknown>[] = [];
    for (const [name, { at, bytes }] of files) {
      const hasExpired = at <= Date.now() - keepMs;
      if (!hasExpired && total <= maxBytes * 0.9) break;
      known.delete(name);
      if (look(name)?.at !== at || (!hasExpired && name.endsWith('.tmp'))) continue;
      total -= bytes;
      if (removals.push(unlink(pathOf(name)).catch(() => undefined)) === 64) await Promise.all(removals.splice(0));
    }
    await Promise.all(removals);
  }

  /** A folder that cannot be swept cannot be written to either, and that is reported. */
  function sweep(): void {
    sweeping ??= removeOldest()
      .catch(() => undefined)
      .finally(() => {
        sweeping = undefined;
        if (unswept > maxBytes / 10) sweep();
      });
  }
  setInterval(sweep, Math.max(1000, Math.min(keepMs, longestSweepPauseMs))).unref();

  /** Makes the folder only when it turns out to be missing. */
  async function inFolder(write: () => Promise<void> | void): Promise<void> {
    try {
      await write();
    } catch (error) {
      unlessMissing(error as NodeJS.ErrnoException);
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      await write();
    }
  }

  const read = (key: string): Promise<string | undefined> => readFile(pathOf(key), 'utf8').catch(unlessMissing);

  async function get(key: string): Promise<string | undefined> {
    const seen = look(key);
    if (!seen || seen.at <= Date.now() - keepMs) return undefined;
    if (seen.bytes > smallBytes) return read(key);
    try {
      return readFileSync(pathOf(key), 'utf8');
    } catch (error) {
      return unlessMissing(error as NodeJS.ErrnoException);
    }
  }

  return {
    get,
    async set(key, text, durable) {
      await inFolder(() => {
        if (durable || text.length > smallBytes) return replaceFile(pathOf(key), text);
        const draft = newDraft();
        writeFileSync(draft, text);
        return renameSync(draft, pathOf(key));
      });
      known.delete(key);
      unswept += Math.max(text.length, blockBytes);
      if (unswept > maxBytes / 10) sweep();
    },
    async claim(key, text, durable) {
      const draft = newDraft();
      await inFolder(() => (durable ? replaceFile(draft, text) : writeFileSync(draft, text)));
      try {
        // Unlike a rename, a link fails if the name is taken. Unlike an exclusive open, it never shows half a text.
        for (;;) {
          try {
            linkSync(draft, pathOf(key));
            return undefined;
          } catch (error) {
            if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
            const held = await read(key);
            if (held !== undefined) return held;
          }
        }
      } finally {
        unlink(draft).catch(() => undefined);
      }
    },
    delete: (key) => unlink(pathOf(key)).catch(unlessMissing),
    async keys(most) {
      const files = (await oldestFirst()).filter(
        ([name, { at }]) => !name.endsWith('.tmp') && at > Date.now() - keepMs,
      );
      return files
        .slice(-most)
        .map(([name]) => name)
        .reverse();
    },
    async count(key, amount) {
      // A line for each amount, since appending is what processes can do at once without a lock.
      if (amount !== 0) await inFolder(() => appendFileSync(pathOf(key), `${amount}\n`));
      return ((await get(key)) ?? '').split('\n').reduce((sum, line) => sum + Number(line), 0);
    },
  };
}
