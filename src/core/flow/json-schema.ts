import { isObject, own, type Json, type JsonObject } from '../json.ts';
import { convert } from './fields.ts';
import type { Field, FieldType } from './types.ts';

/** A named value whose type may be unknown. `fields` describes the parts of an object. */
export type Slot = Omit<Field, 'type'> & { type?: FieldType; fields?: Slot[] };

export function toSchema(slots: readonly Slot[]): JsonObject {
  const required = slots.filter((slot) => slot.required && slot.default === undefined).map(({ name }) => name);
  const properties = Object.fromEntries(slots.map((slot) => [slot.name, toProperty(slot)]));
  return { type: 'object', properties, ...(required.length > 0 && { required }) };
}

function toProperty({ type, description, options, default: fallback }: Slot): JsonObject {
  const typed = (value: Json): Json => (type && convert(value, type)) ?? value;
  return {
    ...(type && { type: type === 'text' || type === 'datetime' ? 'string' : type }),
    // Not `format: date-time`, which would refuse a plain date.
    ...(type === 'datetime' && { anyOf: [{ format: 'date-time' }, { format: 'date' }] }),
    ...(type === 'array' && { items: {} }),
    ...(description && { description }),
    ...(options?.length && { enum: options.map(typed) }),
    ...(fallback !== undefined && fallback !== null && { default: typed(fallback) }),
  };
}

export function propertiesOf(schema: Json | undefined): JsonObject {
  return isObject(schema) && isObject(schema.properties) ? schema.properties : {};
}

export function requiredOf(schema: JsonObject): Json[] {
  return Array.isArray(schema.required) ? schema.required : [];
}

const typesBySchema: Record<string, FieldType> = {
  string: 'text',
  number: 'number',
  integer: 'number',
  boolean: 'boolean',
  array: 'array',
  object: 'object',
};

/** The one type that a schema allows besides null, if there is just one. */
export function typeOf(schema: JsonObject): FieldType | undefined {
  const [name, ...others] = [schema.type].flat().filter((type) => type !== 'null');
  if (typeof name !== 'string' || others.length > 0) return undefined;
  const formats = [schema, schema.anyOf].flat().map((choice) => isObject(choice) && choice.format);
  return name === 'string' && formats.includes('date-time') ? 'datetime' : own(typesBySchema, name);
}

/** What typed fields can say of a schema. Nothing is lost when `toSchema` gives the same schema back. */
export function toSlots(schema: JsonObject): Slot[] {
  return Object.entries(propertiesOf(schema)).map(([name, property]) => {
    const part = isObject(property) ? property : {};
    return {
      name,
      type: typeOf(part),
      ...(requiredOf(schema).includes(name) && { required: true }),
      ...(typeof part.description === 'string' && { description: part.description }),
      ...(Array.isArray(part.enum) && { options: part.enum }),
      ...(part.default !== undefined && { default: part.default }),
      ...(isObject(part.properties) && { fields: toSlots(part) }),
    };
  });
}
