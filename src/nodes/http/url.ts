import { FlowError } from '../../core/failure.ts';
import { toText, type JsonObject } from '../../core/json.ts';
import { wellFormed } from '../../core/text.ts';
import { formatTarget, type Part, type Reference } from '../../core/references/parse.ts';
import { resolveReference, type Scope } from '../../core/references/resolve.ts';
import type { Template } from '../../core/references/template.ts';
import { errors } from './errors.ts';

/** Half of a surrogate pair, as left by cutting text short, would make `encodeURIComponent` throw. */
export function percentEncode(text: string): string {
  return encodeURIComponent(wellFormed(text));
}

/** Literal text goes as written. A reference is percent-encoded, except one that opens the URL. */
export function buildUrl({ tree }: Template, scope: Scope): string {
  const parts: Part[] = tree.type === 'text' ? tree.parts : [];
  const inserted: [at: number, reference: Reference][] = [];
  let url = '';
  for (const [index, part] of parts.entries()) {
    if (typeof part === 'string') url += part;
    else if (index === 0) url += toText(resolveReference(part, scope));
    else {
      inserted.push([url.length, part]);
      url += percentEncode(toText(resolveReference(part, scope)));
    }
  }
  // A URL parser drops these wherever they stand, and reads a backslash as a slash.
  const clean = (text: string): string => text.replace(/[\t\r\n]/g, '').trim();
  const [path = ''] = url.replaceAll('\\', '/').split(/[?#]/);
  for (const [at, reference] of inserted) {
    if (at > path.length) break;
    const segment = clean(path.slice(path.lastIndexOf('/', at - 1) + 1).split('/')[0]!);
    if (/^(?:\.|%2e){0,2}$/i.test(segment)) {
      throw new FlowError(errors.segment({ reference: `{{${formatTarget(reference)}}}`, segment }));
    }
  }
  return clean(url);
}

/** A list repeats its name, and null leaves it out. */
export function encodePairs(values: JsonObject): string {
  const pairs = Object.entries(values).flatMap(([name, value]) =>
    [value].flat().flatMap((item) => (item === null ? [] : `${percentEncode(name)}=${percentEncode(toText(item))}`)),
  );
  return pairs.join('&');
}

export function queryOf(url: string): URLSearchParams {
  return new URLSearchParams(/^[^?#]*\?([^#]*)/.exec(url)?.[1]);
}

export function withQuery(url: string, values: JsonObject): string {
  const query = encodePairs(values);
  if (!query) return url;
  const [base = ''] = url.split('#');
  return base + (/[?&]$/.test(base) ? '' : base.includes('?') ? '&' : '?') + query;
}
