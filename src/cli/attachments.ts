// Files on their way from the disk into a run, and from its output back.
import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import type { RunResult } from '../core/engine/run.ts';
import type { Waiting } from '../core/engine/waiting.ts';
import { withBase64, withFileAnswers, withFileFields } from '../core/files/carry.ts';
import { mapFiles, type FileStore, type FileValue } from '../core/files/file.ts';
import { checkSize, idOf, keepFile } from '../core/files/keep.ts';
import { baseName, freeName } from '../core/files/media-types.ts';
import type { Field } from '../core/flow/types.ts';
import { toText, tryParseJson, type Json, type JsonObject } from '../core/json.ts';
import { withPathInErrors } from './files.ts';
import type { Flags } from './options.ts';
import { report } from './terminal.ts';

/** By id, a file's bytes or its path. A table may name more files than the memory holds. */
const kept = new Map<string, Blob | string>();

/** The files of this process. */
export const commandFiles: FileStore = {
  put: async (id, bytes) => kept.has(id) || kept.set(id, bytes),
  async get(id) {
    const place = kept.get(id);
    if (typeof place !== 'string') return place;
    return withPathInErrors(place, async () => {
      const bytes = new Blob([await readFile(place)]);
      if ((await idOf(bytes)) !== id) throw new Error('This file changed while the command was running.');
      return bytes;
    });
  },
};

export function openFile(path: string): Promise<FileValue> {
  return withPathInErrors(path, async () => {
    const found = await stat(path);
    checkSize(basename(path), found.size);
    // A pipe can be read only once.
    const put: FileStore['put'] = (id, bytes) => Promise.resolve(kept.set(id, found.isFile() ? resolve(path) : bytes));
    return keepFile({ ...commandFiles, put }, new Blob([await readFile(path)]), basename(path));
  });
}

/** Takes a path, or a list of them, which may be JSON text. Relative ones start from `folder`. */
export async function openFiles(given: unknown, folder = ''): Promise<FileValue[]> {
  const listed = typeof given === 'string' && given.startsWith('[') ? (tryParseJson(given) ?? given) : given;
  const files: FileValue[] = [];
  for (const path of [listed as Json].flat().map(toText))
    if (path.trim()) files.push(await openFile(folder ? resolve(folder, path) : path));
  return files;
}

/** Values with files in the place of the paths that their file fields hold. */
export function openFields(fields: readonly Field[], values: JsonObject, folder?: string): Promise<JsonObject> {
  return withFileFields(fields, values, (given) => openFiles(given, folder)) as Promise<JsonObject>;
}

export function openAnswers(waiting: readonly Waiting[], answers: JsonObject): Promise<JsonObject> {
  return withFileAnswers(waiting, answers, (given) => openFiles(given)) as Promise<JsonObject>;
}

/** Before the run, so that a bad path costs nothing. */
export async function prepareFolder(folder: string | undefined): Promise<void> {
  if (folder !== undefined) await withPathInErrors(folder, () => mkdir(folder, { recursive: true }));
}

/** A result's output as it is printed: each file has its `base64`, or with --out its `path`. JSON has both. */
export async function deliver({ output, files = [] }: RunResult, { out, json }: Flags): Promise<JsonObject> {
  if (out === undefined || files.length === 0) return withBase64(commandFiles, output, files);
  const paths = new Map<string, string>();
  for (const file of files) paths.set(file.id + file.name, await write(out, file));
  const placed = mapFiles(output, (file) => {
    const path = paths.get(file.id + file.name);
    return path ? { ...file, path } : file;
  }) as JsonObject;
  return json ? withBase64(commandFiles, placed, files) : placed;
}

/** A name comes from a server, a model or code, so it can neither leave the folder, hide, nor replace another file. */
async function write(folder: string, { id, name }: FileValue): Promise<string> {
  const blob = await commandFiles.get(id);
  if (!blob) throw new Error(`The content of "${name}" is no longer stored, so it was not written.`);
  const bytes = Buffer.from(await blob.arrayBuffer());
  const safe =
    baseName(name)
      .replace(/^\.|[\p{Cc}<>:"|?*]/gu, '_')
      .slice(-80) || 'file';
  for (const taken = new Set<string>(); ;) {
    const free = freeName(safe, (each) => taken.has(each));
    const path = join(folder, free);
    const isThere = await withPathInErrors(path, () =>
      writeFile(path, bytes, { flag: 'wx' }).then(
        () => true,
        async (error: NodeJS.ErrnoException) => {
          if (error.code !== 'EEXIST') throw error;
          const other = await stat(path).catch(() => undefined);
          return other?.isFile() && other.size === bytes.length && bytes.equals(await readFile(path));
        },
      ),
    );
    if (isThere) return (report(`Wrote ${path}`), path);
    taken.add(free);
  }
}
