export function unitVector(vector: ArrayLike<number>): Float32Array {
  const values = new Float32Array(vector);
  const length = Math.sqrt(dotProduct(values, values)) || 1;
  return values.map((value) => value / length);
}

export function dotProduct(first: Float32Array, second: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < first.length; index++) sum += first[index]! * second[index]!;
  return sum;
}
