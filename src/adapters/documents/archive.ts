import JSZip from 'jszip';
import { FlowError } from '../../core/failure.ts';
import { limits } from '../../core/limits.ts';
import { errors } from './errors.ts';

/** JSZip has this method, but its types leave it out. */
type Entry = JSZip.JSZipObject & { internalStream: (type: 'uint8array') => JSZip.JSZipStreamHelper<Uint8Array> };

export type Archive = {
  names: string[];
  /** Empty for a part that the file lacks. */
  text: (name: string) => Promise<string>;
};

/** Opens a docx, xlsx or pptx file. Refuses one that is encrypted, or that unpacks past the limit. */
export async function openArchive(file: File): Promise<Archive> {
  const bytes = await file.arrayBuffer();
  // With a password, Office saves no archive but its old container, with a stream of this name.
  const isContainer = bytes.byteLength > 4 && new DataView(bytes).getUint32(0) === 0xd0cf11e0;
  if (isContainer && new TextDecoder('utf-16le').decode(bytes).includes('EncryptedPackage'))
    throw new FlowError(errors.password({ file: file.name }));
  const zip = await JSZip.loadAsync(bytes);
  const tooLarge = errors.unpacksTooLarge({ file: file.name, megabytes: limits.unpackedBytes / 2 ** 20 });
  const stated = Object.values(zip.files).map((entry) => Reflect.get(entry, '_data')?.uncompressedSize >>> 0);
  if (stated.reduce((sum, size) => sum + size, 0) > limits.unpackedBytes) throw new FlowError(tooLarge);

  // An archive can understate its sizes, so they are counted again while it unpacks.
  let unpacked = 0;
  const text = (name: string): Promise<string> =>
    new Promise((resolve, reject) => {
      const stream = (zip.file(name) as Entry | null)?.internalStream('uint8array');
      if (!stream) return resolve('');
      const pieces: string[] = [];
      let decoder: TextDecoder | undefined;
      stream
        .on('data', (piece) => {
          unpacked += piece.length;
          if (unpacked > limits.unpackedBytes) {
            stream.pause();
            return reject(new FlowError(tooLarge));
          }
          decoder ??= new TextDecoder(piece[0] === 0xff ? 'utf-16le' : 'utf-8');
          pieces.push(decoder.decode(piece, { stream: true }));
        })
        .on('error', reject)
        .on('end', () => resolve(pieces.join('')))
        .resume();
    });
  return { names: Object.keys(zip.files), text };
}
