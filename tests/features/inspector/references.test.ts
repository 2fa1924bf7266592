import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Trace } from '../../../src/core/engine/trace.ts';
import { Program } from '../../../src/core/flow/program.ts';
import { restoreFile } from '../../../src/core/flow/restore.ts';
import type { Json } from '../../../src/core/json.ts';
import { markUnknownInputs, renameInputInCode } from '../../../src/features/inspector/references/code-inputs.ts';
import { completeCode, completeReference } from '../../../src/features/inspector/references/complete.ts';
import { markReferences } from '../../../src/features/inspector/references/marks.ts';
import { previewText } from '../../../src/features/inspector/references/preview.ts';
import { Sources } from '../../../src/features/inspector/references/sources.ts';
import { readValue, writeValue } from '../../../src/features/inspector/references/written-value.ts';
import { kinds } from '../../../src/nodes/kinds.ts';
import { agent, chainOf, code, codeTool, fileOf, input, prompt } from '../../support/flows.ts';
import { run } from '../../support/run.ts';
import { withCorrected } from '../../../src/core/flow/corrections.ts';

const start = { ...input({ name: 'city', default: 'Oslo' }), name: '开始' };
const order = code('order', "return { total: 12, 'odd key': [{ sku: 'A' }] }");

function sourcesOf(nodes: object[], id: string, at: string[], trace?: Trace, version = 1) {
  const program = new Program(restoreFile({ ...fileOf(chainOf(nodes)), version }), kinds);
  const problems = program.problemsOf(program.main).filter(({ nodeId }) => nodeId === id);
  return { plan: program.main, sources: new Sources(program, program.main.byId.get(id)!, at, trace), problems };
}

async function afterRun(reader: any, at = ['config', 'template']) {
  const nodes = [start, order, reader, prompt('later')];
  const trace = new Trace();
  await run(chainOf(nodes), { onEvent: (event) => void trace.add(event) });
  return sourcesOf(nodes, reader.id, at, trace).sources;
}

/** The text after accepting the first option at the cursor, which ‸ marks. */
function accept(text: string, sources: Sources) {
  const [before, after] = text.split('‸');
  const { from, to = before.length, options } = completeReference(before, after, sources)!;
  return before.slice(0, from) + options[0].apply + (before + after).slice(to);
}

test('completion lists what is upstream, nearest first, with types and the last values', async () => {
  const { options } = completeReference('{{', '', await afterRun(prompt('p')))!;
  expect(options.map(({ label, detail }) => `${label}: ${detail}`).slice(1, 4)).toEqual([
    'order.total: number · 12',
    'order.odd key: list · [{"sku":"A"}]',
    '开始.city: text · Oslo',
  ]);
  expect(options.filter(({ label }) => /^(later|p)\b/.test(label))).toEqual([]);
});

test.each([
  ['Hi {{cit‸', "Hi {{$('开始').city}}"],
  ['Hi {{ order.t‸}} there', 'Hi {{order.total}} there'],
  ['{{order.‸xx ?? 0}}', '{{order.total ?? 0}}'],
  ['{{order["odd key"][0].‸', '{{order["odd key"][0].sku}}'],
  ["Hi $('开‸ there", "Hi {{$('开始').city}} there"],
  ["$('order').tot‸", "{{$('order').total}}"],
  ['{{order.total + ord‸}}', '{{order.total + order}}'],
  ['{{1 + order?.t‸ * 2}}', '{{1 + order?.total * 2}}'],
  ['{{order["odd key"].jo‸}}', '{{order["odd key"].join(", ")}}'],
  [
    '{{order["odd key"].filter(a => a).map((line) => line.‸',
    '{{order["odd key"].filter(a => a).map((line) => line.sku',
  ],
  ['{{order["odd key"].map(String).join("").toU‸', '{{order["odd key"].map(String).join("").toUpperCase()'],
  ['{{$now.toI‸}}', '{{$now.toISOString()}}'],
  ['{"a": {{tot‸}}}', '{"a": {{order.total}}}'],
  ['{"a": $(tot‸)}', `{"a": {{$('order').total}}}`],
])('accepting in %s gives %s', async (text, expected) => {
  expect(accept(text, await afterRun(prompt('p')))).toBe(expected);
});

test('nothing completes outside a reference', () => {
  const { sources } = sourcesOf([start, prompt('p')], 'p', ['config', 'template']);
  for (const text of ['plain', '{{in.city}} and', 'costs $(5) now', '{{in.city ?? "in', '{{[1].map(i => i'])
    expect(completeReference(text, '', sources)).toBeUndefined();
});

test("a tool sees its arguments, its caller's inputs and what is upstream of the caller", () => {
  const { sources } = sourcesOf([start, agent(['t']), codeTool('t', '', { n: 'number' })], 't', ['config', 'code']);
  const labels = completeReference('{{', '', sources)!.options.map(({ label }) => label);
  expect(labels).toEqual(['inputs.n', 'inputs', 'caller.prompt', 'caller', '开始.city', '开始']);
});

test('in code, inputs complete as JavaScript', async () => {
  const sources = await afterRun(code('c', '', { inputs: { order: '{{order}}' } }), ['config', 'code']);
  const applied = (text: string) => completeCode(text, sources)?.options.map(({ apply }) => apply);
  expect(applied('return inputs.')).toEqual(['inputs.order']);
  expect(applied('inputs.order.')).toEqual(['inputs.order.total', 'inputs.order["odd key"]']);
  expect(applied('other.inputs.')).toBeUndefined();
});

test('the preview fills in what has a value', async () => {
  const sources = await afterRun(prompt('p'));
  expect(previewText('{{in.city}} {{order.total}} {{order.no ?? "-"}} {{order.no}}', sources)).toBe(
    'Oslo 12 - {{order.no}}',
  );
  expect(previewText('{{order.no}}', sources)).toBeUndefined();
});

test('broken references are marked where they stand, inside structured output too', () => {
  const text = '{{agent.data.kind}} {{agent.data.knid}} {{gone}} {{later.text}} {{a b}} {{inputs.x}}';
  const nodes = [agent([], { outputSchema: [{ name: 'kind' }] }), prompt('p', text), prompt('later')];
  const { plan, sources, problems } = sourcesOf(nodes, 'p', ['config', 'template']);
  const marked = (tone: string) =>
    markReferences(text, plan, sources, problems).flatMap((mark) =>
      mark.tone === tone ? text.slice(mark.from, mark.to) : [],
    );
  expect(marked('pill')).toEqual(['{{agent.data.kind}}']);
  expect(marked('error')).toEqual(['{{agent.data.knid}}', '{{gone}}', '{{later.text}}', '{{inputs.x}}', '{{a b}}']);
});

test('an untyped input is what its text spells, and any value survives being shown', () => {
  const texts = ['42', '"42"', '007', '1.50', '7615917337495251231', 'true', '[1, 2]'];
  expect(texts.map((text) => readValue(text, 'any'))).toEqual([
    42,
    '42',
    '007',
    '1.50',
    '7615917337495251231',
    true,
    [1, 2],
  ]);
  const values = fc.oneof(fc.string(), fc.json(), fc.integer(), fc.boolean(), fc.array(fc.string()));
  fc.assert(
    fc.property(values, (value: Json) => {
      expect(readValue(writeValue(value, 'any'), 'any')).toEqual(value);
    }),
    { seed: 1 },
  );
});

test('code that reads a missing input is marked, but not its strings, comments or other objects', () => {
  const source =
    "// inputs.a\nreturn [inputs.total, inputs.old, 'inputs.b', `${inputs.gone}`, x.inputs.c, inputs.hasOwnProperty]";
  const marked = markUnknownInputs(source, ['total']).map(({ from, to }) => source.slice(from, to));
  expect(marked).toEqual(['inputs.old', 'inputs.gone']);
});

test.each([
  ['inputs.a + inputs?.a + inputs["a"] + inputs.ab', 'b', 'inputs.b + inputs?.b + inputs.b + inputs.ab'],
  ['`${inputs.a.x}` + inputs?.a', 'unit price', '`${inputs["unit price"].x}` + inputs?.["unit price"]'],
  ['const { a, c = inputs.a } = inputs', 'b', 'const { b: a, c = inputs.b } = inputs'],
  ["let { a: x = 1, ...rest } = inputs; inputs['a']", '总额', 'let { 总额: x = 1, ...rest } = inputs; inputs.总额'],
])('renaming an input rewrites %s', (code, name, expected) => {
  expect(renameInputInCode(code, ['a'], name)).toBe(expected);
});

test.each([
  "// inputs.a\nreturn ['inputs.a', /inputs.a/, x.inputs.a, inputs[a], inputs.b.a, x[inputs].a, inputs['a' + 'b']]",
  'rows.map((inputs) => inputs.a)',
  'rows.map(({ inputs }) => inputs.a)',
  'const { b: { a } } = inputs, { a: c } = inputs.b',
])('renaming an input leaves %j alone', (code) => {
  expect(renameInputInCode(code, ['a'], 'z')).toBe(code);
});

test("a subflow's text field takes text with or without quotes, and any text survives being shown", () => {
  const texts = ['"active"', 'active', '42', '"a" or "b"', '"{{in.a}}"'];
  expect(texts.map((text) => readValue(text, 'quotable'))).toEqual([
    'active',
    'active',
    '42',
    '"a" or "b"',
    '{{in.a}}',
  ]);
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.json()), (text) => {
      expect(readValue(writeValue(text, 'quotable'), 'quotable')).toBe(text);
    }),
    { seed: 1 },
  );
});

test.each([
  ['http', ['config', 'headers', 'X-Key'], '{{cre', true],
  ['http', ['config', 'body'], '{"key": "{{credentials.sh', true],
  ['mcp', ['config', 'url'], 'https://shop.example/mcp?key={{', true],
  ['http', ['config', 'url'], 'https://{{cre', false],
  ['http', ['inputs', 'key'], '{{cre', false],
  ['prompt', ['config', 'template'], '{{cre', false],
])('in a %s node at %j, %j offers a credential: %s', (kind, at, typed, offered) => {
  const program = new Program(restoreFile(fileOf(chainOf([start, { id: 'n', kind }]))), kinds);
  const sources = new Sources(program, program.main.byId.get('n')!, at, undefined, ['shop']);
  const applied = completeReference(typed, '', sources)!.options.map(({ apply }) => apply);
  expect(applied.includes('{{credentials.shop}}')).toBe(offered);
});

test('each wrong form in a text is fixed where it stands, from the problem that quotes it', () => {
  let text = '{{ $json.total }} {{order.lines | length}} {{order.a | default(0)}} {{#in.city#}} {{ 开始.city + "!" }}';
  for (let fixes = 0; fixes < 5; fixes++) {
    const { plan, problems } = sourcesOf([start, order, prompt('p', text)], 'p', [], undefined, 2);
    const { values } = problems[0].failure;
    const setting = { plan, findPlan: () => undefined, reader: plan.node('p') };
    text = withCorrected(text, (values.text ?? values.reference) as string, setting);
  }
  expect(text).toBe(`{{order.total}} {{order.lines.length}} {{order.a ?? 0}} {{in.city}} {{$('开始').city + "!"}}`);
});

test.each([
  ['={{ $json.total }}', '{{order.total}}', []],
  ["{{ $('order').item.json.total + 1 }}", '{{order.total + 1}}', []],
  ['{{m.text ?? "none"}} {{ m.text.trim() }}', '{{g.m.text ?? "none"}} {{ g.m.text.trim() }}', [prompt('m')]],
  ["$('m').text", '{{g.m.text}}', [prompt('m')]],
])('the fix of %s writes %s', (text, expected, members) => {
  const groups = members.map(({ id }) => ({ id: 'g', kind: 'group', uses: [id] }));
  const flow = chainOf([start, ...groups, order, prompt('p', text)]);
  const file = { ...fileOf({ ...flow, nodes: [...flow.nodes, ...members] }), version: 2 };
  const program = new Program(restoreFile(file), kinds);
  const values: any = program.problemsOf(program.main)[0].failure.values;
  const setting = { plan: program.main, findPlan: program.findPlan, reader: program.main.node('p') };
  expect(withCorrected(text, values.text ?? values.reference, setting, values.correct)).toBe(expected);
});

test.each([
  ['stopWorkflow', false],
  ['continueErrorOutput', false],
  ['continueRegularOutput', true],
])('after a failure with %s, the error stands for the whole output: %s', async (onError, stands) => {
  const nodes = [start, { ...code('order', 'throw new Error("Closed")'), onError }, prompt('p')];
  const trace = new Trace();
  await run(chainOf(nodes), { onEvent: (event) => void trace.add(event) });
  const { sources } = sourcesOf(nodes, 'p', ['config', 'template'], trace);
  const output = sources.rootOf({ root: 'order', byName: false, path: ['total'] });
  expect(output !== undefined).toBe(stands);
  expect(previewText('{{order.error.message}}', sources)).toContain('Closed');
});
