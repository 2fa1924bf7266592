import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, concatBytes } from '@noble/hashes/utils.js';
import { toBase64 } from '../../core/base64.ts';
import { errors } from '../../core/files/errors.ts';
import type { FileValue } from '../../core/files/file.ts';
import { mediaTypeOf } from '../../core/files/media-types.ts';
import { limits } from '../../core/limits.ts';
import type { Bridge } from './bridges.ts';
import type { Contents, MadeFile } from './protocol.ts';

/** The bytes behind one script's files. They stay outside QuickJS until it asks for them. */
export class ScriptFiles {
  private readonly made: MadeFile[] = [];
  /** Of the file that is being made. */
  private parts: Uint8Array[] = [];
  private written = 0;

  constructor(private readonly contents: Contents = new Map()) {}

  readonly bridges: Record<string, Bridge> = {
    base64: (file: FileValue) => toBase64(this.bytesOf(file)),
    beginFile: () => void (this.parts = []),
    addText: (text: string) => this.add(new TextEncoder().encode(text)),
    addBytes: (binary: string) => this.add(Uint8Array.from(binary, (char) => char.charCodeAt(0))),
    addFile: (file: FileValue) => this.add(this.bytesOf(file)),
    endFile: (name: string, type: string): FileValue => {
      const bytes = concatBytes(...this.parts) as Uint8Array<ArrayBuffer>;
      if (bytes.length > limits.fileBytes)
        throw new RangeError(errors.tooLarge({ name, megabytes: limits.fileBytes / 2 ** 20 }).message);
      const id = bytesToHex(sha256(bytes));
      const file: FileValue = { type: 'file', name, mediaType: mediaTypeOf(name, type), size: bytes.length, id };
      this.contents.set(id, bytes);
      this.made.push({ file, bytes });
      return file;
    },
  };

  /** Those that the script made and a result mentions. */
  madeIn(json: string): MadeFile[] {
    return this.made.filter(({ file }) => json.includes(file.id));
  }

  private add(bytes: Uint8Array): void {
    if ((this.written += bytes.length) > limits.codeBytes)
      throw new RangeError(`A script can make at most ${limits.codeBytes / 2 ** 20} MB of files`);
    this.parts.push(bytes);
  }

  private bytesOf({ id, name }: FileValue): Uint8Array {
    const content = this.contents.get(id) ?? errors.notNamed({ name }).message;
    if (typeof content === 'string') throw new Error(content);
    return content;
  }
}
