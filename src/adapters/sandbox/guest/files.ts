import { isFile, type FileValue } from '../../../core/files/file.ts';
import type { Ask } from './ask.ts';
import { bytesOf } from './encoding.ts';

/** A call takes only so many arguments. */
const chunkBytes = 0x4000;
const chunkChars = 1_000_000;

export function createFiles(ask: Ask): { File: unknown; equip: (value: unknown) => void } {
  /** Gives each file in a value its `base64`. That is not enumerable, so a file that is handed on stays small. */
  function equip(value: unknown): void {
    if (typeof value !== 'object' || value === null) return;
    if (!isFile(value)) return Object.values(value).forEach(equip);
    let base64: string | undefined;
    if (!('base64' in value)) Object.defineProperty(value, 'base64', { get: () => (base64 ??= ask('base64', value)) });
  }

  function add(part: unknown): void {
    if (isFile(part)) return ask('addFile', part);
    if (part instanceof ArrayBuffer || ArrayBuffer.isView(part)) {
      const bytes = bytesOf(part);
      for (let at = 0; at < bytes.length; at += chunkBytes)
        ask('addBytes', Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + chunkBytes)));
      return;
    }
    // A browser would write "[object Object]" or "undefined" into the file.
    if (typeof part !== 'string' && typeof part !== 'number')
      throw new TypeError('Each part of a File must be text, bytes or a file. Write data with JSON.stringify');
    const text = String(part);
    for (let at = 0, end; at < text.length; at = end) {
      end = at + chunkChars + Number(/[\ud800-\udbff]/.test(text.charAt(at + chunkChars - 1)));
      ask('addText', text.slice(at, end));
    }
  }

  class File {
    constructor(parts: unknown, name: unknown, { type = '' } = {}) {
      if (!Array.isArray(parts) || typeof name !== 'string' || !name)
        throw new TypeError("A File takes a list of parts and a name, as in new File([text], 'notes.txt')");
      ask('beginFile');
      parts.forEach(add);
      equip(Object.assign(this, ask<FileValue>('endFile', name, type)));
    }

    static [Symbol.hasInstance](value: unknown): boolean {
      return isFile(value);
    }
  }

  return { File, equip };
}
