import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { FlowError } from '../../core/failure.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import { errors } from './errors.ts';
import { folderShelf } from './folder-shelf.ts';
import { replaceFile, unlessMissing } from './replace-file.ts';
import type { Store } from './store.ts';

/** A wide loop would otherwise open more files than the system allows. */
const inTurn = pLimit(16);

/** A folder for each space and a file for each key. Their names are hashes, so no text can lead outside `root`. */
export function folderStore(root: string): Required<Store> {
  const folderOf = (space: string): string => join(root, hash(space));
  const fileOf = (space: string, key: string): string => join(folderOf(space), `${hash(key)}.json`);
  const bytesOf = (id: string): string => join(root, 'files', hash(id));
  return {
    shelf: (name, limits) => folderShelf(join(root, name), limits),
    files: {
      async get(id) {
        const bytes = await inTurn(() => readFile(bytesOf(id)).catch(unlessMissing));
        return bytes && new Blob([bytes]);
      },
      delete: (id) => rm(bytesOf(id), { force: true }),
      async put(id, bytes) {
        if (await stat(bytesOf(id)).catch(unlessMissing)) return;
        await inTurn(async () => writeInFolder(bytesOf(id), new Uint8Array(await bytes.arrayBuffer())));
      },
    },
    get: async (space, key) => (await inTurn(readEntry, fileOf(space, key)))?.[1],
    set: (space, key, value) => inTurn(writeInFolder, fileOf(space, key), JSON.stringify({ space, key, value })),
    delete: (space, key) => rm(fileOf(space, key), { force: true }),
    async entries(space) {
      const folder = folderOf(space);
      const names = (await readdir(folder).catch(unlessMissing)) ?? [];
      const files = names.filter((name) => /^[\da-f]{64}\.json$/.test(name)).map((name) => join(folder, name));
      return (await inTurn.map(files, readEntry)).filter((entry) => entry !== undefined);
    },
  };
}

/** Over UTF-16, since UTF-8 gives every unpaired surrogate the same bytes. */
function hash(text: string): string {
  return createHash('sha256').update(text, 'utf16le').digest('hex');
}

async function readEntry(path: string): Promise<[string, Json] | undefined> {
  const text = await readFile(path, 'utf8').catch(unlessMissing);
  if (text === undefined) return undefined;
  try {
    const { key, value } = JSON.parse(text) as JsonObject;
    if (typeof key === 'string' && value !== undefined) return [key, value];
  } catch {
    // Reported below, like JSON of another shape.
  }
  throw new FlowError(errors.damaged({ place: path }));
}

async function writeInFolder(path: string, content: string | Uint8Array): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await replaceFile(path, content);
}
