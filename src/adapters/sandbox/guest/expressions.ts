import type { Answer, Given } from '../../../core/references/evaluate.ts';

type Key = string | number;
type Read = (path: number, ...keys: Key[]) => unknown;

class Missing {
  constructor(readonly place: [path: number, ...keys: Key[]]) {}
}

/**
 * Runs a node's expressions, each of which takes its values through `read`. It is here rather than in the code that is
 * sent, since compiling it for every node would cost more than running it.
 */
export function answerExpressions(given: Given, expressions: ((read: Read) => unknown)[]): Answer[] {
  const read: Read = (path, ...keys) => {
    const found = given.values[path];
    if (!found) throw new Missing([path]);
    const within = found.length > 0 ? given.within?.[path] : undefined;
    const [holder, ...steps] = within ?? [path, ...(given.inFile?.[path] ?? [])];
    let value: unknown = given.values[holder]?.[0];
    for (const key of steps) value = (value as Record<Key, unknown> | undefined)?.[key];
    for (let at = 0; at < keys.length && value !== undefined; at++) {
      const key = keys[at] as Key;
      value = value !== null && Object.hasOwn(value as object, key) ? (value as Record<Key, unknown>)[key] : undefined;
      if (value === undefined && !given.mayLack?.[path]?.[at])
        throw new Missing([path, ...keys.map((each) => (Number.isSafeInteger(each) ? each : String(each)))]);
    }
    return value;
  };
  return expressions.map((expression) => {
    try {
      const value = expression(read);
      return (given.findsIntegers ? { value, integers: largeIntegersIn(value) } : { value }) as Answer;
    } catch (error) {
      return error instanceof Missing ? { missing: error.place } : { threw: String(error).slice(0, 2000) };
    }
  });
}

function largeIntegersIn(value: unknown): Key[][] {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? [] : [[]];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, part]) => largeIntegersIn(part).map((path) => [key, ...path]));
}
