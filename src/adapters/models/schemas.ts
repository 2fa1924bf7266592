import type { ToolSpec } from '../../core/agent/message.ts';
import type { ModelRequest } from '../../core/engine/host.ts';
import { propertiesOf, requiredOf } from '../../core/flow/json-schema.ts';
import { isObject, type Json, type JsonObject, objectOf, listOf } from '../../core/json.ts';
import type { Dialect } from './presets.ts';
import { isOpenObject, noted, simplify } from './simple-schema.ts';

// Whatever a provider is not told here is still enforced: the engine validates against the whole schema.

export function toolFor({ name, description, parameters }: ToolSpec, dialect: Dialect): JsonObject {
  const schema = schemaFor({ type: 'object', properties: {}, ...parameters }, dialect);
  if (dialect.openObjects) return { name, description, parameters: { properties: {}, ...schema } };
  return isOpenObject(schema) ? { name, description } : { name, description, parameters: openObjectsAsText(schema) };
}

export type OutputFormat =
  { type: 'json_object' } | { type: 'json_schema'; name: string; schema: Json; strict: boolean };

/** The strongest way this provider has to hold the model to the request's schema. */
export function outputFormat(
  { outputSchema, tools, system }: ModelRequest,
  dialect: Dialect,
): OutputFormat | undefined {
  const type = dialect.structuredOutput;
  if (type === 'none' || outputSchema?.type !== 'object') return undefined;
  if (tools.length > 0 && !dialect.structuredWithTools) return undefined;
  const schema = schemaFor(outputSchema, dialect);
  // A simple schema cannot say "any keys", so a model held to it could write none.
  if (type === 'json_schema' && !(dialect.simpleSchemas && hasOpenObject(schema))) {
    return { type, name: 'answer', schema, strict: isStrict(schema) };
  }
  // JSON mode is refused unless the prompt has the word.
  return /json/i.test(system) ? { type: 'json_object' } : undefined;
}

/** OpenAI, Anthropic, Groq and Kimi refuse these at the top. */
const notAtTop = /^(anyOf|oneOf|allOf|not|enum|const)$/;

function schemaFor(whole: JsonObject, dialect: Dialect): JsonObject {
  const schema = portable(Object.fromEntries(Object.entries(whole).filter(([key]) => !notAtTop.test(key))));
  return dialect.simpleSchemas ? simplify(schema, dialect) : schema;
}

function portable(schema: JsonObject): JsonObject {
  const { anyOf, ...rest } = schema;
  const formats = listOf(anyOf).map((choice) => Object.keys(objectOf(choice)).length === 1 && objectOf(choice).format);
  // Choices without a type, as a datetime field has, are refused by Kimi and in strict mode.
  if (schema.type === 'string' && formats.length > 0 && formats.every((format) => typeof format === 'string')) {
    return noted(rest, `Format: ${formats.join(' or ')}${formats.includes('date') ? ' (ISO 8601)' : ''}.`);
  }
  // OpenAI and Gemini refuse an array without `items`.
  return mapChildren([schema.type].flat().includes('array') ? { items: {}, ...schema } : schema, portable);
}

function mapChildren(schema: JsonObject, change: (child: JsonObject) => JsonObject): JsonObject {
  const visit = (child: Json): Json => (isObject(child) ? change(child) : child);
  const copy = { ...schema };
  if (schema.items) copy.items = visit(schema.items);
  for (const key of ['anyOf', 'oneOf', 'allOf']) if (schema[key]) copy[key] = listOf(schema[key]).map(visit);
  for (const key of ['properties', '$defs', 'definitions']) {
    const children = Object.entries(objectOf(schema[key]));
    if (children.length > 0) copy[key] = Object.fromEntries(children.map(([name, child]) => [name, visit(child)]));
  }
  return copy;
}

function hasOpenObject(schema: JsonObject): boolean {
  const children = [schema.items, ...listOf(schema.anyOf), ...Object.values(propertiesOf(schema))];
  return isOpenObject(schema) || children.filter(isObject).some(hasOpenObject);
}

/** The engine reads JSON text as the object that a parameter asks for. */
function openObjectsAsText(schema: JsonObject): JsonObject {
  if (!isOpenObject(schema)) return mapChildren(schema, openObjectsAsText);
  return noted({ ...schema, type: 'string' }, 'An object, written as JSON text.');
}

const strictKeys = /^(type|title|description|enum|properties|required|additionalProperties|items)$/;

/** Strict mode takes only closed objects whose properties are all required and typed. */
function isStrict(schema: JsonObject): boolean {
  if (!schema.type || !Object.keys(schema).every((key) => strictKeys.test(key))) return false;
  const types = [schema.type].flat();
  if (types.includes('array') && !isStrict(objectOf(schema.items))) return false;
  if (!types.includes('object')) return true;
  const required = requiredOf(schema);
  const properties = Object.entries(propertiesOf(schema));
  return (
    schema.additionalProperties === false &&
    isObject(schema.properties) &&
    required.length === properties.length &&
    properties.every(([key, part]) => required.includes(key) && isStrict(objectOf(part)))
  );
}
