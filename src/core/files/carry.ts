// Files on their way into and out of a store: as `File`s, or as base64 in JSON.
import { blobToBase64, fromBase64 } from '../base64.ts';
import type { Waiting } from '../engine/waiting.ts';
import { FlowError } from '../failure.ts';
import type { Field } from '../flow/types.ts';
import { excerpt, isObject, textOf, type Json, objectOf, own } from '../json.ts';
import { errors } from './errors.ts';
import { filesIn, isFile, mapFiles, type FileStore, type FileTable, type FileValue, takesFiles } from './file.ts';
import { checkSize, idOf, keepFile } from './keep.ts';

/** Takes what `toBase64` gives, with line breaks or without padding too. */
export function decodeFile(name: string, base64: string, type = ''): Blob {
  checkSize(name, Math.floor((base64.length * 3) / 4 / 1.1));
  try {
    return new Blob([fromBase64(base64)], { type });
  } catch {
    throw new FlowError(errors.notBase64({ name }));
  }
}

/**
 * Stores what was given for a file field or as attachments: a `File`, `{ name, mediaType, base64 }`, or a list of them.
 * An id is refused, since it would claim a file that the giver may never have had.
 */
export async function takeFiles(store: FileStore, given: unknown, place = 'files'): Promise<Json> {
  if (given === undefined || given === null) return null;
  if (!Array.isArray(given)) return takeFile(store, given, place);
  const taken: FileValue[] = [];
  for (const [index, item] of given.entries()) taken.push(await takeFile(store, item, `${place}[${index}]`));
  return taken;
}

async function takeFile(store: FileStore, given: unknown, place: string): Promise<FileValue> {
  if (given instanceof Blob) return keepFile(store, given);
  if (isObject(given) && typeof given.base64 === 'string') {
    const name = textOf(given.name);
    return keepFile(store, decodeFile(name || place, given.base64, textOf(given.mediaType)), name);
  }
  if (isFile(given)) throw new FlowError(errors.foreign({ name: given.name }));
  const value = typeof given === 'string' ? excerpt(given) : typeof given;
  throw new FlowError(errors.notFile({ place, value }));
}

type Values = Record<string, unknown>;
type Take = (given: unknown, place: string) => Promise<Json>;

/** Values in which `take` has replaced what each file field was given. */
export async function withFileFields(fields: readonly Field[], values: Values, take: Take): Promise<Values> {
  const taken: [string, Json][] = [];
  for (const { name, type } of fields.filter(takesFiles)) {
    if (!Object.hasOwn(values, name)) continue;
    const files = await take(values[name], name);
    taken.push([name, type === 'file' && Array.isArray(files) && files.length === 1 ? (files[0] ?? null) : files]);
  }
  return { ...values, ...Object.fromEntries(taken) };
}

/** The same for the answers to a waiting run's questions, by id. */
export async function withFileAnswers(waiting: readonly Waiting[], answers: Values, take: Take): Promise<Values> {
  const taken: [string, Values][] = [];
  for (const item of waiting) {
    const answer = own(answers, item.id);
    if (item.type === 'question' && isObject(answer))
      taken.push([item.id, await withFileFields(item.fields, answer, take)]);
  }
  return { ...answers, ...Object.fromEntries(taken) };
}

/** An output whose files carry their `base64`. `held` is its run's `files`: anything else only looks like a file. */
export async function withBase64<T extends Json>(store: FileStore, output: T, held: FileValue[] = []): Promise<T> {
  if (held.length === 0) return output;
  const table = new Map(Object.entries(await packFiles(store, held)));
  return mapFiles(output, (file) => (table.has(file.id) ? { ...file, base64: table.get(file.id)! } : file)) as T;
}

/** The bytes of the files that a value refers to and the store has, each once. */
export function packFiles(store: FileStore, value: unknown): Promise<FileTable> {
  return tableOf(
    store,
    filesIn(value).map(({ id }) => id),
  );
}

/**
 * A conversation, checkpoint or recording that can go to another process: it has the bytes of its files as `contents`.
 * The ids are looked for in its text, since a part of it may be packed.
 */
export async function withContents<T extends object>(
  store: FileStore,
  holder: T,
): Promise<T & { contents?: FileTable }> {
  const contents = await tableOf(store, JSON.stringify(holder).match(/\b[\da-f]{64}\b/g) ?? []);
  return Object.keys(contents).length > 0 ? { ...holder, contents } : holder;
}

/** Stores the `contents` that `withContents` added to it, if any. */
export function takeContents(store: FileStore, holder: unknown): Promise<void> {
  return unpackFiles(store, objectOf(objectOf(holder).contents) as FileTable);
}

async function tableOf(store: FileStore, ids: string[]): Promise<FileTable> {
  const table: [string, string][] = [];
  for (const id of new Set(ids)) {
    const bytes = await store.get(id);
    if (bytes) table.push([id, await blobToBase64(bytes)]);
  }
  return Object.fromEntries(table);
}

/** Each id is checked against its bytes, or a table could put other content in the place of somebody's file. */
export async function unpackFiles(store: FileStore, table: FileTable = {}): Promise<void> {
  for (const [id, base64] of Object.entries(table)) {
    const bytes = decodeFile(id, textOf(base64));
    if ((await idOf(bytes)) !== id) throw new FlowError(errors.damaged({ id }));
    await store.put(id, bytes);
  }
}
