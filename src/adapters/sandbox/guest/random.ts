import type { Ask } from './ask.ts';
import { bytesOf } from './encoding.ts';

export function createRandom(ask: Ask): { random: () => number; crypto: object } {
  let [a, b, c, counter] = [0, 0, 0, 0];
  let isSeeded = false;

  // The sfc32 generator. A whole run follows from its 128-bit seed, which is all that a recording needs to keep.
  function next(): number {
    if (!isSeeded) [a, b, c, counter] = ask<[number, number, number, number]>('seed');
    isSeeded = true;
    const result = (a + b + counter++) >>> 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + result) | 0;
    return result;
  }

  function getRandomValues(array: ArrayBufferView): ArrayBufferView {
    const bytes = bytesOf(array);
    for (let index = 0; index < bytes.length; index++) bytes[index] = next();
    return array;
  }

  const randomUUID = (): string =>
    'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (mark) =>
      (mark === 'x' ? next() % 16 : 8 + (next() % 4)).toString(16),
    );

  return {
    random: () => ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53,
    crypto: { getRandomValues, randomUUID },
  };
}
