import { randomUUID } from 'node:crypto';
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
  const draft = `${target}.${randomUUID()}.tmp`;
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

export function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}
