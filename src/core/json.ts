import { isInteger, parse as parseLossless } from 'lossless-json';
import { limits } from './limits.ts';

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };
/** Keys and indexes that lead into a value. */
export type Path = readonly (string | number)[];

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

// Data from outside may omit or null any level. These read a value of another type as an empty one.
export const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const listOf = (value: unknown): Json[] => (Array.isArray(value) ? (value as Json[]) : []);
export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** Reads a key that a user chose: inherited properties such as `constructor` are absent. */
export function own<T>(record: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

export function exceedsDepth(value: unknown, room: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (room === 0) return true;
  if (Array.isArray(value)) return value.some((part) => exceedsDepth(part, room - 1));
  for (const key in value) if (exceedsDepth((value as JsonObject)[key], room - 1)) return true;
  return false;
}

/** For a value that belongs to a compiled flow and goes into a result, where its receiver may change it. */
export function copyOf(value: Json): Json {
  return typeof value === 'object' ? structuredClone(value) : value;
}

/**
 * Like `JSON.parse`, but an integer too large for a double stays text instead of being rounded,
 * and nesting past the limit is a RangeError.
 */
export function parseJson(text: string): Json {
  const value = JSON.parse(text) as Json;
  if (text.length > 2 * limits.dataDepth && exceedsDepth(value, limits.dataDepth))
    throw new RangeError('The JSON is nested too deeply.');
  if (!/(?:^|[\s:,[-])\d{16}/.test(text)) return value;
  const read = (digits: string): Json =>
    isInteger(digits) && !Number.isSafeInteger(Number(digits)) ? digits : Number(digits);
  return parseWithNumbers(text, read) as Json;
}

/** Like `JSON.parse`, with each number read from its digits. By default it becomes one that keeps its spelling. */
export function parseWithNumbers(text: string, parseNumber?: (digits: string) => unknown): unknown {
  return parseLossless(text, undefined, { parseNumber, onDuplicateKey: ({ newValue }) => newValue });
}

export function tryParseJson(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** A value as it reads inside longer text. */
export function toText(value: Json | undefined): string {
  if (typeof value === 'string') return value;
  return value === null || value === undefined ? '' : JSON.stringify(value);
}

/** The start of a value, for an error message. */
export function excerpt(value: Json, length = 80): string {
  const text = JSON.stringify(value);
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** Equal as JSON, whatever the order of keys and but for the `ignored` top-level keys. Quick where the two share objects. */
export function sameJson(a: unknown, b: unknown, ignored: readonly string[] = []): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || Array.isArray(a) !== Array.isArray(b)) return false;
  const left = a as Record<string, unknown>;
  const right = b as Record<string, unknown>;
  return (
    Object.keys(left).every((key) => ignored.includes(key) || sameJson(left[key], own(right, key))) &&
    Object.keys(right).every((key) => ignored.includes(key) || right[key] === undefined || Object.hasOwn(left, key))
  );
}

/** JSON with sorted keys, for a digest or a map's key. To compare two values, use `sameJson`. */
export function canonical(value: unknown): string {
  return JSON.stringify(value, (_key, part: unknown) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
}
