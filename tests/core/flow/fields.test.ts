import { expect, test } from 'vitest';
import { convert } from '../../../src/core/flow/convert.ts';
import { bindFields } from '../../../src/core/flow/fields.ts';
import { toSchema, toSlots } from '../../../src/core/flow/json-schema.ts';
import { fieldTypes } from '../../../src/core/flow/types.ts';

test.each([
  ['number', ' 299 ', 299],
  ['number', '-1.50', -1.5],
  ['number', '+2e3', 2000],
  ['number', '.5', 0.5],
  ['number', '007', 7],
  ['number', '1,234', undefined],
  ['number', '0x10', undefined],
  ['number', '1e999', undefined],
  ['number', '7615917337495251231', undefined],
  ['number', true, undefined],
  ['text', 42, '42'],
  ['text', {}, undefined],
  ['boolean', 'FALSE', false],
  ['boolean', 1, undefined],
  ['array', '[1]', [1]],
  ['array', '{}', undefined],
  ['object', '[]', undefined],
  ['datetime', '2027-01-31 09:30', '2027-01-31T09:30'],
  ['datetime', '2027-02-30', undefined],
  ['datetime', '01/02/2027', undefined],
] as const)('as %s, %j is %j', (type, value: any, expected) => {
  expect(convert(value, type)).toEqual(expected);
});

test('an absent field is its default, else null, else an error that names it', () => {
  const fields = [
    { name: 'a', type: 'number', default: '5' },
    { name: 'constructor', type: 'text' },
  ] as const;
  expect(bindFields(fields, { a: ' ' }, 'F')).toEqual({ a: 5, constructor: null });
  expect(() => bindFields([{ name: 'n', type: 'number', required: true }], {}, 'F')).toThrow(
    '"F" needs n, but got none.',
  );
  expect(() => bindFields(fields, { a: 'about 300' }, 'F')).toThrow('"F" needs a as a number, but got "about 300".');
  expect(() => bindFields([{ name: 'o', type: 'text', options: ['x'] }], { o: 'y' }, 'F')).toThrow('one of x');
});

test('fields of every type survive being written as a JSON Schema', () => {
  const fields = fieldTypes.map((type) => ({ name: type, type, required: true, description: type }));
  expect(toSlots(toSchema(fields))).toEqual(fields);
});
