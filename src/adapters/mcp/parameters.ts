import { propertiesOf } from '../../core/flow/json-schema.ts';
import { canonical, isObject, type Json, type JsonObject } from '../../core/json.ts';

/** Names at the top the parameters that a tool gives only inside its variants, since no others are passed to it. */
export function withAllProperties(schema: JsonObject): JsonObject {
  const variants = [schema.anyOf, schema.oneOf, schema.allOf].flat().filter(isObject);
  if (variants.length === 0) return schema;
  const forms = new Map<string, Map<string, Json>>();
  for (const [name, form] of variants.flatMap((variant) => Object.entries(propertiesOf(withAllProperties(variant))))) {
    forms.set(name, (forms.get(name) ?? new Map<string, Json>()).set(canonical(form), form));
  }
  const found = [...forms].map(([name, distinct]): [string, Json] => {
    const anyOf = [...distinct.values()];
    return [name, anyOf.length > 1 ? { anyOf } : anyOf[0]!];
  });
  return { ...schema, properties: { ...Object.fromEntries(found), ...propertiesOf(schema) } };
}
