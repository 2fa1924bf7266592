/** How text is made safe for each place in a request, so that it stays one value there. */
export const escapes = {
  // Half of a surrogate pair, as left by cutting text short, would make `encodeURIComponent` throw.
  form: (text: string): string => encodeURIComponent(text.toWellFormed()),
  // A path may hold these two as they are, and some APIs look for them undecoded.
  path: (text: string): string => escapes.form(text).replace(/%3A|%40/g, decodeURIComponent),
  json: (text: string): string => JSON.stringify(text).slice(1, -1),
  xml: (text: string): string => text.replace(/[&<>"']/g, (character) => entities[character] ?? character),
  cdata: (text: string): string => text.replaceAll(']]>', ']]]]><![CDATA[>'),
};

export type Escape = keyof typeof escapes;

const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&apos;' };

/** Text as a flow must write it, so that its braces open no reference. */
export function literalText(text: string): string {
  return text.replace(/\{{2,}/g, '{{ "$&" }}');
}
