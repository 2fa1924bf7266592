// What both sides of a bridge must agree on.

const formatting = ['format', 'formatToParts', 'formatRange', 'formatRangeToParts'];

export const intlMethods: Record<string, string[]> = {
  Collator: [],
  DateTimeFormat: formatting,
  DisplayNames: ['of'],
  ListFormat: ['format', 'formatToParts'],
  NumberFormat: formatting,
  PluralRules: ['select', 'selectRange'],
  RelativeTimeFormat: ['format', 'formatToParts'],
  Segmenter: ['segment'],
};

export const urlParts = 'href origin protocol username password host hostname port pathname search hash'.split(' ');

/** The global through which a marked script hands over promises that it does not await. */
export const looseName = '__loose';
