import { cached } from '../cached.ts';
import { valueAt } from '../json-path.ts';
import { isObject, toText, type Json, type JsonObject, objectOf, listOf } from '../json.ts';
import { percentDecoded } from '../text.ts';
import { convert } from './convert.ts';
import { reachableFrom } from './graph.ts';
import type { Field, FieldType } from './types.ts';

/** A named value whose type may be unknown. `fields` describes the parts of an object, and `itemFields` those of a list's items; an `open` one has more. */
export type Slot = Omit<Field, 'type'> & { type?: FieldType; fields?: Slot[]; itemFields?: Slot[]; open?: true };

/** What a reference can read of a file. */
export const fileParts: Slot[] = [
  ...['name', 'mediaType', 'base64', 'id', 'type'].map((name): Slot => ({ name, type: 'text' })),
  { name: 'size', type: 'number' },
];

export function toSchema(slots: readonly Slot[]): JsonObject {
  const required = slots.filter((slot) => slot.required && slot.default === undefined).map(({ name }) => name);
  const properties = Object.fromEntries(slots.map((slot) => [slot.name, toProperty(slot)]));
  return { type: 'object', properties, ...(required.length > 0 && { required }) };
}

/** How a `datetime` field is put to a model. `format: date-time` alone would forbid a plain date. */
export function datetimeChoices(): Json {
  return [{ format: 'date-time' }, { format: 'date' }];
}

/** A model passes a file by its name. */
export const fileSchema = { type: 'string', format: 'file' };

function toProperty({ type, description, options, default: fallback }: Slot): JsonObject {
  const typed = (value: Json): Json => (type && convert(value, type)) ?? value;
  return {
    ...(type && { type: type === 'text' || type === 'datetime' ? 'string' : type }),
    ...(type === 'datetime' && { anyOf: datetimeChoices() }),
    ...(type === 'array' && { items: {} }),
    ...(type === 'file' && fileSchema),
    ...(type === 'files' && { type: 'array', items: fileSchema }),
    ...(description && { description }),
    ...(options?.length && { enum: options.map(typed) }),
    ...(fallback !== undefined && fallback !== null && { default: typed(fallback) }),
  };
}

export function propertiesOf(schema: Json | undefined): JsonObject {
  return objectOf(objectOf(schema).properties);
}

export function requiredOf(schema: JsonObject): Json[] {
  return listOf(schema.required);
}

/** Matches what `type` may be. */
export const schemaType = /^(string|number|integer|boolean|array|object|null)$/;

/** The keys in a JSON Pointer written as a URI fragment, such as `#/$defs/Order`. */
export function pointerKeys(pointer: string): string[] {
  return percentDecoded(pointer)
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** What a `$ref` points to, if it is a pointer into `root`. */
export function targetOfRef(root: JsonObject, ref: Json | undefined): Json | undefined {
  return typeof ref === 'string' && /^#(\/|$)/.test(ref) ? valueAt(root, pointerKeys(ref)) : undefined;
}

/**
 * The flags under which a `pattern` compiles, if it does. The standard asks for `u`,
 * but that refuses the needless escapes that people write, such as `\-`.
 */
export function flagsFor(pattern: string): string | undefined {
  return ['u', ''].find((flags) => {
    try {
      return new RegExp(pattern, flags);
    } catch {
      return false;
    }
  });
}

/** The one type that a schema allows besides null, if there is just one. */
export function typeOf(schema: JsonObject): FieldType | undefined {
  const names = [schema.type].flat().map((type) => (type === 'integer' ? 'number' : type));
  const [name, ...others] = new Set(names.filter((type) => type !== 'null'));
  if (typeof name !== 'string' || others.length > 0) return undefined;
  const formats = [schema, schema.anyOf].flat().map((choice) => isObject(choice) && choice.format);
  if (name === 'string' && schema.format === 'file') return 'file';
  if (name === 'array' && objectOf(schema.items).format === 'file') return 'files';
  if (name === 'string') return formats.includes('date-time') ? 'datetime' : 'text';
  return (['number', 'boolean', 'array', 'object'] as const).find((type) => type === name);
}

/** What typed fields can say of a schema. Nothing is lost when `toSchema` gives the same schema back. */
export function toSlots(schema: JsonObject): Slot[] {
  const required = new Set(requiredOf(schema));
  return Object.entries(propertiesOf(schema)).map(([name, property]) => {
    const part = isObject(property) ? property : {};
    return {
      name,
      type: typeOf(part),
      ...(required.has(name) && { required: true }),
      ...(typeof part.description === 'string' && { description: part.description }),
      ...(Array.isArray(part.enum) && { options: part.enum }),
      ...(part.default !== undefined && { default: part.default }),
      ...(isObject(part.items) && isObject(part.items.properties) && { itemFields: toSlots(part.items) }),
      ...(isObject(part.properties) && partsOfObject(part)),
    };
  });
}

/** What a slot says of the keys of an object with this schema. */
export function partsOfObject(schema: JsonObject): Pick<Slot, 'fields' | 'open'> {
  const widening = ['additionalProperties', 'patternProperties', 'anyOf', 'oneOf', 'allOf', '$ref', 'then', 'else'];
  const listed = propertiesOf(schema);
  const isOpen =
    widening.some((keyword) => schema[keyword]) ||
    requiredOf(schema).some((name) => !Object.hasOwn(listed, toText(name)));
  return { fields: toSlots(schema), ...(isOpen && { open: true }) };
}

/** The schemas that stand for the same value as this one: behind `$ref`, in `allOf`, and among its choices. */
function partsOf(schema: JsonObject, root: JsonObject): { all: Json[]; choices: Json[] } {
  return {
    all: [targetOfRef(root, schema.$ref) ?? [], schema.allOf ?? []].flat(),
    choices: [schema.anyOf ?? [], schema.oneOf ?? []].flat(),
  };
}

/** The given schemas and all that stand for the same value. With `sure`, not those that are one choice of several. */
export function facetsOf(schemas: readonly Json[], root: JsonObject, sure = false): JsonObject[] {
  const possible = (choices: readonly Json[]): JsonObject[] => {
    const real = choices.filter(isObject).filter(({ type }) => type !== 'null');
    return sure && real.length > 1 ? [] : real;
  };
  const next = (schema: JsonObject): JsonObject[] => {
    const { all, choices } = partsOf(schema, root);
    return [...all.filter(isObject), ...possible(choices)];
  };
  return [...reachableFrom(possible(schemas), next)];
}

/** The names of the types that a schema allows, OpenAPI's `nullable` included. Undefined if it allows any. */
export function typesOf(schema: Json, root: JsonObject, above: Json[] = []): string[] | undefined {
  if (!isObject(schema) || above.includes(schema)) return undefined;
  const { all, choices } = partsOf(schema, root);
  const inner = (part: Json): string[] | undefined => typesOf(part, root, [...above, schema]);
  const ofChoices = (): string[] | undefined => {
    const lists = choices.map(inner);
    return lists.length > 0 && lists.every((list) => list !== undefined) ? lists.flat() : undefined;
  };
  const types = schema.type ? ([schema.type].flat() as string[]) : (all.map(inner).find(Boolean) ?? ofChoices());
  return types && [...new Set(schema.nullable === true ? [...types, 'null'] : types)];
}

/** What schemas say of an object's keys. */
export interface ObjectShape {
  /** The schemas of each named property. One that is only required has none. */
  properties: Map<string, Json[]>;
  required: Set<Json>;
  defaults: Map<string, Json>;
  /** Some property has a schema of its own. */
  listed: boolean;
  /** `additionalProperties` allows any further key, and `others` describes its value. */
  open: boolean;
  others: Json[];
  patterns: string[];
}

/** A tool's parameters are described twice for every call. */
const rootShapes = new WeakMap<JsonObject, ObjectShape>();

export function describeObject(schemas: readonly Json[], root: JsonObject): ObjectShape {
  const isRoot = schemas.length === 1 && schemas[0] === root;
  return isRoot ? cached(rootShapes, root, () => shapeOf(schemas, root)) : shapeOf(schemas, root);
}

function shapeOf(schemas: readonly Json[], root: JsonObject): ObjectShape {
  const facets = facetsOf(schemas, root);
  const sure = facetsOf(schemas, root, true);
  const properties = new Map<string, Json[]>();
  for (const [name, schema] of facets.flatMap((facet) => Object.entries(propertiesOf(facet))))
    properties.set(name, [...(properties.get(name) ?? []), schema]);
  const listed = properties.size > 0;
  for (const name of facets.flatMap(requiredOf))
    if (typeof name === 'string' && !properties.has(name)) properties.set(name, []);
  const defaults = new Map<string, Json>();
  for (const [name, schema] of sure.flatMap((facet) => Object.entries(propertiesOf(facet))))
    if (isObject(schema) && schema.default !== undefined && schema.default !== null) defaults.set(name, schema.default);
  const others = facets.flatMap(({ additionalProperties }) => (additionalProperties ? [additionalProperties] : []));
  const byPattern = facets.flatMap(({ patternProperties: each }) => (isObject(each) ? Object.entries(each) : []));
  return {
    properties,
    required: new Set(sure.flatMap(requiredOf)),
    defaults,
    listed,
    open: others.length > 0,
    others: [...others, ...byPattern.map(([, schema]) => schema)],
    patterns: byPattern.map(([pattern]) => pattern),
  };
}
