import { dereference, format, validate, type Schema } from '@cfworker/json-schema';
import { matchEach } from '../engine/patterns.ts';
import type { Span } from '../engine/span.ts';
import { FlowError, toFailure, type Failure } from '../failure.ts';
import { problemTexts } from '../flow/errors.ts';
import { convert } from '../flow/fields.ts';
import { reach } from '../flow/graph.ts';
import { datetimeChoices, flagsFor } from '../flow/json-schema.ts';
import { canonical, isObject, type Json, type JsonObject } from '../json.ts';
import { errors } from './errors.ts';
import { describeFaults, patternMark } from './schema-faults.ts';

/** For each pattern, whether each text matches it. Undefined until the sandbox has been asked. */
type Verdicts = Map<string, Map<string, boolean | undefined>>;

// What a `datetime` field takes. No standard format allows a time without seconds or a zone.
const isoFormat = 'ISO 8601 date or date-time';
format[isoFormat] = (text) => convert(text, 'datetime') !== undefined;

/**
 * Why a value does not fit a JSON Schema; empty if it does. The validator would match patterns on this thread, without
 * a time limit. So it gets a copy of the schema that has none, and they are matched in the sandbox under `span`.
 */
export async function findFaults(value: Json, schema: JsonObject, span: Span): Promise<Failure[]> {
  const root: Schema = structuredClone(schema);
  const lookup = blamingSchema(() => dereference(root));
  const verdicts: Verdicts = new Map();
  for (const part of new Set(Object.values(lookup))) {
    if (typeof part === 'boolean') continue;
    // The validator's own test for this format can backtrack without end.
    if (part.format === 'url') part.format = 'uri';
    if (part.anyOf && canonical(part.anyOf) === canonical(datetimeChoices())) part.anyOf = [{ format: isoFormat }];
    if (part.patternProperties) part.patternProperties = await spellOut(part.patternProperties, value, span);
    if (part.pattern === undefined) continue;
    verdicts.set(part.pattern, new Map());
    part.allOf = [part.allOf ?? [], { format: patternMark + part.pattern }].flat();
    delete part.pattern;
  }
  for (;;) {
    const result = withVerdicts(verdicts, () => validate(value, root, undefined, lookup, false));
    if (!(await settle(verdicts, span))) return describeFaults(result.errors, value, root, lookup);
  }
}

/** A pattern that has yet to be matched against a text passes for now, and the text is noted. */
function withVerdicts<T>(verdicts: Verdicts, work: () => T): T {
  for (const [pattern, known] of verdicts)
    format[patternMark + pattern] = (text) => known.set(text, known.get(text)).get(text) ?? true;
  try {
    return blamingSchema(work);
  } finally {
    for (const pattern of verdicts.keys()) delete format[patternMark + pattern];
  }
}

/** Matches the texts that were noted. False if there were none. */
async function settle(verdicts: Verdicts, span: Span): Promise<boolean> {
  let asked = false;
  for (const [pattern, known] of verdicts) {
    const texts = [...known.keys()].filter((text) => known.get(text) === undefined);
    if (texts.length === 0) continue;
    const matched = await match(span, pattern, texts);
    texts.forEach((text, index) => known.set(text, matched[index] === true));
    asked = true;
  }
  return asked;
}

/** Replaces each pattern for keys with one that lists those of the value's keys that it matches. */
async function spellOut<T>(byPattern: Record<string, T>, value: Json, span: Span): Promise<Record<string, T>> {
  const parts = reach([value], (part) => (typeof part === 'object' && part ? Object.values(part) : []));
  const keys = [...new Set([...parts].filter(isObject).flatMap((part) => Object.keys(part)))];
  const spelled: Record<string, T> = {};
  for (const [place, [pattern, schema]] of Object.entries(byPattern).entries()) {
    const matched = await match(span, pattern, keys);
    const choices = keys
      .filter((_key, index) => matched[index])
      .map((key) => key.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
    // The first choice never matches, and keeps two equal lists apart.
    spelled[`^(?:${[`(?!)${place}`, ...choices].join('|')})$`] = schema;
  }
  return spelled;
}

function match(span: Span, pattern: string, texts: string[]): Promise<boolean[]> {
  return matchEach(span, pattern, flagsFor(pattern) ?? '', texts);
}

/** The validator throws only for a schema that it cannot use, such as one from an MCP server that nobody has checked. */
function blamingSchema<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    const [cause = ''] = toFailure(error).message.split(/\n| {2}/);
    throw new FlowError(problemTexts.badSchema({ cause: error instanceof RangeError ? errors.endlessRef() : cause }));
  }
}
