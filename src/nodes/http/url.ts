import type { Pieces } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import { quote, type Placeholder } from '../../core/references/parse.ts';
import type { Template } from '../../core/references/template.ts';
import { errors } from './errors.ts';
import { asItems, asText, escaped, joined, outline, slice } from './pieces.ts';
import { isCredential, type Read } from './reader.ts';

/** Literal text goes as written. A reference is percent-encoded, except one that opens the URL. */
export function buildUrl({ tree }: Template, read: Read): Pieces {
  const inPath: [at: number, reference: Placeholder][] = [];
  let url: Pieces = [];
  for (const [index, part] of (tree.type === 'text' ? tree.parts : []).entries()) {
    const before = outline(url);
    if (typeof part === 'string') url.push(part);
    else if (index === 0) url.push(...asText(read(part)));
    else if (/[?#]/.test(before)) url.push(...escaped(asText(read(part)), 'form'));
    else {
      inPath.push([before.length, part]);
      url.push(...asItems(read(part), (item) => escaped(item, isCredential(part) ? 'path' : 'form')));
    }
  }
  // A URL parser drops these wherever they stand, and reads a backslash as a slash.
  const clean = (text: string): string => text.replace(/[\t\r\n]/g, '');
  const [path = ''] = outline(url).replaceAll('\\', '/').split(/[?#]/);
  for (const [at, reference] of inPath) {
    const segment = clean(path.slice(path.lastIndexOf('/', at - 1) + 1).replace(/\/.*/s, '')).trim();
    if (/^(?:\.|%2e){0,2}$/i.test(segment)) {
      throw new FlowError(errors.segment({ reference: quote(reference), segment }));
    }
  }
  url = joined([url.map((piece) => (typeof piece === 'string' ? clean(piece) : piece))]);
  const text = outline(url);
  return slice(url, text.length - text.trimStart().length, text.trimEnd().length);
}

/** The fragment is in neither part, as it never reaches a server. */
export function splitUrl(url: Pieces): { address: Pieces; query: Pieces } {
  const [whole = '', address = ''] = /^([^?#]*)[^#]*/.exec(outline(url))!;
  return { address: slice(url, 0, address.length), query: slice(url, address.length + 1, whole.length) };
}

/** Whether a value of the URL stands after a `#` that the author wrote. */
export function fillsFragment({ tree }: Template): boolean {
  const parts = tree.type === 'text' ? tree.parts : [];
  const hash = parts.findIndex((part) => typeof part === 'string' && part.includes('#'));
  return hash >= 0 && parts.slice(hash).some((part) => typeof part !== 'string' && !isCredential(part));
}
