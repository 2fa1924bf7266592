import type { ToolSpec } from '../../core/agent/message.ts';
import type { ModelRequest } from '../../core/engine/host.ts';
import { isObject, own, type Json, type JsonObject } from '../../core/json.ts';
import type { Dialect } from './presets.ts';
import { listOf, objectOf, textOf } from './wire.ts';

// Whatever a provider is not told here is still enforced: the engine validates against the whole schema.

export function toolFor({ name, description, parameters }: ToolSpec, dialect: Dialect): ToolSpec {
  return { name, description, parameters: schemaFor({ type: 'object', properties: {}, ...parameters }, dialect) };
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
  // JSON mode is refused unless the prompt has the word.
  if (type === 'json_object') return /json/i.test(system) ? { type } : undefined;
  const schema = schemaFor(outputSchema, dialect);
  return { type, name: 'answer', schema, strict: isStrict(schema) };
}

function schemaFor(schema: JsonObject, dialect: Dialect): JsonObject {
  return dialect.simpleSchemas ? simplify(schema, schema, []) : withItems(schema);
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

/** OpenAI and Gemini refuse an array without `items`. */
function withItems(schema: JsonObject): JsonObject {
  return mapChildren([schema.type].flat().includes('array') ? { items: {}, ...schema } : schema, withItems);
}

const simpleKeys = /^(type|description|nullable|enum|properties|required|items|anyOf|(min|max)(imum|Items))$/;
const plainTypes = ['string', 'number', 'boolean', 'object'].map((type) => ({ type }));
const anyType = [...plainTypes, { type: 'array', items: { anyOf: plainTypes } }];
/** References are written out, which could otherwise grow without bound. */
const deepestReference = 4;

function simplify(schema: JsonObject, root: JsonObject, followed: string[]): JsonObject {
  const { $ref, allOf, ...rest } = schema;
  if (typeof $ref === 'string') {
    const tooDeep = followed.includes($ref) || followed.length >= deepestReference;
    const path = $ref.split('/').slice(1);
    const target = tooDeep ? {} : path.reduce((part, key) => objectOf(own(part, key)), root);
    return simplify({ ...target, ...rest }, root, [...followed, $ref]);
  }
  if (allOf) return simplify(listOf(allOf).map(objectOf).reduce(mergeSchemas, rest), root, followed);

  const simple = Object.fromEntries(Object.entries(rest).filter(([key]) => simpleKeys.test(key)));
  if (rest.oneOf) simple.anyOf = rest.oneOf;
  if (rest.const !== undefined) simple.enum = [rest.const];
  if (simple.enum) describeEnum(simple);
  if (Array.isArray(simple.type)) {
    const types = simple.type.filter((type) => type !== 'null');
    if (types.length < simple.type.length) simple.nullable = true;
    delete simple.type;
    if (types.length > 1) simple.anyOf = types.map((type) => ({ type }));
    else simple.type = types[0] ?? 'string';
  }
  if (simple.properties) simple.type ??= 'object';
  if (!simple.type && !simple.anyOf) simple.anyOf = anyType;
  if (simple.type === 'array') simple.items = objectOf(simple.items);
  return mapChildren(simple, (child) => simplify(child, root, followed));
}

function mergeSchemas(a: JsonObject, b: JsonObject): JsonObject {
  if (!a.properties || !b.properties) return { ...a, ...b };
  const properties = { ...objectOf(a.properties), ...objectOf(b.properties) };
  return { ...a, ...b, properties, required: [...listOf(a.required), ...listOf(b.required)] };
}

/** Only text may be enumerated, so other values move into the description. */
function describeEnum(schema: JsonObject): void {
  if (listOf(schema.enum).every((value) => typeof value === 'string')) {
    schema.type ??= 'string';
    return;
  }
  schema.description = `${textOf(schema.description)} One of ${JSON.stringify(schema.enum)}.`.trim();
  delete schema.enum;
}

const strictKeys = /^(type|title|description|enum|properties|required|additionalProperties|items)$/;

/** Strict mode takes only closed objects whose properties are all required and typed. */
function isStrict(schema: JsonObject): boolean {
  if (!schema.type || !Object.keys(schema).every((key) => strictKeys.test(key))) return false;
  const types = [schema.type].flat();
  if (types.includes('array') && !isStrict(objectOf(schema.items))) return false;
  if (!types.includes('object')) return true;
  const required = listOf(schema.required);
  return (
    schema.additionalProperties === false &&
    Object.entries(objectOf(schema.properties)).every(
      ([key, part]) => required.includes(key) && isStrict(objectOf(part)),
    )
  );
}
