import type { Span } from '../engine/span.ts';
import type { Failure } from '../failure.ts';
import { convert } from '../flow/fields.ts';
import { propertiesOf, requiredOf, targetOfRef, typeOf } from '../flow/json-schema.ts';
import { listFailures } from '../flow/restore.ts';
import { copyOf, isObject, own, type Json, type JsonObject } from '../json.ts';
import { onDemand } from '../on-demand.ts';

const validator = onDemand(() => import('./validate.ts'));

/** `faults` is unset if the value fits. */
export type Conformed = { value: Json; faults?: Failure };

/** Converts a value towards a JSON Schema where that is exact, then validates it. */
export async function conform(given: Json, schema: JsonObject, span: Span): Promise<Conformed> {
  const { findFaults } = await validator();
  const faults = await findFaults(convertTowards(given, schema, true), schema, span);
  return {
    value: convertTowards(given, schema, false),
    ...(faults.length > 0 && { faults: listFailures(faults, 10) }),
  };
}

/** An integer too large for a double stays text. With `round` it becomes a number, but only to be validated as one. */
function convertTowards(whole: Json, root: JsonObject, round: boolean): Json {
  const follow = (schema: Json | undefined): JsonObject => {
    const target = (isObject(schema) && targetOfRef(root, schema.$ref)) || schema;
    return isObject(target) ? target : {};
  };

  function visit(given: Json, schema: JsonObject): Json {
    const type = typeOf(schema);
    if (round && type === 'number' && typeof given === 'string' && /^-?\d{16,}$/.test(given)) return Number(given);
    const value = (type && convert(given, type)) ?? given;
    // Beside `prefixItems`, `items` describes only the rest.
    if (Array.isArray(value))
      return schema.prefixItems ? value : value.map((item) => visit(item, follow(schema.items)));
    if (!isObject(value) || !schema.properties) return value;

    const properties = propertiesOf(schema);
    const required = new Set(requiredOf(schema));
    const entries = new Map<string, Json>();
    for (const [name, part] of Object.entries(value)) {
      const property = follow(own(properties, name));
      // Models write null for an optional value that they mean to leave out.
      const omitted = part === null && property.type && ![property.type].flat().includes('null');
      if (!omitted || required.has(name)) entries.set(name, visit(part, property));
    }
    for (const [name, property] of Object.entries(properties)) {
      if (!entries.has(name) && isObject(property) && (property.default ?? null) !== null)
        entries.set(name, copyOf(property.default!));
    }
    return Object.fromEntries(entries);
  }

  return visit(whole, follow(root));
}
