export default (ask) => {
  let state;

  // The sfc32 generator. A whole run follows from its 128-bit seed, which is all that a recording needs to keep.
  function next() {
    state ??= Uint32Array.from(ask('seed'));
    const result = (state[0] + state[1] + state[3]++) >>> 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + result;
    return result;
  }

  function getRandomValues(array) {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    for (let index = 0; index < bytes.length; index++) bytes[index] = next();
    return array;
  }

  const randomUUID = () =>
    'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (mark) =>
      (mark === 'x' ? next() % 16 : 8 + (next() % 4)).toString(16),
    );

  return {
    random: () => ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53,
    crypto: { getRandomValues, randomUUID },
  };
};
