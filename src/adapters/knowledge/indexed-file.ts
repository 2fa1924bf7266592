import { FlowError } from '../../core/failure.ts';
import type { Chunk } from '../documents/chunks.ts';
import { errors } from './errors.ts';
import { packPostings, type Postings } from './postings.ts';
import { termReader } from './terms.ts';

/**
 * One file with its own index. It is plain data that IndexedDB and `postMessage` take as it is, so a base is just a
 * list of these: nothing is rebuilt on loading, and replacing a file touches no other.
 */
export type IndexedFile = {
  name: string;
  chunks: Chunk[];
  /** The number of terms in each chunk, and their sum. */
  lengths: Uint32Array;
  totalLength: number;
  postings: Postings;
  /** One vector of length 1 for each chunk, end to end. */
  vectors?: { model: string; values: Float32Array };
};

/** What a chunk is found by, and so also what to embed. */
export function searchText({ heading, text }: Chunk): string {
  return heading ? `${heading}\n${text}` : text;
}

export function indexFile(name: string, chunks: Chunk[], onProgress?: (done: number) => void): IndexedFile {
  const readTerms = termReader();
  const lists = new Map<string, number[]>();
  const lengths = Uint32Array.from(chunks, (chunk, index) => {
    if (index % 250 === 0) onProgress?.(index);
    const found = readTerms(searchText(chunk));
    for (const term of found) {
      const list = lists.get(term);
      if (!list) lists.set(term, [index, 1]);
      else if (list[list.length - 2] === index) list[list.length - 1]!++;
      else list.push(index, 1);
    }
    return found.length;
  });
  return {
    name,
    chunks,
    lengths,
    totalLength: lengths.reduce((sum, length) => sum + length, 0),
    postings: packPostings(lists),
  };
}

/** A base with this file added, in place of any earlier one of the same name. */
export function withFile(files: readonly IndexedFile[], file: IndexedFile): IndexedFile[] {
  return [...files.filter(({ name }) => name !== file.name), file];
}

/** Adds the embedding of each chunk's `searchText`, in chunk order. */
export function withVectors(file: IndexedFile, model: string, vectors: readonly ArrayLike<number>[]): IndexedFile {
  const size = vectors[0]?.length ?? 0;
  if (size === 0 || vectors.length !== file.chunks.length || vectors.some(({ length }) => length !== size)) {
    throw new FlowError(errors.vectors({ file: file.name }));
  }
  const values = new Float32Array(size * vectors.length);
  vectors.forEach((vector, index) => values.set(unitVector(vector), index * size));
  return { ...file, vectors: { model, values } };
}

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
