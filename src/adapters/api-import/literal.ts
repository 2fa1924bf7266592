import { isObject, type Json, type JsonObject, type Path } from '../../core/json.ts';
import { formatTarget } from '../../core/references/parse.ts';
import { isUsableId } from '../../core/references/target.ts';

/** Applies `change` to every string in a value. */
export function mapStrings(value: Json, change: (text: string) => Json): Json {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)]));
}

/** Every string in a value, keys aside. */
export function stringsIn(value: Json): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap(stringsIn) : [];
}

/** An id that braces cannot hold is written as if it were a name, for the caller to replace with the real one. */
export function writeReference(root: string, path: Path, fallback?: Json): string {
  const isOwn = /^(inputs|caller|credentials)$/.test(root);
  const otherwise = fallback === undefined ? '' : ` ?? ${JSON.stringify(fallback)}`;
  return `{{${formatTarget({ root, byName: !isOwn && !isUsableId(root), path })}${otherwise}}}`;
}

/** The shape of a value, without the value. */
export function schemaOf(sample: Json): JsonObject {
  if (sample === null) return {};
  if (Array.isArray(sample)) {
    const [first = {}, ...others] = sample.map(schemaOf);
    return { type: 'array', items: others.every(({ type }) => type === first.type) ? first : {} };
  }
  if (!isObject(sample)) return { type: typeof sample };
  const properties = Object.fromEntries(Object.entries(sample).map(([name, part]) => [name, schemaOf(part)]));
  return { type: 'object', properties, additionalProperties: true };
}
