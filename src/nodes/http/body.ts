import { FlowError } from '../../core/failure.ts';
import { isObject, toText, tryParseJson } from '../../core/json.ts';
import type { Part } from '../../core/references/parse.ts';
import { resolveReference, resolveTree, type Scope } from '../../core/references/resolve.ts';
import type { Template } from '../../core/references/template.ts';
import { errors } from './errors.ts';
import { encodePairs, percentEncode } from './url.ts';

export const contentTypes = {
  json: 'application/json',
  form: 'application/x-www-form-urlencoded',
  text: 'text/plain; charset=utf-8',
} as const;

export type BodyType = keyof typeof contentTypes;

export function isBlank({ source }: Template): boolean {
  return source === null || (typeof source === 'string' && !source.trim());
}

export function buildBody({ tree }: Template, type: BodyType, scope: Scope): string {
  if (type === 'json' && tree.type === 'text') return fillJson(tree.parts, scope);
  const value = resolveTree(tree, scope);
  if (type === 'json') return JSON.stringify(value);
  if (type === 'form' && isObject(value)) return encodePairs(value);
  if (type === 'text' || tree.type !== 'text') return toText(value);
  const encode = (part: Part): string =>
    typeof part === 'string' ? part : percentEncode(toText(resolveReference(part, scope)));
  return tree.parts.map(encode).join('');
}

/** A reference is escaped text inside quotes, and one whole JSON value outside them. */
function fillJson(parts: readonly Part[], scope: Scope): string {
  let body = '';
  let inString = false;
  for (const part of parts) {
    if (typeof part === 'string') {
      for (const [mark] of part.matchAll(/\\.|"/gs)) if (mark === '"') inString = !inString;
      body += part;
    } else {
      const value = resolveReference(part, scope);
      body += inString ? JSON.stringify(toText(value)).slice(1, -1) : JSON.stringify(value);
    }
  }
  if (tryParseJson(body) === undefined) throw new FlowError(errors.badJson({ body: body.slice(0, 200) }));
  return body;
}
