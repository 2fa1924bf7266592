import type { Ask } from './ask.ts';

export function bytesOf(data: ArrayBufferView | ArrayBuffer): Uint8Array {
  return ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
}

export function createEncoding(ask: Ask): Record<string, unknown> {
  return {
    atob: (text: unknown) => ask('atob', String(text)),
    btoa: (text: unknown) => ask('btoa', String(text)),

    TextEncoder: class TextEncoder {
      encoding = 'utf-8';

      encode(text: unknown = ''): Uint8Array {
        const binary = unescape(encodeURIComponent(String(text).toWellFormed()));
        const bytes = new Uint8Array(binary.length);
        for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
        return bytes;
      }
    },

    TextDecoder: class TextDecoder {
      encoding: string;
      readonly #id: number;

      constructor(label = 'utf-8', options = {}) {
        const { id, encoding } = ask<{ id: number; encoding: string }>('decoder', label, options);
        this.#id = id;
        this.encoding = encoding;
      }

      decode(data = new ArrayBuffer(0), { stream = false } = {}): string {
        return ask('decode', this.#id, [...bytesOf(data)], stream);
      }
    },
  };
}
