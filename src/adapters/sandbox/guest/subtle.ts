import type { Ask } from './ask.ts';
import { bytesOf } from './encoding.ts';

type Data = ArrayBufferView | ArrayBuffer;
type Named = string | { name: string };

const lacking = 'encrypt decrypt generateKey deriveKey deriveBits exportKey wrapKey unwrapKey'.split(' ');

function nameOf(algorithm: Named | undefined): string {
  return String(typeof algorithm === 'object' ? algorithm.name : algorithm).toUpperCase();
}

function refuse(what: string): never {
  const message = `${what} is not available. crypto.subtle has digest, and importKey, sign and verify for raw HMAC keys`;
  throw Object.assign(new Error(message), { name: 'NotSupportedError' });
}

/** Text would otherwise count as no bytes, and give a signature that looks right. */
function listOf(data: Data): number[] {
  if (ArrayBuffer.isView(data) || data instanceof ArrayBuffer) return [...bytesOf(data)];
  throw new TypeError('crypto.subtle takes bytes. For text, pass new TextEncoder().encode(text)');
}

/** The part of Web Crypto that signing a request takes. */
export function createSubtle(ask: Ask): object {
  const secrets = new WeakMap<object, { hash: string; bytes: number[] }>();

  function hmac(algorithm: Named, key: object, data: Data): number[] {
    if (nameOf(algorithm) !== 'HMAC') refuse(nameOf(algorithm));
    const secret = secrets.get(key);
    if (!secret) throw new TypeError('The key must come from await crypto.subtle.importKey(…)');
    return ask('hash', secret.hash, listOf(data), secret.bytes);
  }

  return {
    ...Object.fromEntries(lacking.map((method) => [method, async () => refuse(method)])),
    digest: async (algorithm: Named, data: Data) =>
      Uint8Array.from(ask<number[]>('hash', nameOf(algorithm), listOf(data))).buffer,
    async importKey(format: string, data: Data, algorithm: Named & { hash?: Named }, extractable = false, usages = []) {
      if (nameOf(algorithm) !== 'HMAC') refuse(nameOf(algorithm));
      if (format !== 'raw') refuse(`The key format ${format}`);
      const secret = { hash: nameOf(algorithm.hash), bytes: listOf(data) };
      // As when the key was misspelt in `inputs`.
      if (secret.bytes.length === 0) throw Object.assign(new Error('The key is empty'), { name: 'DataError' });
      const described = { name: 'HMAC', hash: { name: secret.hash }, length: secret.bytes.length * 8 };
      const key = { type: 'secret', extractable, algorithm: described, usages };
      secrets.set(key, secret);
      return key;
    },
    sign: async (algorithm: Named, key: object, data: Data) => Uint8Array.from(hmac(algorithm, key, data)).buffer,
    verify: async (algorithm: Named, key: object, signature: Data, data: Data) =>
      hmac(algorithm, key, data).join() === listOf(signature).join(),
  };
}
