import { isObject, own, type Json, type JsonObject, type Path, objectOf, listOf } from './json.ts';

export function valueAt(value: Json | undefined, [key, ...rest]: Path): Json | undefined {
  if (key === undefined) return value;
  if (Array.isArray(value)) return valueAt(value[Number(key)], rest);
  return isObject(value) ? valueAt(own(value, String(key)), rest) : undefined;
}

/** A copy with `part` at the path, sharing all the rest. Undefined removes the key or item. */
export function withValueAt<T extends Json>(value: T, path: Path, part: Json | undefined): T {
  return put(value, path, part) as T;
}

function put(value: Json | undefined, [key, ...rest]: Path, part: Json | undefined): Json | undefined {
  if (key === undefined) return part;
  const inner = put(valueAt(value, [key]), rest, part);
  if (typeof key === 'number') return listOf(value).toSpliced(key, 1, ...(inner === undefined ? [] : [inner]));
  const record = objectOf(value);
  if (inner !== undefined) return { ...record, [key]: inner };
  return Object.fromEntries(Object.entries(record).filter(([name]) => name !== key));
}

/** The renamed key keeps its place. */
export function withKeyRenamed(record: JsonObject, from: string, to: string): JsonObject {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key === from ? to : key, value]));
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((key, index) => String(key) === String(path[index]));
}

/** A list's items, with an empty object in place of any that is none. */
export function objectsIn(value: Json | undefined): JsonObject[] {
  return listOf(value).map(objectOf);
}
