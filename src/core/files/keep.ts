import { FlowError } from '../failure.ts';
import { limits } from '../limits.ts';
import { errors } from './errors.ts';
import type { FileStore, FileValue } from './file.ts';
import { mediaTypeOf, nameFor } from './media-types.ts';

export function checkSize(name: string, size: number): void {
  if (size > limits.fileBytes) throw new FlowError(errors.tooLarge({ name, megabytes: limits.fileBytes / 2 ** 20 }));
}

export async function idOf(blob: Blob): Promise<string> {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  // A page that is served over plain HTTP has no `crypto.subtle`.
  const digest = crypto.subtle
    ? new Uint8Array(await crypto.subtle.digest('SHA-256', bytes))
    : (await import('@noble/hashes/sha2.js')).sha256(bytes);
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Puts bytes in a store, and gives the value that stands for them. A `File` brings its own name. */
export async function keepFile(
  store: FileStore,
  bytes: Blob,
  given = (bytes as Partial<File>).name,
): Promise<FileValue> {
  const mediaType = mediaTypeOf(given ?? '', bytes.type);
  const name = given || nameFor('file', mediaType);
  checkSize(name, bytes.size);
  const id = await idOf(bytes);
  await store.put(id, bytes);
  return { type: 'file', name, mediaType, size: bytes.size, id };
}
