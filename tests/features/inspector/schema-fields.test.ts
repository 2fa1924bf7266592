import { expect, test } from 'vitest';
import { toSlots } from '../../../src/core/flow/json-schema.ts';
import {
  changeProperty,
  hiddenKeywords,
  removeProperty,
  renameProperty,
} from '../../../src/features/inspector/schema-fields.ts';

const count = { type: 'integer', minimum: 1, description: 'How many' };
const code = { type: 'string', pattern: '^[A-Z]{3}$' };
const schema = { type: 'object', additionalProperties: false, properties: { count, code }, required: ['count'] };

test('typed fields keep what they cannot express', () => {
  const edited = changeProperty(renameProperty(schema, 'count', 'n'), 'n', { description: 'Units', default: 2 });
  expect(edited).toEqual({
    ...schema,
    properties: { n: { ...count, description: 'Units', default: 2 }, code },
    required: ['n'],
  });
  expect(toSlots(edited).map(({ name }) => name)).toEqual(['n', 'code']);
  expect(toSlots(schema).map((slot) => hiddenKeywords(schema, slot))).toEqual([['integer', 'minimum'], ['pattern']]);
});

test("a new type drops the old one's constraints and keeps the description", () => {
  expect(changeProperty(schema, 'count', { type: 'text' }).properties).toEqual({
    count: { type: 'string', description: 'How many' },
    code,
  });
});

test('required follows the fields', () => {
  expect(changeProperty(schema, 'code', { required: true }).required).toEqual(['count', 'code']);
  expect(removeProperty(schema, 'count')).toEqual({
    type: 'object',
    additionalProperties: false,
    properties: { code },
  });
});
