import { valueAt, withValueAt } from './json-path.ts';
import type { Json, Path } from './json.ts';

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
