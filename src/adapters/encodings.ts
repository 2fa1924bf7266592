// In a browser this is the browser's own decoder. Node's misreads Windows-1252, so there it is the library's.
import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding-browser.js';
import { encodings } from '../core/files/encodings.ts';

export { encodings, type Encoding } from '../core/files/encodings.ts';

/** Whether the Encoding Standard knows this name, as it does `latin1` and `shift_jis`. */
export function isEncoding(name: string): boolean {
  return normalizeEncoding(name) !== null;
}

/** Whether bytes are no text in any encoding, as those of a picture, a PDF or an archive are. */
export function isBinary(bytes: ArrayBuffer | Uint8Array): boolean {
  const start = new Uint8Array(bytes.slice(0, 1024));
  const text = String.fromCharCode(...start);
  // UTF-16 has bytes of every value, so formats are known by their signatures: PNG, JPEG, GIF, WebP, PDF, ZIP, gzip,
  // old Office files, and MP4 with its relatives.
  // oxlint-disable-next-line no-control-regex
  return /^(\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF[^]{4}(WEBP|WAVE)|%PDF-|PK\x03\x04|\x1f\x8b|\xd0\xcf\x11\xe0|\0[^]{3}ftyp)/.test(
    text,
  );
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
