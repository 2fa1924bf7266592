import { dotProductOver, turnBytes, type DotProduct } from './dot-product.ts';

type Workspace = { memory: WebAssembly.Memory; dot: DotProduct };

const pageBytes = 65_536;
/** Vectors are copied in a few at a time, so that they stay in the processor's cache and no second copy is kept. */
const batch = 16;
let workspace: Workspace | undefined;

export function unitVector(vector: ArrayLike<number>): Float32Array {
  const values = new Float32Array(vector);
  let squares = 0;
  for (let index = 0; index < values.length; index++) squares += values[index]! * values[index]!;
  const length = Math.sqrt(squares) || 1;
  for (let index = 0; index < values.length; index++) values[index]! /= length;
  return values;
}

/** Fills `products` with the product of `query` and each vector in `values`. */
export function writeProducts(query: Float32Array, values: Float32Array, products: Float64Array): void {
  const { memory, dot } = (workspace ??= createWorkspace());
  const size = query.length;
  // The query is padded with zeros, so what the loop reads past the end of a vector adds nothing.
  const queryBytes = Math.ceil(query.byteLength / turnBytes) * turnBytes;
  const missing = queryBytes * (batch + 2) - memory.buffer.byteLength;
  if (missing > 0) memory.grow(Math.ceil(missing / pageBytes));
  const numbers = new Float32Array(memory.buffer);
  numbers.fill(0, size, queryBytes / 4).set(query);
  for (let row = 0; row < products.length; row++) {
    const place = row % batch;
    if (place === 0) numbers.set(values.subarray(row * size, (row + batch) * size), queryBytes / 4);
    products[row] = dot(queryBytes + place * size * 4, queryBytes);
  }
}

function createWorkspace(): Workspace {
  const memory = new WebAssembly.Memory({ initial: 1 });
  return { memory, dot: dotProductOver(memory) };
}
