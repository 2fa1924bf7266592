import { cached } from '../../core/cached.ts';
import { propertiesOf, requiredOf, targetOfRef } from '../../core/flow/json-schema.ts';
import { canonical, isObject, type Json, type JsonObject } from '../../core/json.ts';

/** Names at the top the parameters that a tool gives only behind a `$ref` or in variants, since no others are passed to it. */
export function withAllProperties(root: JsonObject): JsonObject {
  const lift = (part: JsonObject, above: readonly Json[]): JsonObject => {
    const { $ref, ...beside } = part;
    const target = targetOfRef(root, $ref);
    if (!isObject(target) || above.includes(target)) return withVariants(part, (variant) => lift(variant, above));
    const merged: JsonObject = { ...target, ...beside };
    if (target.properties) merged.properties = { ...propertiesOf(target), ...propertiesOf(beside) };
    if (target.required) merged.required = [...new Set([...requiredOf(target), ...requiredOf(beside)])];
    return lift(merged, [...above, target]);
  };
  return lift(root, [root]);
}

function withVariants(schema: JsonObject, lift: (variant: JsonObject) => JsonObject): JsonObject {
  const variants = [schema.anyOf, schema.oneOf, schema.allOf].flat().filter(isObject);
  if (variants.length === 0) return schema;
  const forms = new Map<string, Map<string, Json>>();
  for (const [name, form] of variants.flatMap((variant) => Object.entries(propertiesOf(lift(variant)))))
    cached(forms, name, () => new Map()).set(canonical(form), form);
  const found = [...forms].map(([name, distinct]): [string, Json] => {
    const anyOf = [...distinct.values()];
    return [name, anyOf.length > 1 ? { anyOf } : anyOf[0]!];
  });
  return { ...schema, properties: { ...Object.fromEntries(found), ...propertiesOf(schema) } };
}
