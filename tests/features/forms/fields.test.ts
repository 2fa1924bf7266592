import fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { concerns, faultOf, faultsIn, isFilledIn } from '../../../src/features/forms/faults.ts';
import { FieldsForm } from '../../../src/features/forms/fields-form.tsx';
import { fieldsOf } from '../../../src/features/forms/form-field.ts';
import { visibleText } from '../../../src/features/forms/visible-text.ts';
import { errors } from '../../../src/core/agent/errors.ts';
import { shapeErrors } from '../../../src/core/flow/errors.ts';
import { listFailures } from '../../../src/core/flow/restore.ts';

const order = {
  type: 'object',
  required: ['lines'],
  properties: {
    lines: { type: 'array', items: { $ref: '#/$defs/line' } },
    speed: { anyOf: [{ type: 'string', enum: ['slow', 'fast'] }, { type: 'null' }] },
  },
  $defs: {
    line: {
      type: 'object',
      required: ['qty'],
      properties: { qty: { type: 'integer', minimum: 1, maximum: 9 }, extra: { $ref: '#/$defs/line' } },
    },
  },
};

test.each([
  [{ lines: [{ qty: 2, extra: { qty: 1 } }], speed: null }, true],
  [{ lines: [], speed: 'fast' }, true],
  [{ lines: [], speed: 'warp' }, false],
  [{ lines: [{ qty: 1.5 }] }, false],
  [{ lines: [{ qty: 10 }] }, false],
  [{ lines: [{ qty: 1, extra: { qty: 0 } }] }, false],
  [{ lines: [{}] }, false],
  [{ lines: [null] }, false],
  [{ lines: '[{' }, false],
  [{}, false],
])('%j fits a schema that refers to itself: %s', (values, fits) => {
  expect(isFilledIn(fieldsOf(order), values)).toBe(fits);
});

test('without a schema, every given value has a field and fits it', () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })), (drawn) => {
      const given = JSON.parse(JSON.stringify(drawn));
      const fields = fieldsOf({}, given);
      expect(fields.map(({ name }) => name)).toEqual(Object.keys(given));
      expect(isFilledIn(fields, structuredClone(given))).toBe(true);
    }),
    { seed: 14 },
  );
});

test('a number box takes an integer too large for a double', () => {
  expect(faultOf({ name: 'id', type: 'number' }, '12345678901234567890', true)).toBeUndefined();
});

test("each of the engine's faults belongs to its own box, and to those around it", () => {
  const faults = ['lines[1].qty', 'line'].map((place) => shapeErrors.missing({ place }));
  const found = faultsIn(errors.invalidArguments({ faults: listFailures(faults) }));
  const at = (...path: (string | number)[]) => found.filter((fault) => concerns(fault, path));
  expect([at('lines'), at('lines', 1, 'qty'), at('lines', 0), at('line')]).toEqual([
    [faults[0]],
    [faults[0]],
    [],
    [faults[1]],
  ]);
});

test.each(['\u202e', '\u{e0041}', '\ufe0f', '\u{e0100}', '\u3164', '\u034f', '\u2028', '\u0085'])(
  'arguments for approval show the invisible %j',
  (hidden) => {
    const shown = visibleText(`a${hidden}中`);
    expect(shown).toMatch(/^[ -~]+中$/);
    expect(JSON.parse(`"${shown}"`)).toBe(`a${hidden}中`);
  },
);

test.each([
  [{ type: 'boolean', default: true }, 'Default: Yes'],
  [{ type: 'string', enum: ['slow', 'fast'], default: 'fast' }, 'Default: fast'],
  [{ type: 'string', enum: ['p-1', 'p-2'], enumNames: ['Cats', 'Dogs'], default: 'p-2' }, 'Default: Dogs'],
  [{ type: 'array', items: { type: 'string' }, default: ['tuna'] }, 'Default: [&quot;tuna&quot;]'],
])('a form shows the default that it would send for %j', (part, shown) => {
  const fields = fieldsOf({ type: 'object', properties: { part } }).map((field) => ({ ...field, asButtons: true }));
  expect(renderToStaticMarkup(createElement(FieldsForm, { fields, values: {}, onChange() {} }))).toContain(shown);
});
