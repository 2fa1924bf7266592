/** Which chunks hold each term. It is a few flat values, which clone faster than a Map of every term. */
export type Postings = {
  /** The terms in order, end to end, and where each starts. */
  terms: string;
  termStarts: Uint32Array;
  /** For each term, pairs of a chunk's index and the term's count in it, and where each term's pairs start. */
  pairs: Uint32Array;
  pairStarts: Uint32Array;
};

export function packPostings(lists: Map<string, number[]>): Postings {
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

export function postingsOf({ terms, termStarts, pairs, pairStarts }: Postings, term: string): Uint32Array | undefined {
  let low = 0;
  let high = termStarts.length - 1;
  while (low < high) {
    const middle = (low + high) >>> 1;
    const found = terms.slice(termStarts[middle], termStarts[middle + 1]);
    if (found === term) return pairs.subarray(pairStarts[middle], pairStarts[middle + 1]);
    if (found < term) low = middle + 1;
    else high = middle;
  }
  return undefined;
}
