import type { ToolSpec } from '../../core/agent/message.ts';
import { cached } from '../../core/cached.ts';
import type { ModelRequest } from '../../core/engine/host.ts';
import { propertiesOf, requiredOf } from '../../core/flow/json-schema.ts';
import { isObject, type Json, type JsonObject, objectOf, listOf, own, textOf } from '../../core/json.ts';
import type { Dialect } from './presets.ts';

// Whatever a provider is not told here is still enforced: the engine validates against the whole schema.

/** An agent offers the same tools in every round. */
const writtenTools = new WeakMap<ToolSpec, Map<string, JsonObject>>();

export function toolFor(tool: ToolSpec, dialect: Dialect): JsonObject {
  const forms = cached(writtenTools, tool, () => new Map<string, JsonObject>());
  return cached(forms, `${dialect.simpleSchemas} ${dialect.nullable} ${dialect.openObjects}`, () =>
    writeTool(tool, dialect),
  );
}

function writeTool({ name, description, parameters }: ToolSpec, dialect: Dialect): JsonObject {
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

const plainTypes = ['string', 'number', 'boolean', 'object'];
/** References are written out, which could otherwise grow without bound. */
const deepestReference = 4;

/**
 * A schema in the subset that Gemini and Kimi take: no references, every part has one type and only that type's
 * keywords, and `anyOf` stands alone.
 */
function simplify(root: JsonObject, { nullable }: Pick<Dialect, 'nullable'>): JsonObject {
  function simple(schema: Json | undefined, followed: string[]): JsonObject {
    const all = choicesOf(objectOf(schema), root, followed);
    const typed = all.filter((choice) => choice.schema.type !== 'null');
    const mark: JsonObject = nullable && typed.length < all.length ? { nullable: true } : {};
    const written = typed.map((choice) => ({
      ...oneType(choice.schema, (child) => simple(child, choice.followed)),
      ...mark,
    }));
    const anyOf = [...new Map(written.map((choice) => [JSON.stringify(choice), choice])).values()];
    return anyOf.length > 1 ? { anyOf } : (anyOf[0] ?? { type: 'string', ...mark });
  }
  return simple(root, []);
}

type Choice = { schema: JsonObject; followed: string[] };

/** The alternatives that a schema allows, each with one type and with what they share. */
function choicesOf(schema: JsonObject, root: JsonObject, followed: string[]): Choice[] {
  const { $ref, allOf, anyOf, oneOf, ...shared } = schema;
  if (typeof $ref === 'string') {
    const { $ref: _followed, ...rest } = schema;
    const tooDeep = followed.includes($ref) || followed.length >= deepestReference;
    const path = $ref.split('/').slice(1);
    const target = tooDeep ? {} : path.reduce((part, key) => objectOf(own(part, key)), root);
    return choicesOf(merge(target, rest), root, [...followed, $ref]);
  }
  if (allOf) {
    const { allOf: _merged, ...rest } = schema;
    const parts = listOf(allOf).flatMap((part) => partOf(objectOf(part), root, followed));
    const merged = parts.map((part) => part.schema).reduce(merge, {});
    return choicesOf(merge(merged, rest), root, [...new Set([followed, ...parts.map((part) => part.followed)].flat())]);
  }
  const alternatives = listOf(anyOf ?? oneOf).map(objectOf);
  if (alternatives.length > 0) return alternatives.flatMap((one) => choicesOf(merge(shared, one), root, followed));
  const types = typesOf(shared);
  if (types.length > 0) return types.map((type) => ({ schema: { ...shared, type }, followed }));
  const anything = [...plainTypes.map((type) => ({ type })), { type: 'array', items: { type: plainTypes } }];
  return anything.map((one) => ({ schema: { ...shared, ...one }, followed }));
}

/** A part of an `allOf` with its reference followed, unless it leaves a choice. */
function partOf(part: JsonObject, root: JsonObject, followed: string[]): Choice[] {
  const choices = choicesOf(part, root, followed);
  return choices.length === 1 ? choices : [{ schema: { ...part, $ref: null }, followed }];
}

function merge(a: JsonObject, b: JsonObject): JsonObject {
  const required = [...new Set([...requiredOf(a), ...requiredOf(b)])];
  return { ...a, ...b, properties: { ...propertiesOf(a), ...propertiesOf(b) }, required };
}

function valuesOf(schema: JsonObject): Json[] {
  return schema.const === undefined ? listOf(schema.enum) : [schema.const];
}

function typesOf(schema: JsonObject): Json[] {
  if (schema.type) return [schema.type].flat();
  if (Object.keys(propertiesOf(schema)).length > 0) return ['object'];
  if (schema.items) return ['array'];
  return valuesOf(schema).map((value) => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value));
}

function oneType(schema: JsonObject, simple: (child: Json | undefined) => JsonObject): JsonObject {
  const { type, format } = schema;
  const bounds =
    type === 'array' ? ['minItems', 'maxItems'] : type === 'number' || type === 'integer' ? ['minimum', 'maximum'] : [];
  const kept = ['type', 'description', ...bounds];
  let result = Object.fromEntries(Object.entries(schema).filter(([key]) => kept.includes(key)));
  if (type === 'array') result.items = simple(schema.items);
  if (type === 'object' && !isOpenObject(schema)) {
    const properties = propertiesOf(schema);
    const required = requiredOf(schema).filter((name) => Object.hasOwn(properties, textOf(name)));
    result.properties = Object.fromEntries(Object.entries(properties).map(([name, child]) => [name, simple(child)]));
    if (required.length > 0) result.required = required;
  }
  if (type === 'string' && typeof format === 'string') result = noted(result, `Format: ${format}.`);
  const values = valuesOf(schema).filter((value) => value !== null);
  if (values.length === 0) return result;
  // Only text that is not empty may be enumerated.
  const listable = type === 'string' && values.every((value) => textOf(value) !== '');
  return listable ? { ...result, enum: values } : noted(result, `One of ${JSON.stringify(values)}.`);
}

/** An object whose keys the schema does not name. */
function isOpenObject(schema: JsonObject): boolean {
  return schema.type === 'object' && Object.keys(propertiesOf(schema)).length === 0;
}

/** Tells the model in words what the provider takes no keyword for. */
function noted(schema: JsonObject, note: string): JsonObject {
  return { ...schema, description: `${textOf(schema.description)} ${note}`.trim() };
}
