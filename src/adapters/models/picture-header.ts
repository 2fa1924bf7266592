/** What a picture's first bytes say. `isTurned` means that EXIF asks for it to be rotated or mirrored. */
export type PictureHeader = { mediaType: string; width: number; height: number; isTurned?: boolean };

/** Reads the formats that providers take, without decoding. Undefined for any other, and for a broken header. */
export function readHeader(bytes: Uint8Array): PictureHeader | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const start = String.fromCharCode(...bytes.subarray(0, 16));
  try {
    if (start.startsWith('\x89PNG'))
      return { mediaType: 'image/png', width: view.getUint32(16), height: view.getUint32(20) };
    if (start.startsWith('\xff\xd8')) return readJpeg(view);
    if (/^RIFF....WEBP/s.test(start)) return { mediaType: 'image/webp', ...sizeOfWebp(view, start.slice(12)) };
  } catch {
    // It ends inside its header.
  }
  return undefined;
}

function readJpeg(view: DataView): PictureHeader {
  let isTurned = false;
  for (let at = 2; ; at += 2 + view.getUint16(at + 2)) {
    const marker = view.getUint16(at);
    const isExif = marker === 0xffe1 && view.getUint32(at + 4) === 0x45786966;
    if (isExif) isTurned = orientationAt(view, at + 10) > 1;
    // The markers that open a frame have three others among them.
    if (marker >= 0xffc0 && marker <= 0xffcf && ![0xffc4, 0xffc8, 0xffcc].includes(marker))
      return { mediaType: 'image/jpeg', width: view.getUint16(at + 7), height: view.getUint16(at + 5), isTurned };
  }
}

function orientationAt(view: DataView, tiff: number): number {
  const little = view.getUint16(tiff) === 0x4949;
  const directory = tiff + view.getUint32(tiff + 4, little);
  for (let index = 0; index < view.getUint16(directory, little); index++) {
    const entry = directory + 2 + index * 12;
    if (view.getUint16(entry, little) === 0x0112) return view.getUint16(entry + 8, little);
  }
  return 1;
}

function sizeOfWebp(view: DataView, chunk: string): { width: number; height: number } {
  const read = (at: number, bits: number, shift = 0): number => (view.getUint32(at, true) >>> shift) & (2 ** bits - 1);
  if (chunk === 'VP8X') return { width: read(24, 24) + 1, height: read(27, 24) + 1 };
  if (chunk === 'VP8L') return { width: read(21, 14) + 1, height: read(21, 14, 14) + 1 };
  return { width: read(26, 14), height: read(28, 14) };
}
