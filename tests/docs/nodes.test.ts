import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import type { NodeKind } from '../../src/core/engine/kind.ts';
import { Template } from '../../src/core/references/template.ts';
import { kinds } from '../../src/nodes/kinds.ts';
import { chainOf, code, flowOf, output } from '../support/flows.ts';
import { expectGenerated, table } from '../support/generated.ts';
import { run } from '../support/run.ts';

const quoted = (name: string) => `\`${name}\``;

/** The values that a setting allows, looked for under its default and its conversions. */
function choicesOf({ _zod: { def } }: any): string[] {
  if (def.type === 'enum') return Object.values<string>(def.entries).filter(Boolean);
  const inner = def.innerType ?? def.out;
  return inner ? choicesOf(inner) : [];
}

function settingOf(name: string, schema: unknown, value: unknown): string {
  if (value instanceof Template) return `${quoted(name)} †`;
  const choices = choicesOf(schema).map((choice) => (choice === value ? `[${choice}]` : choice));
  if (choices.length > 0) return `${quoted(name)}: ${choices.join(' / ')}`;
  return value === undefined || value === '' || Array.isArray(value)
    ? quoted(name)
    : `${quoted(name)} [${JSON.stringify(value)}]`;
}

function rowOf(kind: NodeKind): string[] {
  const config: any = z.parse(kind.config, {});
  const setup: any = { config, node: { inputs: {}, uses: [] }, findPlan: () => undefined };
  const names = (slots: { name: string }[] = []) => slots.map(({ name }) => quoted(name)).join(', ');
  const settings = Object.entries((kind.config as z.ZodMiniObject).shape);
  return [
    quoted(kind.kind),
    names(kind.inputs?.(setup)),
    settings.map(([name, schema]) => settingOf(name, schema, config[name])).join(', '),
    names(kind.outputs?.(setup)),
  ];
}

test('the table of nodes is as the kinds declare', () =>
  expectGenerated('docs/reference/nodes.md', {
    kinds: table(['Kind', 'Inputs', 'Settings', 'Outputs'], [...kinds.values()].map(rowOf)),
  }));

test('the expressions in the reference give what it says', async () => {
  const written = readFileSync('docs/reference/expressions.md', 'utf8').match(/(?<=\| `)\{\{.*\}\}(?=` +\|$)/gm) ?? [];
  const order = code('order', 'return { status: 200, body: { items: [{ id: "a" }, { id: "b" }] } }', {
    name: 'Get order',
  });
  const values = output(Object.fromEntries(written.map((text, index) => [`value${index}`, text])));
  const result = await run({ format: 'tabloom', version: 2, flows: [chainOf([order, values])] });
  expect(Object.values(result.output)).toEqual([
    'a',
    200,
    'none',
    'a, b',
    'found',
    expect.stringMatching(/^\d{4}-\d\d-\d\d$/),
    '{{',
  ]);
});

test.each([
  ['reference/code', { orders: [{ paid: true, total: 5 }, { total: 7 }] }, { total: 5 }],
  ['guides/first-agent', { words: 'hello' }, 'HELLO!'],
])('the script in %s runs', async (page, inputs, expected) => {
  const [, script] = /```js\n(.*?)```/s.exec(readFileSync(`docs/${page}.md`, 'utf8'))!;
  expect((await run(flowOf([code('script', script, { inputs })]))).nodes.script.output).toEqual(expected);
});
