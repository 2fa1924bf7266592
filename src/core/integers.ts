import type { Slot } from './flow/json-schema.ts';
import { valueAt, withValueAt } from './json-path.ts';
import type { Json, Path } from './json.ts';
import type { Target } from './references/parse.ts';
import type { Tree } from './references/template.ts';

// An integer too large for a double is text in a run. Paths beside the value say which such texts are numbers.

export function isBigInteger(value: Json | undefined): value is string {
  return typeof value === 'string' && /^-?[1-9]\d{15,}$/.test(value) && !Number.isSafeInteger(Number(value));
}

/** Those of the paths that lead into the part at `place`, as seen from there. */
export function pathsWithin(paths: readonly Path[], place: Path): Path[] {
  return paths
    .filter((path) => place.every((key, index) => String(key) === String(path[index])))
    .map((path) => path.slice(place.length));
}

/** A copy with a BigInt at each of the paths that holds such an integer. `stringify` of lossless-json writes them bare. */
export function withBigInts(value: Json, integers: readonly Path[]): unknown {
  return integers.reduce((result, path) => {
    const digits = valueAt(result, path);
    return isBigInteger(digits) ? withValueAt(result, path, BigInt(digits) as unknown as Json) : result;
  }, value);
}

/** The integers in a template's value, given those of each reference. A reference inside longer text is only text. */
export function integersIn(tree: Tree, ofTarget: (target: Target) => Path[]): Path[] {
  if (tree.type === 'literal') return [];
  if (tree.type === 'text') {
    const [only, ...rest] = tree.parts;
    return typeof only === 'object' && rest.length === 0 ? ofTarget(only) : [];
  }
  const parts: [string | number, Tree][] = tree.type === 'list' ? [...tree.items.entries()] : tree.entries;
  return parts.flatMap(([key, part]) => integersIn(part, ofTarget).map((path) => [key, ...path]));
}

export function numberPlaces(slots: readonly Slot[]): Path[] {
  return slots.flatMap(({ name, type, fields = [] }) =>
    type === 'number' ? [[name]] : numberPlaces(fields).map((path) => [name, ...path]),
  );
}
