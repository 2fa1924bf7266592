import { open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';

/** Writes a file whole or not at all: a full disk or a kill leaves the earlier one as it was. */
export async function replaceFile(
  path: string,
  content: string | Uint8Array | Iterable<string>,
  newMode?: number,
): Promise<void> {
  // A fault other than a missing file shows again when the draft is written.
  const earlier = await stat(path).catch(() => undefined);
  // A pipe or a device is written to, never replaced.
  if (earlier && !earlier.isFile()) return writeFile(path, content);
  const target = earlier ? await realpath(path) : path;
  const draft = `${target}.${process.pid}.tmp`;
  try {
    const file = await open(draft, 'w', earlier?.mode ?? newMode);
    await writeFile(file, content)
      .then(() => file.sync())
      .finally(() => file.close());
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}

const fileFaults: Record<string, string> = {
  ENOENT: 'There is no such file or folder.',
  EISDIR: 'This is a folder, not a file.',
  EACCES: 'Permission is denied.',
};

/** Puts a file's path in front of whatever goes wrong with it. */
export async function withPathInErrors<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new Error(`${path}: ${fileFaults[code] ?? message}`, { cause: error });
  }
}
