import { isObject, toText, type Json } from '../json.ts';

/** A file as a flow's data holds it. The bytes stay with the Host, under `id`, which is their SHA-256. */
export type FileValue = { type: 'file'; name: string; mediaType: string; size: number; id: string };

/** Keeps bytes by their id, so that the same content is there once. It checks nobody's right to them: a run does. */
export interface FileStore {
  get(id: string): Promise<Blob | undefined>;
  put(id: string, bytes: Blob): Promise<unknown>;
}

/** The bytes of files as base64, by id, where they must travel as JSON. */
export type FileTable = Record<string, string>;

/** Goes by the shape alone, which any data can imitate. */
export function isFile(value: unknown): value is FileValue {
  return (
    isObject(value) &&
    value.type === 'file' &&
    typeof value.id === 'string' &&
    typeof value.name === 'string' &&
    typeof value.mediaType === 'string' &&
    typeof value.size === 'number'
  );
}

/** The files at any depth of a value, in order. One that is there twice under the same name is listed once. */
export function filesIn(value: unknown): FileValue[] {
  const found = new Map<string, FileValue>();
  const seen = new Set<object>();
  const visit = (part: unknown): void => {
    if (typeof part !== 'object' || part === null || seen.has(part)) return;
    seen.add(part);
    if (isFile(part)) found.set(`${part.id} ${part.name}`, part);
    else for (const inner of Object.values(part)) visit(inner);
  };
  visit(value);
  return [...found.values()];
}

/** A copy with each file replaced. */
export function mapFiles(value: Json, change: (file: FileValue) => Json): Json {
  if (isFile(value)) return change(value);
  if (Array.isArray(value)) return value.map((item) => mapFiles(item, change));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, mapFiles(part, change)]));
}

/** A value in a line of text, where a file is its name. */
export function describeValue(value: Json | undefined): string {
  const files = [value].flat();
  return files.length > 0 && files.every(isFile) ? files.map(({ name }) => name).join(', ') : toText(value);
}

export function takesFiles({ type }: { type?: string }): boolean {
  return type === 'file' || type === 'files';
}

/** An SVG is text, and no provider takes it as a picture. */
export function isPicture({ mediaType }: Pick<FileValue, 'mediaType'>): boolean {
  return mediaType.startsWith('image/') && mediaType !== 'image/svg+xml';
}

/** A store that lasts as long as something refers to it. */
export function memoryFiles(): FileStore {
  const kept = new Map<string, Blob>();
  return { get: async (id) => kept.get(id), put: async (id, bytes) => kept.has(id) || kept.set(id, bytes) };
}
