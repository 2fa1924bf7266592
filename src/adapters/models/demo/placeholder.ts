import { propertiesOf, targetOfRef } from '../../../core/flow/json-schema.ts';
import { isObject, own, type Json, type JsonObject, listOf } from '../../../core/json.ts';

const formats: Record<string, string> = {
  'date-time': '1970-01-01T00:00:00Z',
  date: '1970-01-01',
  time: '00:00:00Z',
  email: 'placeholder@example.invalid',
  uri: 'https://example.invalid/placeholder',
  uuid: '00000000-0000-4000-8000-000000000000',
};
/** Ends a schema that contains itself. */
const deepest = 6;

/** The emptiest value that a JSON Schema allows, with `label` for any free text. It cannot meet a `pattern`. */
export function placeholder(root: JsonObject, label: string): Json {
  function fill(schema: Json | undefined, depth: number): Json {
    if (!isObject(schema) || depth > 2 * deepest) return null;
    const { $ref, anyOf, oneOf, allOf, ...rest } = schema;
    const choices = listOf(anyOf ?? oneOf);
    const parts = [targetOfRef(root, $ref), choices.at(depth < deepest ? 0 : -1), ...listOf(allOf)].filter(isObject);
    if (parts.length > 0) return fill([rest, ...parts].reduce(merge), depth + 1);
    if (schema.const !== undefined) return schema.const;
    if (Array.isArray(schema.enum)) return schema.enum[0] ?? null;
    const type = listOf(schema.type)[0] ?? schema.type ?? (schema.properties ? 'object' : 'string');
    if (type === 'string') return text(schema, label);
    if (type === 'number' || type === 'integer') return nearestToZero(schema);
    const length = Math.min(bound(schema.minItems, 0), 100);
    if (type === 'array') return Array.from({ length }, () => fill(schema.items ?? {}, depth + 1));
    if (type !== 'object') return type === 'boolean' ? false : null;
    const properties = propertiesOf(schema);
    const names = [...(depth < deepest ? Object.keys(properties) : []), ...(listOf(schema.required) as string[])];
    return Object.fromEntries(names.map((name) => [name, fill(own(properties, name) ?? {}, depth + 1)]));
  }

  return fill(root, 0);
}

function merge(first: JsonObject, second: JsonObject): JsonObject {
  const merged = { ...first, ...second };
  return merged.properties ? { ...merged, properties: { ...propertiesOf(first), ...propertiesOf(second) } } : merged;
}

function text({ format, minLength, maxLength }: JsonObject, label: string): string {
  const known = typeof format === 'string' ? own(formats, format) : undefined;
  return known ?? label.padEnd(Math.min(bound(minLength, 0), 10_000), '.').slice(0, bound(maxLength, Infinity));
}

function nearestToZero(schema: JsonObject): number {
  const step = bound(schema.multipleOf, 1);
  const [above, below] = [bound(schema.exclusiveMinimum, -Infinity), bound(schema.exclusiveMaximum, Infinity)];
  const low = Math.max(above, bound(schema.minimum, -Infinity));
  const high = Math.min(below, bound(schema.maximum, Infinity));
  const near = Math.round(Math.min(Math.max(0, low), high) / step) * step;
  const allowed = (value: number): boolean => value >= low && value <= high && value > above && value < below;
  return [near, near + step, near - step].find(allowed) ?? (low + high) / 2;
}

function bound(value: Json | undefined, fallback: number): number {
  return typeof value === 'number' ? value : fallback;
}
