import { keyTags, tags, version } from './binary-format.ts';

/** Gives the JSON text of a value in the binary format. */
type Describe = (binary: Uint8Array) => string;

class NotPlain extends Error {}

/** Characters a call of `String.fromCharCode`. */
const stretch = 4096;

class Reader {
  private at = 1;
  private readonly bytes: Uint8Array;
  private readonly view: DataView;
  private readonly keys: string[];

  constructor(bytes: Uint8Array, describe: Describe) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.keys = Array.from({ length: this.unsigned() }, () => this.key(describe));
  }

  value(): unknown {
    switch (this.bytes[this.at++]) {
      case tags.text:
        return this.text();
      case tags.integer: {
        const zigzag = this.unsigned();
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
      case tags.float:
        return this.view.getFloat64((this.at += 8) - 8, true);
      case tags.true:
        return true;
      case tags.false:
        return false;
      case tags.null:
        return null;
      case tags.undefined:
        return undefined;
      case tags.array: {
        const items = [];
        for (let left = this.unsigned(); left > 0; left--) items.push(this.value());
        return items;
      }
      case tags.object: {
        const fields: Record<string, unknown> = {};
        for (let left = this.unsigned(); left > 0; left--) {
          const id = this.unsigned();
          fields[id & 1 ? id >>> 1 : this.keys[(id >>> 1) - 1]!] = this.value();
        }
        return fields;
      }
      default:
        throw new NotPlain();
    }
  }

  private key(describe: Describe): string {
    const tag = this.bytes[this.at++];
    const key = tag === keyTags.text ? this.text() : tag === keyTags.builtIn ? this.builtInKey(describe) : undefined;
    if (key === undefined || key === '__proto__') throw new NotPlain();
    return key;
  }

  /** Only QuickJS knows its name, so it is asked to describe an object with that one key. */
  private builtInKey(describe: Describe): string | undefined {
    const number = this.bytes.subarray(this.at, (this.at += 4));
    const holder = Uint8Array.of(version, 1, keyTags.builtIn, ...number, tags.object, 1, 2, tags.null);
    return /^\{"(.*)":null\}$/.exec(describe(holder))?.[1];
  }

  private unsigned(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++]!;
      value |= (byte & 127) << shift;
      if (!(byte & 128)) return value >>> 0;
    }
  }

  private text(): string {
    const header = this.unsigned();
    const wide = header & 1;
    let text = '';
    for (let left = header >>> 1; left > 0; left -= stretch) {
      const codes: number[] = [];
      for (let count = Math.min(left, stretch); count > 0; count--, this.at += 1 + wide) {
        codes.push(wide ? this.view.getUint16(this.at, true) : this.bytes[this.at]!);
      }
      text += String.fromCharCode.apply(null, codes);
    }
    return text;
  }
}

/** The JSON text of a value that QuickJS wrote, unless it holds more than plain data, such as a Date or a Map. */
export function plainJson(binary: Uint8Array, describe: Describe): string | undefined {
  try {
    return JSON.stringify(new Reader(binary, describe).value()) ?? 'null';
  } catch (error) {
    if (error instanceof NotPlain) return undefined;
    throw error;
  }
}
