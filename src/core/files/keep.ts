import { FlowError } from '../failure.ts';
import { limits } from '../limits.ts';
import { errors } from './errors.ts';
import type { FileStore, FileValue } from './file.ts';
import { mediaTypeOf, nameFor, unknownType } from './media-types.ts';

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

const signatures = {
  pdf: /^%PDF-/,
  png: /^.PNG\r\n/s,
  jpg: /^\xff\xd8\xff/,
  gif: /^GIF8[79]a/,
  webp: /^RIFF.{4}WEBP/s,
};
const officeParts = { docx: /word\/document\d?\.xml/, xlsx: /xl\/workbook\.xml/, pptx: /ppt\/presentation\.xml/ };

/** For a download that has neither a type nor an ending to its name. */
async function typeByContent(bytes: Blob): Promise<string> {
  const textOf = async (part: Blob): Promise<string> => new TextDecoder('latin1').decode(await part.arrayBuffer());
  const start = await textOf(bytes.slice(0, 12));
  // An archive lists its parts at its end.
  const [patterns, text] = start.startsWith('PK')
    ? [officeParts, await textOf(bytes.slice(-(2 ** 18)))]
    : [signatures, start];
  const [ending = ''] = Object.entries<RegExp>(patterns).find(([, pattern]) => pattern.test(text)) ?? [];
  return mediaTypeOf(`.${ending}`);
}

/** Puts bytes in a store, and gives the value that stands for them. A `File` brings its own name. */
export async function keepFile(
  store: FileStore,
  bytes: Blob,
  given = (bytes as Partial<File>).name,
): Promise<FileValue> {
  const stated = mediaTypeOf(given ?? '', bytes.type);
  const mediaType = stated === unknownType ? await typeByContent(bytes) : stated;
  const name = given || nameFor('file', mediaType);
  checkSize(name, bytes.size);
  const id = await idOf(bytes);
  await store.put(id, bytes);
  return { type: 'file', name, mediaType, size: bytes.size, id };
}
