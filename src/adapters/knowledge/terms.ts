import { stemmer } from 'stemmer';
import { cached } from '../../core/cached.ts';

const unspaced = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
const runs = new RegExp(String.raw`([${unspaced}]+)|(?:(?![${unspaced}])[\p{L}\p{N}\p{M}])+`, 'gu');

const fillers = new Set(
  `a about am an and any are as at be by can could did do does for from had has have how i if in is it its many me much
  my of on or our please should that the their there this to was we were what when where which who why will with would
  you your 的 了 吗 呢 吧 啊 是 在 有 和 与 或 我 你 我们 我的 你的 请问 什么 怎么 怎样 怎么样 如何 哪些 哪里 多少 可以 能 要
  是否 有没有 这 那 这个 那个 一下`.split(/\s+/),
);

/** Such as 4.2.1. As a term of its own, it tells that version from 1.2.4, which has the same parts. */
const dotted = /(?<!\d)\d+(?:\.\d+)+/g;
/** A hyphen at a line's end may split a word or join two, so both the parts and the whole are terms. */
const split = /[-\u2010](?<=(\p{L}{2,40}).)[ \n]\s{0,8}(\p{L}+)/gu;

function normalise(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]|\u00ad\n?/g, '')
    .normalize('NFC')
    .toLowerCase()
    .replace(/['’]s\b/g, '');
}

function pairs(characters: string[]): string[] {
  return characters.slice(1).map((character, index) => characters[index] + character);
}

/**
 * Returns a function that lists the terms to index in a text: word stems, and for scripts without spaces every
 * character and pair of characters. Unlike a dictionary, pairs do not depend on the browser or on what surrounds a word.
 */
export function termReader(): (text: string) => string[] {
  const stems = new Map<string, string>();
  return (text) => {
    const terms: string[] = [];
    const plain = normalise(text).replaceAll('ß', 'ss');
    for (const [word, run] of plain.matchAll(runs)) {
      if (run) {
        const characters = Array.from(run);
        for (const term of characters.concat(pairs(characters))) terms.push(term);
      } else terms.push(cached(stems, word, () => stemmer(word)));
    }
    for (const [, start, end] of plain.matchAll(split)) terms.push(stemmer(`${start}${end}`));
    return terms.concat(plain.match(dotted) ?? []);
  };
}

const words = new Intl.Segmenter('zh', { granularity: 'word' });

/** `prefixes` are tried in order if no chunk has the `term` itself. */
export type QueryTerm = { term: string; prefixes: string[] };

/** The terms to look for. Filler words count only when there is nothing else, so that they alone make no match. */
export function queryTerms(query: string): QueryTerm[] {
  // Segmenting a phrase at a time keeps a pasted page from taking quadratic time.
  const meaningful = query.replace(/[^\s，。]+/g, (phrase) =>
    Array.from(words.segment(phrase), ({ segment }) => (isFiller(segment) ? ' ' : segment)).join(''),
  );
  const terms = searchable(meaningful);
  return [...new Map((terms.length > 0 ? terms : searchable(query)).map((each) => [each.term, each])).values()];
}

/** Capitals mark a name, such as IT or WHO. */
function isFiller(word: string): boolean {
  return fillers.has(word.toLowerCase()) && !/^[A-Z]{2,}$/.test(word);
}

/** Fewer letters start too many words, and a number is not the start of a larger one. */
const usableAsPrefix = /^(?!\d+$).{3}/;

function searchable(text: string): QueryTerm[] {
  const plain = normalise(text);
  const words = [...plain.matchAll(runs)].flatMap(([word, run]): QueryTerm[] => {
    if (run) {
      const characters = Array.from(run);
      return (characters.length > 1 ? pairs(characters) : [run]).map((term) => ({ term, prefixes: [] }));
    }
    // An index stored in format version 1 still has ß.
    return [...new Set([word.replaceAll('ß', 'ss'), word])].map((spelling) => {
      const term = stemmer(spelling);
      return { term, prefixes: [spelling, term].filter((prefix) => usableAsPrefix.test(prefix)) };
    });
  });
  return [...words, ...(plain.match(dotted) ?? []).map((term) => ({ term, prefixes: [`${term}.`] }))];
}
