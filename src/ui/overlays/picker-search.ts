export interface Searchable {
  label: string;
  description?: string;
  group?: string;
  /** Further words that find the item, such as its name in the other language. */
  keywords?: string;
}

/** The items that hold every word of the query. Labels that start with it come first, then labels that hold it. */
export function searchItems<T extends Searchable>(items: readonly T[], query: string): T[] {
  const phrase = query.trim().toLowerCase();
  const words = phrase.split(/\s+/);
  const rank = ({ label }: T): number => {
    const at = label.toLowerCase().indexOf(phrase);
    return at < 0 ? 2 : Math.min(at, 1);
  };
  return items
    .filter(({ label, description, group, keywords }) => {
      const text = [label, description, group, keywords].join(' ').toLowerCase();
      return words.every((word) => text.includes(word));
    })
    .sort((a, b) => rank(a) - rank(b));
}
