export default (ask) => ({
  atob: (text) => ask('atob', String(text)),
  btoa: (text) => ask('btoa', String(text)),

  TextEncoder: class TextEncoder {
    encoding = 'utf-8';

    encode(text = '') {
      const binary = unescape(encodeURIComponent(String(text).toWellFormed()));
      const bytes = new Uint8Array(binary.length);
      for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
      return bytes;
    }
  },

  TextDecoder: class TextDecoder {
    #id;

    constructor(label = 'utf-8', options = {}) {
      ({ id: this.#id, encoding: this.encoding } = ask('decoder', label, options));
    }

    decode(data = new ArrayBuffer(0), { stream = false } = {}) {
      const bytes = ArrayBuffer.isView(data)
        ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
        : new Uint8Array(data);
      return ask('decode', this.#id, [...bytes], stream);
    }
  },
});
