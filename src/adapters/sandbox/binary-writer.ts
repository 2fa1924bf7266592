import type { Json } from '../../core/json.ts';
import { keyTags, tags, version } from './binary-format.ts';

class Writer {
  bytes = new Uint8Array(256);
  view = new DataView(this.bytes.buffer);
  length = 0;
  readonly keys = new Map<string, number>();

  reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const grown = new Uint8Array(2 * this.length + count);
    grown.set(this.bytes);
    this.bytes = grown;
    this.view = new DataView(grown.buffer);
  }

  /** LEB128, in which a tag is one byte. */
  unsigned(value: number): void {
    this.reserve(5);
    for (; value > 127; value >>>= 7) this.bytes[this.length++] = value | 128;
    this.bytes[this.length++] = value;
  }

  /** Latin-1 where that is enough, since QuickJS then works on half the bytes; otherwise UTF-16. */
  text(text: string): void {
    const start = this.length;
    this.unsigned(text.length * 2);
    this.reserve(text.length * 2);
    const { bytes, view, length } = this;
    let seen = 0;
    for (let index = 0; index < text.length && seen < 256; index++)
      seen |= bytes[length + index] = text.charCodeAt(index);
    this.length += text.length;
    if (seen < 256) return;
    bytes[start]! |= 1;
    for (let index = 0; index < text.length; index++) view.setUint16(length + 2 * index, text.charCodeAt(index), true);
    this.length += text.length;
  }

  number(value: number): void {
    if (Object.is(value | 0, value)) {
      this.unsigned(tags.integer);
      this.unsigned(((value << 1) ^ (value >> 31)) >>> 0);
    } else {
      this.unsigned(tags.float);
      this.reserve(8);
      this.view.setFloat64(this.length, value, true);
      this.length += 8;
    }
  }

  key(key: string): void {
    let id = this.keys.get(key);
    if (id === undefined) {
      // QuickJS holds a key such as "7" as a number, and would never find it under its text.
      if (/^(0|[1-9]\d*)$/.test(key) && Number(key) < 2 ** 31) return this.unsigned(Number(key) * 2 + 1);
      this.keys.set(key, (id = this.keys.size + 1));
    }
    this.unsigned(id * 2);
  }

  value(value: Json | undefined): void {
    if (typeof value === 'string') {
      this.unsigned(tags.text);
      this.text(value);
    } else if (typeof value === 'number') this.number(value);
    else if (typeof value === 'boolean') this.unsigned(value ? tags.true : tags.false);
    else if (!value) this.unsigned(tags.null);
    else if (Array.isArray(value)) {
      this.unsigned(tags.array);
      this.unsigned(value.length);
      for (const item of value) this.value(item);
    } else {
      const keys = Object.keys(value);
      this.unsigned(tags.object);
      this.unsigned(keys.length);
      for (const key of keys) {
        this.key(key);
        this.value(value[key]);
      }
    }
  }
}

export function toBinary(value: Json): Uint8Array<ArrayBuffer> {
  const body = new Writer();
  body.value(value);
  const whole = new Writer();
  whole.unsigned(version);
  whole.unsigned(body.keys.size);
  for (const key of body.keys.keys()) {
    whole.unsigned(keyTags.text);
    whole.text(key);
  }
  whole.reserve(body.length);
  whole.bytes.set(body.bytes.subarray(0, body.length), whole.length);
  return whole.bytes.subarray(0, whole.length + body.length);
}
