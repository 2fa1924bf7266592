import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Identities } from '../../../src/runtime/recording/identity.ts';
import { RepeatReader, RepeatWriter } from '../../../src/runtime/recording/repeats.ts';

function write(values: unknown[], clean: any = (value: unknown) => value) {
  const writer = new RepeatWriter(new Identities('counts'));
  return values.map((value) => writer.write(value, clean));
}

function read(lines: string[]) {
  const reader = new RepeatReader();
  return lines.map((line) => reader.read(JSON.parse(line)));
}

const long = 'a text that is long enough to be shared';
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, 0, 1, true, '', '~', long, `${long}!`),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom('a', 'b', '2', '1', '~', '~~', '~json', '__proto__', long), tie('value'), {
      maxKeys: 3,
    }),
  ),
}));

test('any values come back as they were, with their keys in order', () => {
  const property = fc.property(fc.array(value), (values) => {
    const asText = JSON.stringify([values, long.repeat(30)]);
    const twice = [...values, asText, `${asText} `, `[1.0,${asText}]`, ...values, asText];
    expect(JSON.stringify(read(write(twice)))).toBe(JSON.stringify(twice));
  });
  fc.assert(property, { seed: 12, numRuns: 300 });
});

test('an equal value is written once, however it is wrapped', () => {
  const rows = () => [{ note: long }];
  expect(
    write([
      rows(),
      JSON.stringify({ rows: rows(), more: 'x'.repeat(1000) }),
      { body: rows() },
      [{ step: 2, rows: rows() }],
    ])
      .join()
      .split(long),
  ).toHaveLength(2);
});

test('keys that cleaning makes equal do not shift later references', () => {
  const clean = (part: unknown) => (part === 'one' || part === 'two' ? '[redacted]' : part);
  expect(read(write([{ one: 1, two: 2 }, long, [long]], clean))).toEqual([{ '[redacted]': 2 }, long, [long]]);
});
