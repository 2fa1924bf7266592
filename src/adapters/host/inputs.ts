import { FlowError } from '../../core/failure.ts';
import { shapeErrors } from '../../core/flow/errors.ts';
import { describePlace } from '../../core/flow/shape.ts';
import type { JsonObject, Path } from '../../core/json.ts';

/**
 * A program's values as a run holds them: a BigInt keeps every digit and a Date is its ISO text.
 * Throws for what JSON would turn into null or an empty object.
 */
export function toInputs(given: Record<string, unknown>): JsonObject {
  const paths = new Map<unknown, Path>();
  function replace(this: Record<string, unknown>, key: string, value: unknown): unknown {
    const above = paths.get(this);
    const path = above ? [...above, Array.isArray(this) ? Number(key) : key] : ['inputs'];
    const lost = lostAs(value ?? this[key]);
    if (lost) throw new FlowError(shapeErrors.notJson({ place: describePlace(path), value: lost }));
    if (typeof value === 'object') paths.set(value, path);
    if (typeof value !== 'bigint') return value;
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  }
  return JSON.parse(JSON.stringify(given, replace)) as JsonObject;
}

/** What to call a value that JSON has no form for. A valid Date has become text by now. */
function lostAs(value: unknown): string | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? undefined : String(value);
  if (value instanceof Date) return 'Invalid Date';
  const type = Object.prototype.toString.call(value).slice(8, -1);
  return /^(?:Undefined|Null|Boolean|String|BigInt|Array|Object)$/.test(type) ? undefined : type;
}
