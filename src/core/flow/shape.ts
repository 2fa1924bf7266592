import * as z from 'zod/mini';
import { FlowError, type Failure } from '../failure.ts';
import { excerpt, isObject, own, type Json, type JsonObject, type Path } from '../json.ts';
import { describePlace } from '../references/target.ts';
import { shapeErrors, typeNames } from './errors.ts';

export function whole(least: number, most = Number.MAX_SAFE_INTEGER): z.ZodMiniInt {
  return z.int().check(z.gte(least), z.lte(most));
}

/** These two pass the value through whole, so that keys such as `__proto__` survive. */
export const json = z.custom<Json>();
export const jsonObject = z.custom<JsonObject>(isObject);

const expectedTypes: Record<string, () => Failure> = {
  ...typeNames,
  string: typeNames.text,
  int: typeNames.integer,
  record: typeNames.object,
  tuple: typeNames.array,
};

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
