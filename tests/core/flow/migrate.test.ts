import { expect, test } from 'vitest';
import { restoreFile } from '../../../src/core/flow/restore.ts';
import { chainOf, code, fileOf, output, prompt } from '../../support/flows.ts';
import { problemsOf, run } from '../../support/run.ts';
import fc from 'fast-check';
import { Plan } from '../../../src/core/flow/plan.ts';
import { resolveTree } from '../../../src/core/references/resolve.ts';
import { kinds } from '../../../src/nodes/kinds.ts';
import { tries } from '../../support/release.ts';
import { parseText as parseReleased, resolveText as resolveReleased } from './released-references.ts';

test('a version 1 node whose id is now reserved is still read, and scripts are left alone', async () => {
  const file = fileOf(
    chainOf([
      prompt('credentials', 'a', { name: "Bob's login" }),
      prompt('row', '{{ credentials.text }}b'),
      code('script', 'return "{{row.text}}"'),
      output({ all: ['{{row.text}} \\{{row.text}} {{credentials.nope | c}}', '{{script}}'] }),
    ]),
  );
  const before = structuredClone(file);
  expect((await run(file)).output).toEqual({ all: ['ab {{row.text}} c', '{{row.text}}'] });
  expect(restoreFile(file).flows[0].nodes[1].config).toEqual({ template: "{{ $('Bob\\'s login').text }}b" });
  expect(file).toEqual(before);
});

test("a version 1 pattern check keeps looking at an Output's text, and version 2 is not migrated again", () => {
  const tests = [{ turns: [{ checks: [{ type: 'pattern', value: '^hello$' }] }] }];
  const file = fileOf(chainOf([output({ text: 'hello', label: 'URGENT' })], { tests }));
  expect(restoreFile(file).flows[0].tests).toMatchObject([{ turns: [{ checks: [{ field: 'text' }] }] }]);
  expect(restoreFile({ ...file, version: 2 }).flows[0].tests).toEqual(tests);
});

test('a version 1 fallback that reads like a filter keeps its meaning, and warns', async () => {
  const flow = chainOf([
    prompt('tags'),
    output({ a: '{{tags.nope | length}}', b: '{{tags.nope || "x"}}', c: '{{tags.nope | no}}' }),
  ]);
  expect((await run(flow)).output).toEqual({ a: 'length', b: '| "x"', c: 'no' });
  expect(problemsOf(flow)).toMatchObject([
    { at: 'inputs.a', warning: true, message: expect.stringContaining('applies no filter') },
    { at: 'inputs.b', warning: true },
  ]);
});

test('any version 1 text gives after the migration what the released resolver gave', () => {
  const ids = ['a', 'my-node', '1st', '7', 'row', 'credentials', 'in', 'typeof', 'null', 'Math', 'idle'];
  const names = new Map(ids.map((id, index) => [id, `${index} "It's" \\ }}`]));
  const keys = ['a', 'content-type', '0', '1', '007', '12345678901234567890', 'length', '名', '$x', 'class', 'gone'];
  const nested = (id: string, depth: number): any =>
    depth === 0
      ? `${id} {{a}}`
      : {
          ...Object.fromEntries(keys.slice(0, -1).map((key) => [key, nested(id + key, depth - 1)])),
          a: [id, null],
          t: 1,
        };
  const outputs = new Map([...ids.slice(0, -1), 'inputs', 'caller'].map((id) => [id, nested(id, 2)]));
  const idOf = new Map([...names].map(([id, name]) => [name, id]));

  const space = fc.constantFrom('', '', ' ', '\n');
  const key = fc.constantFrom(...keys);
  const step = fc.oneof(
    key.map((each) => `.${each}`),
    key.map((each) => `[ '${each}']`),
    fc.constantFrom('[0]', '[01]', '["\\t"]'),
  );
  const byName = fc.constantFrom(...names.values()).map((name) => `$("${name.replace(/["\\]/g, '\\$&')}")`);
  const root = fc.oneof(fc.constantFrom(...ids, 'inputs', 'caller'), fc.constantFrom(...ids), byName);
  const target = fc.tuple(root, fc.array(step, { maxLength: 2 })).map(([first, steps]) => first + steps.join(''));
  const noise = fc.string({ unit: fc.constantFrom(...'x "\'\\{}|`/?'.split(''), '\\{{', '}}'), maxLength: 5 });
  const fallback = fc.oneof(
    fc.json({ maxDepth: 2 }),
    noise,
    fc.constantFrom('1e21', '-0', '12345678901234567890', 'a.b'),
  );
  const reference = fc
    .tuple(space, target, space, fc.option(fallback, { freq: 3 }), space)
    .map(([a, path, b, otherwise, c]) => `{{${a}${path}${b}${otherwise === null ? '' : `|${a}${otherwise}`}${c}}}`);
  const texts = fc.oneof(
    fc.array(fc.oneof(reference, noise), { maxLength: 4 }).map((parts) => parts.join('')),
    reference,
    target,
  );
  const outcome = (resolve: () => unknown) => {
    try {
      return { value: resolve() };
    } catch {
      return 'no value';
    }
  };

  fc.assert(
    fc.property(texts, (text) => {
      fc.pre(parseReleased(text).malformed.length === 0);
      const released = (root: string, named: boolean) => outputs.get(named ? (idOf.get(root) ?? '') : root);
      const nodes = [...ids.map((id) => prompt(id, '', { name: names.get(id) })), output({ text })];
      const plan = new Plan(restoreFile(fileOf(chainOf(nodes))).flows[0], kinds);
      const [[, template]] = plan.node('out').inputs;
      expect([template.malformed, template.expressions, template.credentials]).toEqual([[], [], []]);
      const scope = { rootOf: (found: any) => outputs.get(plan.nodeOf(found)?.node.id ?? found.root) };
      expect(outcome(() => resolveTree(template.tree, scope))).toEqual(outcome(() => resolveReleased(text, released)));
    }),
    { seed: 15, numRuns: tries(3000) },
  );
});
