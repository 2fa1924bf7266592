import { cached } from '../../../core/cached.ts';
import { describeValue } from '../../../core/files/file.ts';
import { toText, type Json } from '../../../core/json.ts';
import { isExpression, parseText } from '../../../core/references/parse.ts';
import { peek, type Scope } from '../../../core/references/resolve.ts';
import type { Reference } from '../../../core/references/target.ts';

const longest = 400;
// An output may be megabytes, and is asked for again with every keystroke.
const starts = new WeakMap<object, string>();

/** The start of a value as text. A file is its name. */
export function startOf(value: Json): string {
  if (typeof value !== 'object' || value === null) return toText(value).slice(0, longest);
  return cached(starts, value, () => describeValue(value).slice(0, longest));
}

function valueOf(reference: Reference, scope: Scope): Json | undefined {
  const found = peek(reference, scope);
  return reference.fallback === undefined ? found : (found ?? reference.fallback);
}

/** A text with the braces that have a value filled in. Undefined when none has. `results` are by expression. */
export function previewText(text: string, scope: Scope, results?: ReadonlyMap<string, Json>): string | undefined {
  let filled = false;
  const pieces = parseText(text).parts.map((part) => {
    if (typeof part === 'string') return part;
    const value = isExpression(part) ? results?.get(part.source) : valueOf(part, scope);
    filled ||= value !== undefined;
    return value === undefined ? text.slice(part.start, part.end) : startOf(value);
  });
  return filled ? pieces.join('').slice(0, 5 * longest) : undefined;
}
