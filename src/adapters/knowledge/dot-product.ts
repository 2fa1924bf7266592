// JavaScript multiplies one number at a time and WebAssembly four, so this one loop is written in WebAssembly.

/** Sums the products of the numbers at the start of the memory with those at `row`, over `bytes` bytes. */
export type DotProduct = (row: number, bytes: number) => number;

/** What one turn of the loop reads of each vector. */
export const turnBytes = 64;

const [i32, f32, v128] = [0x7f, 0x7d, 0x7b];
const [row, bytes, at, sums] = [0, 1, 2, 3];
const op = {
  loop: [0x03, 0x40],
  repeatIf: [0x0d, 0],
  end: 0x0b,
  get: (local: number) => [0x20, local],
  set: (local: number) => [0x21, local],
  addTurnBytes: [0x41, 0x80 | turnBytes, 0, 0x6a],
  isLess: 0x49,
  add: 0x92,
  loadFour: (offset: number) => [0xfd, 0x00, 2, offset],
  multiplyFour: [0xfd, 0xe6, 0x01],
  addFour: [0xfd, 0xe4, 0x01],
  oneOfFour: (lane: number) => [0xfd, 0x1f, lane],
};

// prettier-ignore
const body = [
  [2, 1, i32, 1, v128], // The locals `at` and `sums`
  op.loop,
    [0, 16, 32, 48].map((offset) => [op.get(at), op.loadFour(offset), op.get(row), op.loadFour(offset), op.multiplyFour]),
    op.addFour, op.addFour, op.addFour, op.get(sums), op.addFour, op.set(sums),
    [at, row].map((local) => [op.get(local), op.addTurnBytes, op.set(local)]),
    op.get(at), op.get(bytes), op.isLess, op.repeatIf,
  op.end,
  [0, 1, 2, 3].map((lane) => [op.get(sums), op.oneOfFour(lane)]), op.add, op.add, op.add,
  op.end,
].flat(3);

const sized = (content: number[]): number[] => [0x80 | (content.length & 127), content.length >> 7, ...content];
const name = (text: string): number[] => sized([...new TextEncoder().encode(text)]);
const section = (id: number, entry: number[]): number[] => [id, ...sized([1, ...entry])];

const binary = [
  [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
  section(1, [0x60, 2, i32, i32, 1, f32]), // The function's type
  section(2, [...name('host'), ...name('memory'), 2, 0, 0]), // The memory, imported
  section(3, [0]), // The function
  section(7, [...name('dot'), 0, 0]), // Its export
  section(10, sized(body)), // Its code
].flat();

export function dotProductOver(memory: WebAssembly.Memory): DotProduct {
  const compiled = new WebAssembly.Module(Uint8Array.from(binary));
  return new WebAssembly.Instance(compiled, { host: { memory } }).exports.dot as DotProduct;
}
