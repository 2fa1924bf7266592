import type { Failure } from '../../core/failure.ts';
import { convert } from '../../core/flow/convert.ts';
import { flagsFor, propertiesOf, schemaType, targetOfRef } from '../../core/flow/json-schema.ts';
import { isObject, toText, type Json, type JsonObject, objectOf } from '../../core/json.ts';
import { errors } from './errors.ts';

/** An OpenAPI document, and the notes on the operation that is being read. */
export type Reading = { document: JsonObject; notes: Failure[] };

/** Follows `$ref`s to an object. One that leads nowhere, or in a circle, gives an empty object. */
export function follow(reading: Reading, start: Json | undefined): JsonObject {
  const seen = new Set<string>();
  let value = start;
  while (isObject(value) && typeof value.$ref === 'string') {
    const ref = value.$ref;
    value = ref.startsWith('#/') && !seen.has(ref) ? targetOfRef(reading.document, ref) : undefined;
    seen.add(ref);
    if (value === undefined) reading.notes.push(errors.openApiRef({ ref }));
  }
  return objectOf(value);
}

const bounds = ['minimum', 'maximum', 'multipleOf', 'minLength', 'maxLength', 'minItems', 'maxItems'];
const copied = ['type', 'description', 'enum', 'const', 'default', 'format', 'pattern', 'uniqueItems', ...bounds];

/** Schemas that refer to each other can expand without bound, and a model pays for every word. */
const mostSchemas = 300;

/** A schema as plain JSON Schema without `$ref`s. It is filled breadth first, and cut where it repeats or grows too large. */
export function toJsonSchema(reading: Reading, root: Json | undefined): JsonObject {
  const queue: { source: JsonObject; target: JsonObject; above: JsonObject[] }[] = [];
  const add = (written: Json | undefined, above: JsonObject[]): JsonObject => {
    const source = follow(reading, written);
    const target = ownKeywords(source);
    if (isObject(written) && typeof written.description === 'string') target.description = written.description;
    if (!above.includes(source) && queue.length < mostSchemas)
      queue.push({ source, target, above: [...above, source] });
    // Its properties are not listed, so none may be refused.
    else delete target.additionalProperties;
    return target;
  };
  const result = add(root, []);
  for (const { source, target, above } of queue) {
    const properties = Object.entries(propertiesOf(source));
    const readOnly = new Set<Json>(properties.flatMap(([name, part]) => (follow(reading, part).readOnly ? name : [])));
    const writable = properties.filter(([name]) => !readOnly.has(name));
    if (writable.length > 0)
      target.properties = Object.fromEntries(writable.map(([name, part]) => [name, add(part, above)]));
    if (Array.isArray(source.required)) target.required = source.required.filter((name) => !readOnly.has(name));
    if (isObject(source.items)) target.items = add(source.items, above);
    if (isObject(source.additionalProperties)) target.additionalProperties = add(source.additionalProperties, above);
    if (Array.isArray(source.allOf)) target.allOf = source.allOf.map((part) => add(part, above));
    // Alternatives that were cut may overlap, which `oneOf` would refuse.
    const alternatives = source.anyOf ?? source.oneOf;
    if (Array.isArray(alternatives)) target.anyOf = alternatives.map((part) => add(part, above));
  }
  return result;
}

function ownKeywords(source: JsonObject): JsonObject {
  const schema = Object.fromEntries(Object.entries(source).filter(([key]) => copied.includes(key)));
  // Documents hold types such as `file` or `int`, and Java's patterns, which no argument could be checked against.
  if (![schema.type].flat().every((type) => schemaType.test(toText(type)))) delete schema.type;
  if (typeof schema.pattern !== 'string' || flagsFor(schema.pattern) === undefined) delete schema.pattern;
  if (!Array.isArray(schema.enum)) delete schema.enum;
  // Generators also write a bound as text or null, against which no argument could be checked.
  for (const key of bounds) {
    const bound = convert(schema[key] ?? '', 'number');
    if (typeof bound === 'number') schema[key] = bound;
    else delete schema[key];
  }
  // Providers refuse an array without `items`.
  if (schema.type === 'array') schema.items = {};
  if (typeof source.additionalProperties === 'boolean') schema.additionalProperties = source.additionalProperties;
  if (source.nullable === true && schema.type) schema.type = [schema.type, 'null'].flat();
  for (const [exclusive, bound] of Object.entries({ exclusiveMinimum: 'minimum', exclusiveMaximum: 'maximum' })) {
    const limit = source[exclusive] === true ? schema[bound] : source[exclusive];
    if (typeof limit === 'number') schema[exclusive] = limit;
  }
  return schema;
}
