import { FlowError } from '../../core/failure.ts';
import type { Chunk } from '../documents/chunks.ts';
import type { Unread } from '../documents/document.ts';
import { errors } from './errors.ts';
import { termReader } from './terms.ts';

/**
 * One file with its own index. It is plain data that IndexedDB and `postMessage` take as it is, so a base is just a
 * list of these: nothing is rebuilt on loading, and replacing a file touches no other.
 */
export type IndexedFile = {
  name: string;
  chunks: Chunk[];
  /** Unset for a file stored in format version 1, whose reader lost the columns of tables, and more. */
  readerVersion?: 2;
  /** What the file shows and its chunks lack. */
  unread?: Unread[];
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
    readerVersion: 2,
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
  const length = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0)) || 1;
  return values.map((value) => value / length);
}

/** Which chunks hold each term. It is a few flat values, which clone faster than a Map of every term. */
export type Postings = {
  /** The terms in order, end to end, and where each starts. */
  terms: string;
  termStarts: Uint32Array;
  /** For each term, pairs of a chunk's index and the term's count in it, and where each term's pairs start. */
  pairs: Uint32Array;
  pairStarts: Uint32Array;
};

function packPostings(lists: Map<string, number[]>): Postings {
  const terms = [...lists.keys()].sort();
  const sorted = terms.map((term) => lists.get(term)!);
  const pairStarts = startsOf(sorted);
  const pairs = new Uint32Array(pairStarts.at(-1)!);
  sorted.forEach((list, index) => pairs.set(list, pairStarts[index]));
  return { terms: terms.join(''), termStarts: startsOf(terms), pairs, pairStarts };
}

/** Ends with the total length. */
function startsOf(parts: { length: number }[]): Uint32Array {
  const starts = new Uint32Array(parts.length + 1);
  parts.forEach(({ length }, index) => (starts[index + 1] = starts[index]! + length));
  return starts;
}

function termAt({ terms, termStarts }: Postings, index: number): string {
  return terms.slice(termStarts[index], termStarts[index + 1]);
}

/** The index of the first term that does not come before this one. */
function placeOf(postings: Postings, term: string): number {
  let low = 0;
  let high = postings.termStarts.length - 1;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (termAt(postings, middle) < term) low = middle + 1;
    else high = middle;
  }
  return low;
}

function pairsBetween({ pairs, pairStarts }: Postings, from: number, to: number): Uint32Array {
  return pairs.subarray(pairStarts[from], pairStarts[to]);
}

export function postingsOf(postings: Postings, term: string): Uint32Array {
  const place = placeOf(postings, term);
  return pairsBetween(postings, place, termAt(postings, place) === term ? place + 1 : place);
}

/** As if all the terms that start so were one. */
export function postingsOfPrefix(postings: Postings, prefix: string): Uint32Array {
  const pairs = pairsBetween(postings, placeOf(postings, prefix), placeOf(postings, `${prefix}\uffff`));
  const counts = new Map<number, number>();
  for (let at = 0; at < pairs.length; at += 2) counts.set(pairs[at]!, (counts.get(pairs[at]!) ?? 0) + pairs[at + 1]!);
  return Uint32Array.from([...counts].flat());
}
