import type { OutputUnit, Schema } from '@cfworker/json-schema';
import type { Failure } from '../failure.ts';
import { shapeErrors, typeNames } from '../flow/errors.ts';
import { pointerKeys } from '../flow/json-schema.ts';
import { describePlace } from '../flow/shape.ts';
import { valueAt } from '../json-path.ts';
import { excerpt, own, type Json, type JsonObject } from '../json.ts';
import { errors } from './errors.ts';

/** Opens the name of a `format` that stands in for a pattern. */
export const patternMark = 'pattern:';

/** These only say that something inside them failed, and the validator lists that too. */
const wrappers = /^(\$\w*ref|\w*(?<!min|max|unique)(items|properties)|allOf|if|dependentSchemas)$/i;

/** Says in our own words, and so in either language, what the validator found. */
export function describeFaults(
  units: OutputUnit[],
  value: Json,
  root: Schema,
  lookup: Record<string, Schema | boolean>,
): Failure[] {
  const ruleAt = (location: string): Json =>
    pointerKeys(location).reduce<Schema>(
      (schema, key) => (key === '$ref' && schema?.__absolute_ref__ ? lookup[schema.__absolute_ref__] : schema?.[key]),
      root,
    ) ?? null;
  // A failed choice quotes its alternatives, so it need not be said of each that it failed too.
  const inChoice = /\/(anyOf|oneOf)\/\d+\/\w+$/;
  const isCause = ({ keyword, keywordLocation }: OutputUnit): boolean =>
    !wrappers.test(keyword) && !(keyword !== 'required' && keyword !== 'false' && inChoice.test(keywordLocation));
  const causes = units.filter(isCause).slice(0, 10);
  const faults = causes.flatMap((unit) => describe(unit, ruleAt(unit.keywordLocation), value));
  return [...new Map(faults.map((fault) => [fault.message, fault])).values()];
}

function describe({ keyword, instanceLocation }: OutputUnit, rule: Json, whole: Json): Failure[] {
  const path = pointerKeys(instanceLocation).map((key) => (/^\d{1,9}$/.test(key) ? Number(key) : key));
  const found = valueAt(whole, path) ?? null;
  const place = describePlace(path) || errors.wholeValue();
  const value = excerpt(found);
  if (keyword === 'false') return [errors.notAllowed({ place })];
  if (keyword === 'required' && Array.isArray(rule)) {
    const missing = (rule as string[]).filter((name) => !Object.hasOwn(found as JsonObject, name));
    return missing.map((name) => shapeErrors.missing({ place: describePlace([...path, name]) }));
  }
  const text = typeof rule === 'string' ? rule : '';
  const type = keyword === 'type' && own<() => Failure>(typeNames, text === 'string' ? 'text' : text);
  if (type) return [shapeErrors.type({ place, value, type: type() })];
  const broken = text.startsWith(patternMark) ? { pattern: text.slice(patternMark.length) } : { [keyword]: rule };
  return [errors.brokenRule({ place, value, rule: excerpt(broken, 300) })];
}
