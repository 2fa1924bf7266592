import { own } from '../json.ts';

const office = 'application/vnd.openxmlformats-officedocument';

/** By extension. Where two share a type, the first is the one that a new name gets. */
const mediaTypes: Record<string, string> = {
  png: 'image/png',
  jpg: 'image/jpeg',
  jpeg: 'image/jpeg',
  gif: 'image/gif',
  webp: 'image/webp',
  avif: 'image/avif',
  bmp: 'image/bmp',
  heic: 'image/heic',
  tiff: 'image/tiff',
  tif: 'image/tiff',
  svg: 'image/svg+xml',
  pdf: 'application/pdf',
  docx: `${office}.wordprocessingml.document`,
  xlsx: `${office}.spreadsheetml.sheet`,
  pptx: `${office}.presentationml.presentation`,
  txt: 'text/plain',
  md: 'text/markdown',
  csv: 'text/csv',
  tsv: 'text/tab-separated-values',
  html: 'text/html',
  htm: 'text/html',
  json: 'application/json',
  xml: 'application/xml',
  zip: 'application/zip',
  mp3: 'audio/mpeg',
  wav: 'audio/wav',
  mp4: 'video/mp4',
};

export const unknownType = 'application/octet-stream';
/** What servers say of any file that they offer for download. */
const emptyTypes = /\/(?:x-|force-)?(?:octet-stream|download)$/;

/** The type that a file's source stated, without its parameters. Where that says nothing, the name decides. */
export function mediaTypeOf(name: string, stated = ''): string {
  const type = stated.replace(/;.*/s, '').trim().toLowerCase();
  if (/^[\w.+-]+\/[\w.+-]+$/.test(type) && !emptyTypes.test(type)) return type;
  return own(mediaTypes, /\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? '') ?? unknownType;
}

/** A name for bytes that came without one, such as `image.png`. */
export function nameFor(stem: string, mediaType: string): string {
  const extension = Object.keys(mediaTypes).find((each) => mediaTypes[each] === mediaType);
  return extension ? `${stem}.${extension}` : stem;
}

/** What follows the last slash or backslash. */
export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

/** `name`, or if that is taken, one such as `scan (2).pdf`. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  let free = name;
  for (let count = 2; isTaken(free); count++) free = name.replace(/(\.\w+)?$/, ` (${count})$1`);
  return free;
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
