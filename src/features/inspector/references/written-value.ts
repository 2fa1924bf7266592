import { convert } from '../../../core/flow/convert.ts';
import type { FieldType } from '../../../core/flow/types.ts';
import { tryParseJson, type Json } from '../../../core/json.ts';

/**
 * `any` takes whatever the text spells: `42` is a number, `"42"` and `007` are text.
 * `quotable` is text that may be written in quotes, which are then not part of it.
 */
export type ValueType = FieldType | 'any' | 'quotable';

/** The value that a field's text stands for. Text that does not fit the type stays text, and is reported as such. */
export function readValue(text: string, type: ValueType): Json {
  if (type === 'text' || type === 'datetime') return text;
  if (type !== 'any' && type !== 'quotable') return convert(text, type) ?? text;
  const value = tryParseJson(text);
  if (type === 'quotable') return typeof value === 'string' ? value : text;
  const exact = typeof value === 'object' || JSON.stringify(value) === text;
  return value !== undefined && exact ? value : text;
}

export function writeValue(value: Json | undefined, type: ValueType, indent?: number): string {
  if (value === undefined || (value === null && type !== 'any')) return '';
  const takesQuotes = type === 'any' || type === 'quotable';
  if (typeof value === 'string' && (!takesQuotes || readValue(value, type) === value)) return value;
  return JSON.stringify(value, null, indent);
}
