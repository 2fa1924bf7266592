import type { Slot } from '../../../core/flow/json-schema.ts';

export type ValueKind = Slot['type'] | 'date';

/** A method as completion writes it, and what it gives. One that ends in an open bracket needs arguments. */
type Method = [written: string, gives?: ValueKind];

const giving = (gives: ValueKind, ...methods: string[]): Method[] => methods.map((written) => [written, gives]);

const byKind: Record<string, Method[]> = {
  array: [
    ...giving('array', 'map(', 'filter('),
    ['join(", ")', 'text'],
    ...giving(undefined, 'find(', 'at(-1)', 'reduce('),
    ...giving('boolean', 'includes(', 'some(', 'every('),
    ...giving('array', 'slice(', 'toSorted(', 'toReversed()', 'flat()', 'flatMap(', 'concat('),
  ],
  text: [
    ...giving('text', 'trim()', 'toUpperCase()', 'toLowerCase()', 'slice(', 'replaceAll(', 'padStart('),
    ...giving('boolean', 'includes(', 'startsWith(', 'endsWith('),
    ...giving('array', 'split(', 'match('),
  ],
  number: giving('text', 'toFixed(2)', 'toLocaleString()', 'toString()'),
  date: [
    ...giving('text', 'toISOString()', 'toLocaleDateString()', 'toLocaleTimeString()', 'toLocaleString()'),
    ...giving('number', 'getFullYear()', 'getMonth()', 'getDate()', 'getDay()', 'getHours()', 'getTime()'),
  ],
};

/** The commonest methods of a kind of value, most used first. */
export function methodsOf(kind: ValueKind): Method[] {
  return byKind[kind === 'datetime' ? 'text' : (kind ?? '')] ?? [];
}
