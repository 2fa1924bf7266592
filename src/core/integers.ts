import { isInteger, stringify } from 'lossless-json';
import type { Slot } from './flow/json-schema.ts';
import type { Field } from './flow/types.ts';
import { valueAt, startsWith } from './json-path.ts';
import { copyOf, own, tryParseJson, type Json, type JsonObject, type Path, parseWithNumbers } from './json.ts';
import type { Placeholder } from './references/parse.ts';
import { wholePlaceholder } from './references/resolve.ts';
import type { Tree } from './references/template.ts';

// An integer too large for a double is text in a run. Paths beside the value say which such texts are numbers.
// A list or object field takes JSON text, and in that form such numbers get to a trigger, and into recordings.

export function isBigInteger(value: Json | undefined): value is string {
  return typeof value === 'string' && /^-?[1-9]\d{15,}$/.test(value) && !Number.isSafeInteger(Number(value));
}

/** Those of the paths that lead into the part at `place`, as seen from there. */
export function pathsWithin(paths: readonly Path[], place: Path): Path[] {
  return paths.filter((path) => startsWith(path, place)).map((path) => path.slice(place.length));
}

/** A copy with a BigInt at each of the paths that holds such an integer. `stringify` of lossless-json writes them bare. */
export function withBigInts(value: Json, integers: readonly Path[]): unknown {
  if (integers.length === 0) return value;
  const holder = [copyOf(value)];
  for (const path of integers) {
    const place = [0, ...path];
    const digits = valueAt(holder, place);
    if (isBigInteger(digits))
      (valueAt(holder, place.slice(0, -1)) as Record<string, unknown>)[place.at(-1)!] = BigInt(digits);
  }
  return holder[0];
}

/** Where a program's value holds BigInts too large for a double. */
export function bigIntPlaces(value: unknown): Path[] {
  if (typeof value === 'bigint') return isBigInteger(String(value)) ? [[]] : [];
  if (typeof value !== 'object' || value === null || typeof (value as Partial<Date>).toJSON === 'function') return [];
  const parts: [string | number, unknown][] = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  return parts.flatMap(([key, part]) => bigIntPlaces(part).map((path) => [key, ...path]));
}

/** Where JSON text has such integers without quotes. */
export function bareIntegersIn(text: string): Path[] {
  if (!/\d{16}/.test(text) || tryParseJson(text.trim()) === undefined) return [];
  return bigIntPlaces(parseWithNumbers(text.trim(), (digits) => (isInteger(digits) ? BigInt(digits) : 0)));
}

export function takesJsonText({ type }: Field): boolean {
  return type === 'array' || type === 'object';
}

/** A flow's inputs, with each list or object that holds such integers as JSON text in which they are bare. */
export function withIntegersWritten(inputs: JsonObject, fields: readonly Field[], integers: Path[]): JsonObject {
  const texts = fields.filter(takesJsonText).flatMap(({ name }) => {
    const inside = pathsWithin(integers, [name]).filter((path) => path.length > 0);
    return inside.length > 0 ? [[name, stringify(withBigInts(own(inputs, name)!, inside))!] as const] : [];
  });
  return { ...inputs, ...Object.fromEntries(texts) };
}

/** The integers in a template's value, given those of each reference. A reference inside longer text is only text. */
export function integersIn(tree: Tree, ofPlaceholder: (placeholder: Placeholder) => Path[]): Path[] {
  if (tree.type === 'literal') return [];
  const whole = wholePlaceholder(tree);
  if (tree.type === 'text') return whole ? ofPlaceholder(whole) : [];
  const parts: [string | number, Tree][] = tree.type === 'list' ? [...tree.items.entries()] : tree.entries;
  return parts.flatMap(([key, part]) => integersIn(part, ofPlaceholder).map((path) => [key, ...path]));
}

/** The places of the slots that are numbers, and those that `inside` has under a slot's name. */
export function numberPlaces(slots: readonly Slot[], inside?: ReadonlyMap<string, Path[]>): Path[] {
  return slots.flatMap(({ name, type, fields = [] }) =>
    type === 'number' ? [[name]] : (inside?.get(name) ?? numberPlaces(fields, inside)).map((path) => [name, ...path]),
  );
}
