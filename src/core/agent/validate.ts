import { dereference, format, validate, type OutputUnit, type Schema } from '@cfworker/json-schema';
import { cached } from '../cached.ts';
import { matchEach } from '../engine/patterns.ts';
import type { Span } from '../engine/span.ts';
import { FlowError, toFailure, type Failure } from '../failure.ts';
import { convert } from '../flow/convert.ts';
import { problemTexts, shapeErrors, typeNames } from '../flow/errors.ts';
import { reachableFrom } from '../flow/graph.ts';
import { datetimeChoices, flagsFor, pointerKeys } from '../flow/json-schema.ts';
import { valueAt } from '../json-path.ts';
import { isObject, sameJson, type Json, type JsonObject, excerpt, own } from '../json.ts';
import { describePlace } from '../references/target.ts';
import { errors } from './errors.ts';

/** For each pattern, whether each text matches it. Undefined until the sandbox has been asked. */
type Matches = Map<string, Map<string, boolean | undefined>>;

// What a `datetime` field takes. No standard format allows a time without seconds or a zone.
const isoFormat = 'ISO 8601 date or date-time';
format[isoFormat] = (text) => convert(text, 'datetime') !== undefined;

type ByPattern = NonNullable<Schema['patternProperties']>;

/** A copy of a schema without its patterns, which the validator would match on this thread and without a time limit. */
type Patternless = {
  root: Schema;
  lookup: Record<string, Schema | boolean>;
  patterns: string[];
  keyed: { part: Schema; byPattern: ByPattern }[];
};

const patternless = new WeakMap<JsonObject, Patternless>();

/** Why a value does not fit a JSON Schema; empty if it does. Patterns are matched in the sandbox, under `span`. */
export async function findFaults(value: Json, schema: JsonObject, span: Span): Promise<Failure[]> {
  const { root, lookup, patterns, keyed } = cached(patternless, schema, () =>
    asSchemaError(() => withoutPatterns(schema)),
  );
  const matches: Matches = new Map(patterns.map((pattern) => [pattern, new Map()]));
  const listed: ByPattern[] = [];
  for (const { byPattern } of keyed) listed.push(await listMatchingKeys(byPattern, value, span));
  for (;;) {
    // Other values share the copy, so nothing may be awaited from here until the faults are described.
    keyed.forEach(({ part }, index) => (part.patternProperties = listed[index]));
    const result = withKnownMatches(matches, () => validate(value, root, undefined, lookup, false));
    const faults = describeFaults(result.errors, value, root, lookup);
    if (!(await matchPending(matches, span))) return faults;
  }
}

function withoutPatterns(schema: JsonObject): Patternless {
  const root: Schema = structuredClone(schema);
  const copy: Patternless = { root, lookup: dereference(root), patterns: [], keyed: [] };
  for (const part of new Set(Object.values(copy.lookup))) {
    if (typeof part === 'boolean') continue;
    // The validator's own test for this format can backtrack without end.
    if (part.format === 'url') part.format = 'uri';
    if (part.anyOf && sameJson(part.anyOf, datetimeChoices())) part.anyOf = [{ format: isoFormat }];
    if (part.nullable === true) {
      part.type &&= [part.type, 'null' as const].flat();
      part.enum &&= [...part.enum, null];
    }
    if (part.patternProperties) copy.keyed.push({ part, byPattern: part.patternProperties });
    if (part.pattern === undefined) continue;
    copy.patterns.push(part.pattern);
    part.allOf = [part.allOf ?? [], { format: patternMark + part.pattern }].flat();
    delete part.pattern;
  }
  return copy;
}

/** A pattern that has yet to be matched against a text passes for now, and the text is noted. */
function withKnownMatches<T>(matches: Matches, work: () => T): T {
  for (const [pattern, known] of matches)
    format[patternMark + pattern] = (text) => known.set(text, known.get(text)).get(text) ?? true;
  try {
    return asSchemaError(work);
  } finally {
    for (const pattern of matches.keys()) delete format[patternMark + pattern];
  }
}

/** Matches the texts that were noted. False if there were none. */
async function matchPending(matches: Matches, span: Span): Promise<boolean> {
  let asked = false;
  for (const [pattern, known] of matches) {
    const texts = [...known.keys()].filter((text) => known.get(text) === undefined);
    if (texts.length === 0) continue;
    const matched = await matchEach(span, pattern, flagsFor(pattern) ?? '', texts);
    texts.forEach((text, index) => known.set(text, matched[index] === true));
    asked = true;
  }
  return asked;
}

/** Replaces each pattern for keys with one that lists those of the value's keys that it matches. */
async function listMatchingKeys(byPattern: ByPattern, value: Json, span: Span): Promise<ByPattern> {
  const parts = reachableFrom([value], (part) => (typeof part === 'object' && part ? Object.values(part) : []));
  const keys = [...new Set([...parts].filter(isObject).flatMap((part) => Object.keys(part)))];
  const listed: ByPattern = {};
  for (const [place, [pattern, schema]] of Object.entries(byPattern).entries()) {
    const matched = await matchEach(span, pattern, flagsFor(pattern) ?? '', keys);
    const choices = keys
      .filter((_key, index) => matched[index])
      .map((key) => key.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
    // The first choice never matches, and keeps two equal lists apart.
    listed[`^(?:${[`(?!)${place}`, ...choices].join('|')})$`] = schema;
  }
  return listed;
}

/** The validator throws only for a schema that it cannot use, such as one from an MCP server that nobody has checked. */
function asSchemaError<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    const [cause = ''] = toFailure(error).message.split(/\n| {2}/);
    throw new FlowError(problemTexts.badSchema({ cause: error instanceof RangeError ? errors.endlessRef() : cause }));
  }
}

/** Opens the name of a `format` that stands in for a pattern. */
const patternMark = 'pattern:';

/** These only say that something inside them failed, and the validator lists that too. */
const wrappers = /^(\$\w*ref|\w*(?<!min|max|unique)(items|properties)|allOf|if|dependentSchemas)$/i;

/** Says in our own words, and so in either language, what the validator found. */
function describeFaults(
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
