// In a browser this is the browser's own decoder. Node's misreads Windows-1252, so there it is the library's.
import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding-browser.js';
import { encodings } from '../core/files/encodings.ts';

export { encodings, type Encoding } from '../core/files/encodings.ts';

/** Whether the Encoding Standard knows this name, as it does `latin1` and `shift_jis`. */
export function isEncoding(name: string): boolean {
  return normalizeEncoding(name) !== null;
}

/**
 * A file's text with `\n` for every line end. A byte order mark outranks the `chosen` encoding.
 * `text` is unset if the bytes are not text in the encoding that `label` names.
 */
export function decodeText(bytes: ArrayBuffer | Uint8Array, chosen: string): { text?: string; label: string } {
  const encoding = getBOMEncoding(bytes) ?? chosen;
  const label = encodings.find(({ value }) => value === encoding)?.label ?? encoding.toUpperCase();
  try {
    return { text: new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n'), label };
  } catch {
    return { label };
  }
}
