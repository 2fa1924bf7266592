/** The description to show when an item is found by one of these words. */
export interface Hint {
  keywords: string;
  description: string;
}

export interface Searchable {
  label: string;
  description?: string;
  group?: string;
  /** Further words that find the item, such as its name in the other language. */
  keywords?: string;
  hints?: Hint[];
}

/** Chinese is typed without spaces, so a change of script also ends a word. */
function wordsOf(text: string): string[] {
  const plain = text.normalize('NFKC').toLowerCase();
  return plain.match(/\p{Script=Han}+|[^\s/\p{Script=Han}]+/gu) ?? [];
}

/**
 * The items that hold every word of the query. First come labels that start with it, then labels that hold it, then
 * items with a keyword that starts with one of its words, then items with such a hint.
 */
export function searchItems<T extends Searchable>(items: readonly T[], query: string): T[] {
  const phrase = query.trim().toLowerCase();
  const words = wordsOf(query);
  const isAsked = (keywords = ''): boolean =>
    wordsOf(keywords).some((keyword) => words.some((word) => keyword.startsWith(word)));
  return items
    .flatMap((item) => {
      const { label, description, group, keywords, hints = [] } = item;
      const text = [label, description, group, keywords, ...hints.map((hint) => hint.keywords)].join(' ');
      const plain = text.normalize('NFKC').toLowerCase();
      if (!words.every((word) => plain.includes(word))) return [];
      const at = label.toLowerCase().indexOf(phrase);
      if (at >= 0) return { item, rank: Math.min(at, 1) };
      const hint = hints.find((candidate) => isAsked(candidate.keywords));
      const rank = isAsked(keywords) ? 2 : hint ? 3 : 4;
      return { item: hint ? { ...item, description: hint.description } : item, rank };
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}
