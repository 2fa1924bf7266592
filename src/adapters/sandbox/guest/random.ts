import type { Ask } from './ask.ts';
import { bytesOf } from './encoding.ts';

export function createRandom(ask: Ask): { random: () => number; crypto: object } {
  let state: Uint32Array | undefined;

  // The sfc32 generator. A whole run follows from its 128-bit seed, which is all that a recording needs to keep.
  function next(): number {
    state ??= Uint32Array.from(ask<number[]>('seed'));
    const result = (state[0]! + state[1]! + state[3]!++) >>> 0;
    state[0] = state[1]! ^ (state[1]! >>> 9);
    state[1] = state[2]! + (state[2]! << 3);
    state[2] = ((state[2]! << 21) | (state[2]! >>> 11)) + result;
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
