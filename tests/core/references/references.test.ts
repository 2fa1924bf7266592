import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatTarget, parseText } from '../../../src/core/references/parse.ts';
import { resolveTree } from '../../../src/core/references/resolve.ts';
import { Template } from '../../../src/core/references/template.ts';
import { tries } from '../../support/release.ts';

const outputs = {
  a: { n: 7, list: [1, { b: 'x' }], 'odd key': true, none: null, empty: '', 名字: '值', raw: '{{a.n}}' },
  'Chat 触发器': { id: 'C1' },
};
const resolve = (value) => resolveTree(new Template(value).tree, { rootOf: ({ root }) => outputs[root] });

test.each([
  ['{{a.n}}', 7],
  ['{{ a.list[1].b }}', 'x'],
  ['{{a["odd key"]}}', true],
  ['{{a.名字}}', '值'],
  ['{{a.list.length}}', 2],
  ['{{a.raw.length}}', 7],
  ['{{a.none}}', null],
  ["$('Chat 触发器').id", 'C1'],
  ['{{ $("Chat 触发器").id }}!', 'C1!'],
  ["$('Chat 触发器').id costs $('5')", "$('Chat 触发器').id costs $('5')"],
  ['[{{a.none}}] {{a.list}}', '[] [1,{"b":"x"}]'],
  ['{{a.nope ?? 0}}', 0],
  ["{{a.none ?? 'none\\tyet'}}", 'none\tyet'],
  ['{{a.empty ?? "unused"}}', ''],
  ['{{skipped.x ?? {"k":{"j":"}}"}}}}', { k: { j: '}}' } }],
  ['{{a.nope ?? {}}}', {}],
  ['{{a?.nope?.[0] ?? null}}', null],
  ['{{a.nope ?? 12345678901234567890}}', '12345678901234567890'],
  ['{"n":{{a.n}}}', '{"n":7}'],
  ['{{ "{{" }}a.n}} C:\\{{a.n}}', '{{a.n}} C:\\7'],
  ['{{a.raw}}', '{{a.n}}'],
  [{ deep: [{ n: '{{a.n}}' }] }, { deep: [{ n: 7 }] }],
])('%j resolves to %j', (written, expected) => {
  expect(resolve(written)).toEqual(expected);
});

test.each(['{{}}', '{{a.n', '{{a.n +}}', '{{a b}}', '{{a.f(}}', '{{#a.n#}}', '{{a | 1}}'])(
  '%s is malformed',
  (text) => {
    expect(new Template(text).malformed).toHaveLength(1);
  },
);

test.each(['constructor', '__proto__', 'toString', 'list.map', 'raw.constructor'])('%s never resolves', (path) => {
  expect(() => resolve(`{{a.${path}}}`)).toThrow('has no value');
});

test('a missing value names the reference and the fields that exist', () => {
  expect(() => resolve('{{a.list[1].c}}')).toThrow('{{a.list[1].c}} has no value: a.list[1] has no "c". It has: b.');
  expect(() => resolve('{{gone.x}}')).toThrow('"gone" did not run');
});

describe('properties', () => {
  const settings = { seed: 11, numRuns: tries(2000) };

  test('any target survives being written and parsed', () => {
    const text = fc.string({ unit: fc.constantFrom(...'a1 .\'"\\[]{}|$\n中'.split('')) });
    const target = fc.record({ root: text, byName: fc.constant(true), path: fc.array(fc.oneof(text, fc.nat())) });
    fc.assert(
      fc.property(target, (wanted) => {
        expect(parseText(`{{ ${formatTarget(wanted)} }}`).parts).toMatchObject([wanted]);
      }),
      settings,
    );
  });

  test('any JSON is a fallback', () => {
    fc.assert(
      fc.property(
        fc.json({ maxDepth: 3 }).filter((json) => !/\d{16}/.test(json)),
        (json) => {
          expect(resolve(`{{gone.x ?? ${json}}}`)).toEqual(JSON.parse(json));
        },
      ),
      settings,
    );
  });

  test('any text parses into parts that spell it again', () => {
    const unit = fc.constantFrom(
      '{{',
      '}}',
      '{',
      '}',
      'a',
      '.',
      '|',
      '"',
      "'",
      '[',
      ']',
      '0',
      ' ',
      "$('",
      "')",
      '__proto__',
    );
    fc.assert(
      fc.property(fc.string({ unit, maxLength: 30, size: 'max' }), (text) => {
        // `{{ "{{" }}` stands for the braces alone.
        fc.pre(!/\{\{ *(["'])\{{2,}\1 *\}\}/.test(text));
        const spelled = parseText(text).parts.map((part) =>
          typeof part === 'string' ? part : text.slice(part.start, part.end),
        );
        expect(spelled.join('').trimEnd()).toBe(text.trimEnd());
      }),
      settings,
    );
  });

  test.each(['{{', '{{a|"', '{{a|[', "{{$('", '{{a["', '{{ ', '{{/*', '{{/[', '{{`${'])(
    'a long run of %s does not hang',
    (piece) => {
      expect(parseText(`${piece.repeat(100_000)}}}`).parts.length).toBeGreaterThan(0);
    },
  );
});
