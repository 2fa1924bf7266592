import { describeObject, facetsOf, typeOf, typesOf, type Slot } from '../../core/flow/json-schema.ts';
import type { FieldType } from '../../core/flow/types.ts';
import { isObject, own, toText, type Json, type JsonObject } from '../../core/json.ts';

/** What a form asks for in one place. A flow's own fields are such as they stand; `fieldsOf` reads them from a schema. */
export interface FormField extends Omit<Slot, 'fields'> {
  integer?: boolean;
  nullable?: boolean;
  /** Its options are offered as buttons, however many there are. */
  asButtons?: boolean;
  /** What to show in place of each of its options. */
  titles?: string[];
  minimum?: number;
  maximum?: number;
  /** What stood here before any edit: one value, or one for each item of the lists around it. These always fit. */
  given?: readonly Json[];
  /** The fields of an object, and the field of each item of a list. Functions, since a schema may refer to itself. */
  parts?: () => readonly FormField[];
  item?: () => FormField;
}

/** The fields of an object with this JSON Schema. Where the schema is silent, the `given` value shows the way. */
export function fieldsOf(schema: JsonObject, given?: JsonObject): readonly FormField[] {
  return partsOf([schema], schema, given ? [given] : []);
}

function partsOf(schemas: readonly Json[], root: JsonObject, given: readonly JsonObject[]): FormField[] {
  const { properties, required, others } = describeObject(schemas, root);
  const names = new Set([...properties.keys(), ...given.flatMap((object) => Object.keys(object))]);
  return [...names].map((name) => {
    const values = given.map((object) => own(object, name)).filter((value) => value !== undefined);
    return describe({ name, required: required.has(name) }, properties.get(name) ?? others, root, values);
  });
}

function describe(base: FormField, schemas: readonly Json[], root: JsonObject, given: readonly Json[]): FormField {
  const types = typesOf({ anyOf: [...schemas] }, root);
  const facets = facetsOf(schemas, root);
  // What only one of several choices says does not bind the value.
  const rules: JsonObject = Object.assign({}, ...facetsOf(schemas, root, true).toReversed());
  const type = types ? typeOf({ type: types, anyOf: facets }) : sharedType(given);
  const options = Array.isArray(rules.enum) ? rules.enum.filter((option) => option !== null) : undefined;
  const field: FormField = {
    ...base,
    type,
    given,
    integer: types?.includes('integer') && !types.includes('number'),
    nullable: types?.includes('null'),
    description: typeof rules.description === 'string' ? rules.description : undefined,
    options,
    titles:
      Array.isArray(rules.enumNames) && rules.enumNames.length === options?.length
        ? rules.enumNames.map(toText)
        : undefined,
    minimum: typeof rules.minimum === 'number' ? rules.minimum : undefined,
    maximum: typeof rules.maximum === 'number' ? rules.maximum : undefined,
    default: rules.default ?? undefined,
  };
  if (type === 'object') return { ...field, parts: () => partsOf(schemas, root, given.filter(isObject)) };
  const isTuple = facets.some(({ items, prefixItems }) => prefixItems || Array.isArray(items));
  if (type !== 'array' || isTuple) return field;
  const itemSchemas = facets.flatMap(({ items }) => items ?? []);
  const items = given.flatMap((list) => (Array.isArray(list) ? list : []));
  return { ...field, item: () => describe({ name: '', required: true }, itemSchemas, root, items) };
}

export function isChoice({ options, type }: FormField): boolean {
  return Boolean(options?.length) || type === 'boolean';
}

export function typeOfValue(value: Json | undefined): FieldType | undefined {
  if (value === undefined || value === null) return undefined;
  return typeOf({ type: Array.isArray(value) ? 'array' : typeof value });
}

function sharedType(values: readonly Json[]): FieldType | undefined {
  const [type, ...others] = new Set(values.flatMap((value) => typeOfValue(value) ?? []));
  return others.length === 0 ? type : undefined;
}
