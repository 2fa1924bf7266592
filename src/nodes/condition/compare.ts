import { FlowError } from '../../core/failure.ts';
import { convert } from '../../core/flow/convert.ts';
import { excerpt, isObject, sameJson, toText, type Json } from '../../core/json.ts';
import { errors } from './errors.ts';

function normal(value: Json, exact: boolean): string {
  return exact ? toText(value) : toText(value).trim().toLowerCase();
}

/** A number equals text that spells it. Two texts compare as text, so that 007 is not 7, unless both are dates. */
export function equals(left: Json, right: Json, exact: boolean): boolean {
  if (typeof left === 'number' || typeof right === 'number')
    return convert(left, 'number') === convert(right, 'number');
  const time = exact ? undefined : asTime(left);
  if (time !== undefined && time === asTime(right)) return true;
  const structured = [left, right].find((side) => typeof side === 'object' && side !== null);
  if (!structured) return normal(left, exact) === normal(right, exact);
  const type = Array.isArray(structured) ? 'array' : 'object';
  return sameJson(convert(left, type), convert(right, type));
}

export function contains(left: Json, right: Json, exact: boolean): boolean {
  if (Array.isArray(left)) return left.some((item) => equals(item, right, exact));
  return normal(left, exact).includes(normal(right, exact));
}

export function isEmpty(value: Json | undefined): boolean {
  if (Array.isArray(value) || isObject(value)) return Object.keys(value).length === 0;
  return toText(value).trim() === '';
}

export function hasSize(value: Json): boolean {
  return (asNumber(value) ?? asTime(value)) !== undefined;
}

/** Negative, zero or positive, as `left` is less than, equal to or greater than `right`. */
export function order(left: Json, right: Json): number {
  for (const measure of [asNumber, asTime]) {
    const [a, b] = [measure(left), measure(right)];
    if (a !== undefined && b !== undefined) return Number(a > b) - Number(a < b);
  }
  throw new FlowError(errors.notOrdered({ left: excerpt(left), right: excerpt(right) }));
}

function asNumber(value: Json): number | bigint | undefined {
  if (typeof value === 'string' && /^-?\d+$/.test(value)) return BigInt(value);
  return convert(value, 'number') as number | undefined;
}

/** In nanoseconds. A time without a zone counts as UTC, like a plain date, so that every machine agrees. */
function asTime(value: Json): bigint | undefined {
  const text = convert(value, 'datetime') as string | undefined;
  if (text === undefined) return undefined;
  const belowMs = /\.\d{3}(\d{1,6})/.exec(text)?.[1] ?? '';
  return BigInt(Date.parse(/T[\d:.]+$/.test(text) ? `${text}Z` : text)) * 1_000_000n + BigInt(belowMs.padEnd(6, '0'));
}
