import { randomUUID } from 'node:crypto';
import { constants, closeSync, lstatSync, openSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { mkdirSync, renameSync, rmdirSync, rmSync, type Stats } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { FlowError, toFailure } from '../../core/failure.ts';
import { checkFileSize, decodeUtf8 } from '../flow-file/read.ts';
import { errors } from './errors.ts';
import {
  assertInside,
  isAtTop,
  isInside,
  isSideFolder,
  type Content,
  type FileChange,
  type Folder,
  type Listing,
} from './folder.ts';

const statOf = (path: string): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });

/** A folder on this machine. It follows no link. Its reads are synchronous, which is several times faster for small files. */
export function openFolder(given: string): Folder {
  const root = realpathSync(given);
  let last = { text: '', listing: {} };

  function list(): Listing {
    const paths = readdirSync(root, { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() && isSideFolder(entry.name)
        ? readdirSync(join(root, entry.name)).map((name) => `${entry.name}/${name}`)
        : entry.name,
    );
    const listing: Listing = {};
    for (const path of paths.filter(isInside)) {
      const stat = statOf(`${root}/${path}`);
      if (stat) listing[path] = `${stat.mtimeMs} ${stat.ctimeMs} ${stat.size} ${stat.ino}`;
    }
    const text = JSON.stringify(listing);
    if (text !== last.text) last = { text, listing };
    return last.listing;
  }

  /** Throws for a path that could lead out of the folder. */
  function textOf(path: string): string | null {
    assertInside(path);
    const full = join(root, path);
    if (!isAtTop(path) && statOf(dirname(full))?.isDirectory() === false) throw new FlowError(errors.notRegular());
    const stat = statOf(full);
    if (!stat) return null;
    if (!stat.isFile()) throw new FlowError(errors.notRegular());
    checkFileSize(stat.size);
    const file = openSync(full, constants.O_RDONLY | constants.O_NOFOLLOW);
    try {
      return decodeUtf8(readFileSync(file));
    } finally {
      closeSync(file);
    }
  }

  function contentOf(path: string): Content {
    try {
      return textOf(path);
    } catch (error) {
      return toFailure(error);
    }
  }

  async function write(changes: FileChange[]): Promise<boolean> {
    const isAsItWas = (): boolean => changes.every(({ path, was }) => textOf(path) === was);
    if (!isAsItWas()) return false;
    const staged = changes.map((change) => ({ ...change, draft: join(root, `.tabloom-${randomUUID()}.tmp`) }));
    try {
      // Every new text is on the disk before any file is replaced, so a full disk changes nothing.
      for (const { path, text, draft } of staged) {
        if (text === null) continue;
        const file = await open(draft, 'wx', statOf(join(root, path))?.mode);
        await file
          .writeFile(text)
          .then(() => file.sync())
          .finally(() => file.close());
      }
      if (!isAsItWas()) return false;
      for (const { path, text, draft } of staged) {
        const full = join(root, path);
        if (text === null) {
          rmSync(full);
          if (!isAtTop(path) && readdirSync(dirname(full)).length === 0) rmdirSync(dirname(full));
        } else {
          mkdirSync(dirname(full), { recursive: true });
          renameSync(draft, full);
        }
      }
      return true;
    } finally {
      for (const { draft } of staged) rmSync(draft, { force: true });
    }
  }

  return {
    id: root,
    name: basename(root),
    list: async () => list(),
    read: async (paths) => paths.map(contentOf),
    write,
  };
}
