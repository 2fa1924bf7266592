import type { Validator } from '@cfworker/json-schema';
import { convert } from '../flow/fields.ts';
import { propertiesOf, requiredOf, typeOf } from '../flow/json-schema.ts';
import { isObject, own, type Json, type JsonObject } from '../json.ts';

const validators = new WeakMap<JsonObject, Validator>();

async function validatorFor(schema: JsonObject): Promise<Validator> {
  if (!validators.has(schema)) {
    const { Validator } = await import('@cfworker/json-schema');
    // A copy, because the validator marks the schema that it is given.
    validators.set(schema, new Validator(structuredClone(schema), '2019-09', false));
  }
  return validators.get(schema)!;
}

/** Converts a value towards a JSON Schema where that is exact, then validates it. `faults` is empty if it fits. */
export async function conform(given: Json, schema: JsonObject): Promise<{ value: Json; faults: string }> {
  const validator = await validatorFor(schema);
  const value = convertTowards(given, schema, false);
  if (validator.validate(value).valid) return { value, faults: '' };
  const { errors } = validator.validate(convertTowards(given, schema, true));
  const causes = errors.filter(({ keyword }) => !['properties', 'items', '$ref'].includes(keyword));
  const faults = causes.slice(0, 10).map(({ instanceLocation, error }) => {
    const place = decodeURIComponent(instanceLocation.slice(2));
    return place ? `${place}: ${error}` : error;
  });
  return { value, faults: faults.join(' ') };
}

/** An integer too large for a double stays text. With `round` it becomes a number, but only to be validated as one. */
function convertTowards(given: Json, schema: Json | undefined, round: boolean): Json {
  if (!isObject(schema)) return given;
  const type = typeOf(schema);
  if (round && type === 'number' && typeof given === 'string' && /^-?\d{16,}$/.test(given)) return Number(given);
  const value = (type && convert(given, type)) ?? given;
  if (Array.isArray(value)) return value.map((item) => convertTowards(item, schema.items, round));
  if (!isObject(value)) return value;

  const properties = propertiesOf(schema);
  const entries = new Map<string, Json>();
  for (const [name, part] of Object.entries(value)) {
    const property = own(properties, name);
    // Models write null for an optional value that they mean to leave out.
    const omitted = part === null && isObject(property) && property.type && ![property.type].flat().includes('null');
    if (!omitted || requiredOf(schema).includes(name)) entries.set(name, convertTowards(part, property, round));
  }
  for (const [name, property] of Object.entries(properties)) {
    if (!entries.has(name) && isObject(property) && (property.default ?? null) !== null)
      entries.set(name, property.default!);
  }
  return Object.fromEntries(entries);
}
