import * as z from 'zod/mini';
import { FlowError, type Failure } from '../failure.ts';
import { excerpt, isObject, own, type Json, type JsonObject, type Path } from '../json.ts';
import { formatTarget } from '../references/parse.ts';
import { shapeErrors, typeNames } from './errors.ts';

export function whole(least: number, most = Number.MAX_SAFE_INTEGER): z.ZodMiniInt {
  return z.int().check(z.gte(least), z.lte(most));
}

/** These two pass the value through whole, so that keys such as `__proto__` survive. */
export const json = z.custom<Json>();
export const jsonObject = z.custom<JsonObject>(isObject);

/**
 * The same schema, quicker for the thousands of small objects in a file. Without `eval`, zod runs the schema of every
 * key, present or not. This visits the present ones, and leaves to zod whatever is not plainly valid.
 * No key may have a default.
 */
export function sparse<Schema extends z.ZodMiniObject>(schema: Schema): Schema {
  const fields = Object.entries(schema.shape as Record<string, z.ZodMiniType>).map(([key, field]) => {
    const optional = field instanceof z.ZodMiniOptional;
    const inner = optional ? (field.def.innerType as z.ZodMiniType) : field;
    return { key, optional, inner, isAnyText: inner.def.type === 'string' && !inner.def.checks };
  });
  return z.withParser(schema, (input) => {
    if (!isObject(input)) return z.INVALID;
    const parsed: Record<string, unknown> = {};
    let unvisited = Object.keys(input).length;
    for (const { key, optional, inner, isAnyText } of fields) {
      const value = input[key];
      if (value === undefined && optional) continue;
      parsed[key] = isAnyText && typeof value === 'string' ? value : inner.safeParse(value).data;
      if (parsed[key] === undefined) return z.INVALID;
      unvisited--;
    }
    return unvisited === 0 ? (parsed as z.output<Schema>) : z.INVALID;
  });
}

const expectedTypes: Record<string, () => Failure> = {
  ...typeNames,
  string: typeNames.text,
  int: typeNames.integer,
  record: typeNames.object,
  tuple: typeNames.array,
};

/** A path as it is written in code, such as `items[0].name`. */
export function describePlace(path: Path): string {
  return formatTarget({ root: '', byName: false, path }).replace(/^\./, '');
}

/** `1e999` is valid JSON, but reads as Infinity, and would be written back as null. */
export function checkFinite(value: unknown): void {
  const found = findNonFinite(value);
  if (found) throw new FlowError(shapeErrors.notJson({ place: describePlace(found.path), value: String(found.value) }));
}

function findNonFinite(value: unknown): { path: Path; value: number } | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? undefined : { path: [], value };
  if (typeof value !== 'object' || value === null) return undefined;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const found = findNonFinite((value as JsonObject)[key]);
    if (found) return { ...found, path: [key, ...found.path] };
  }
  return undefined;
}

/** Says in our own words, and so in either language, why `data` does not fit a schema. */
export function describeIssue(issue: z.core.$ZodIssue, data: unknown): Failure {
  const path = issue.path as Path;
  const place = describePlace(path);
  const found = path.reduce((part, key) => (part as Record<string, unknown> | undefined)?.[key], data);
  if (found === undefined) return shapeErrors.missing({ place });
  const value = excerpt(found as Json);
  switch (issue.code) {
    case 'invalid_type':
      return shapeErrors.type({ place, value, type: own(expectedTypes, issue.expected)?.() ?? issue.expected });
    case 'too_small':
      if (typeof found !== 'number') return shapeErrors.empty({ place });
      return shapeErrors.tooSmall({ place, value, limit: Number(issue.minimum) });
    case 'too_big':
      return shapeErrors.tooBig({ place, value, limit: Number(issue.maximum) });
    case 'invalid_value':
      return shapeErrors.choice({ place, value, options: issue.values.join(', ') });
    default:
      return shapeErrors.invalid({ place, value });
  }
}
