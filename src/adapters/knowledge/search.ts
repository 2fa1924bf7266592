import type { KnowledgeChunk } from '../../core/engine/host.ts';
import { type IndexedFile, type Postings, unitVector, postingsOf, postingsOfPrefix } from './indexed-file.ts';
import { queryTerms, type QueryTerm } from './terms.ts';

export type Query = {
  query: string;
  topK: number;
  /** The query's embedding. Files embedded with another model, or none, are found by keyword alone. */
  vector?: { model: string; values: ArrayLike<number> };
};

/** `start` counts the chunks of the files before this one. */
type PlacedFile = { file: IndexedFile; start: number };

/** `at` counts chunks through all files. */
type Hit = { at: number; score: number };

// The usual constants of BM25 and of reciprocal rank fusion.
const k1 = 1.2;
const b = 0.75;
const rankOffset = 60;
/** How far down each ranking a hybrid search looks. */
const fusionDepth = 50;
/** Every chunk is somewhat near any query, so without a floor nothing would ever be "no match". */
const leastSimilarity = 0.2;

/** The best chunks, best first; none when nothing matches. */
export function search(files: readonly IndexedFile[], { query, topK, vector }: Query): KnowledgeChunk[] {
  let count = 0;
  const placed = files.map((file) => ({ file, start: (count += file.chunks.length) - file.chunks.length }));
  const keywords = keywordScores(placed, count, query);
  const depth = Math.max(topK, fusionDepth);
  const hits = vector
    ? fuse([best(keywords, depth, 0), best(similarities(placed, count, vector), depth, leastSimilarity)])
    : best(keywords, topK, 0);
  return hits.slice(0, topK).map(({ at, score }) => {
    const { file, start } = placed.findLast((each) => each.start <= at)!;
    return { ...file.chunks[at - start]!, file: file.name, score: Number(score.toPrecision(4)) };
  });
}

function keywordScores(files: PlacedFile[], count: number, query: string): Float64Array {
  const scores = new Float64Array(count);
  const lengthWeight = (k1 * b * scores.length) / files.reduce((sum, { file }) => sum + file.totalLength, 0);
  for (const term of queryTerms(query)) {
    const found = holdersOf(files, term);
    const holders = found.reduce((sum, { list }) => sum + list.length / 2, 0);
    const weight = (k1 + 1) * Math.log(1 + (scores.length - holders + 0.5) / (holders + 0.5));
    for (const { list, lengths, start } of found) {
      for (let at = 0; at < list.length; at += 2) {
        const chunk = list[at]!;
        const times = list[at + 1]!;
        scores[start + chunk]! += (weight * times) / (times + k1 * (1 - b) + lengthWeight * lengths[chunk]!);
      }
    }
  }
  return scores;
}

/** The postings of the whole word, or if no file has it, of the words that start like it. */
function holdersOf(
  files: PlacedFile[],
  { term, prefixes }: QueryTerm,
): { list: Uint32Array; lengths: Uint32Array; start: number }[] {
  const lookUps = [
    (postings: Postings) => postingsOf(postings, term),
    ...prefixes.map((prefix) => (postings: Postings) => postingsOfPrefix(postings, prefix)),
  ];
  for (const lookUp of lookUps) {
    const found = files.map(({ file, start }) => ({ list: lookUp(file.postings), lengths: file.lengths, start }));
    if (found.some(({ list }) => list.length > 0)) return found;
  }
  return [];
}

function similarities(files: PlacedFile[], count: number, vector: Required<Query>['vector']): Float64Array {
  const scores = new Float64Array(count);
  const query = Float64Array.from(unitVector(vector.values));
  for (const {
    file: { chunks, vectors },
    start,
  } of files) {
    if (vectors?.model !== vector.model || vectors.values.length !== chunks.length * query.length) continue;
    dotProducts(query, vectors.values, scores.subarray(start, start + chunks.length));
  }
  return scores;
}

/**
 * Fills `products` with the query times each vector. Eight vectors share a pass, which takes half the time: each
 * addition to a sum has to wait for the one before, but separate sums do not wait for each other.
 */
function dotProducts(query: Float64Array, vectors: Float32Array, products: Float64Array): void {
  const size = query.length;
  const grouped = products.length - (products.length % 8);
  for (let first = 0; first < grouped; first += 8) {
    let [s0, s1, s2, s3, s4, s5, s6, s7] = [0, 0, 0, 0, 0, 0, 0, 0];
    for (let index = 0, at = first * size; index < size; index++, at++) {
      const factor = query[index]!;
      s0 += factor * vectors[at]!;
      s1 += factor * vectors[at + size]!;
      s2 += factor * vectors[at + 2 * size]!;
      s3 += factor * vectors[at + 3 * size]!;
      s4 += factor * vectors[at + 4 * size]!;
      s5 += factor * vectors[at + 5 * size]!;
      s6 += factor * vectors[at + 6 * size]!;
      s7 += factor * vectors[at + 7 * size]!;
    }
    products.set([s0, s1, s2, s3, s4, s5, s6, s7], first);
  }
  for (let vector = grouped; vector < products.length; vector++) {
    let sum = 0;
    for (let index = 0; index < size; index++) sum += query[index]! * vectors[vector * size + index]!;
    products[vector] = sum;
  }
}

/** Sorts only a short list of candidates, since a common word scores nearly every chunk. */
function best(scores: Float64Array, count: number, floor: number): Hit[] {
  let hits: Hit[] = [];
  let bar = floor;
  for (let at = 0; at < scores.length; at++) {
    const score = scores[at]!;
    if (score > bar && hits.push({ at, score }) > 2 * count) {
      hits = hits.sort(byScore).slice(0, count);
      bar = hits.at(-1)?.score ?? Infinity;
    }
  }
  return hits.sort(byScore).slice(0, count);
}

function fuse(rankings: Hit[][]): Hit[] {
  const scores = new Map<number, number>();
  for (const hits of rankings) {
    hits.forEach(({ at }, rank) => scores.set(at, (scores.get(at) ?? 0) + 1 / (rankOffset + rank + 1)));
  }
  return Array.from(scores, ([at, score]) => ({ at, score })).sort(byScore);
}

function byScore(first: Hit, second: Hit): number {
  return second.score - first.score;
}
