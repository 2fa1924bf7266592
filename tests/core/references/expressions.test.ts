import { expect, test } from 'vitest';
import { agent, chainOf, code, fileOf, input, output, prompt, tool } from '../../support/flows.ts';
import { problemsOf, run } from '../../support/run.ts';
import { calls, says, scriptedModel } from '../../support/scripted-model.ts';
import { createNodeHost } from '../../../src/adapters/host/node-host.ts';
import { findSuspects } from '../../../src/adapters/secrets/suspects.ts';
import { renameNode, renamePart } from '../../../src/core/flow/edits/rename-parts.ts';
import { restoreFile } from '../../../src/core/flow/restore.ts';
import { withValueAt } from '../../../src/core/json-path.ts';
import { accessOf } from '../../../src/features/trust/access.ts';
import { loadFlow } from '../../../src/index.ts';
import { kinds } from '../../../src/nodes/kinds.ts';
import { extractSubflow } from '../../../src/nodes/subflow/extract.ts';
import { replaying } from '../../../src/runtime/recording/replay.ts';
import { fakeHttp, hostWith, recorded } from '../../support/recorded.ts';

const data = {
  items: [
    { id: 'a', qty: 2 },
    { id: 'b', qty: 0 },
    { id: 'c', qty: 1 },
  ],
  name: 'ada',
  none: null,
  n: 2,
  raw: '{{shop.n}}',
  'content-type': 'json',
};
const shop = code('shop', `return ${JSON.stringify(data)}`, { name: 'The shop' });
const current = (flow: object) => ({ ...fileOf(flow), version: 2 });
const evaluate = (value: unknown, ...before: object[]) => run(current(chainOf([shop, ...before, output({ value })])));

test.each([
  ['{{shop.items.filter(i => i.qty > 0).map(i => i.id).join(", ")}}', 'a, c'],
  ["{{$('The shop').n + 1}} of {{shop.items.length}}", '3 of 3'],
  ['{{shop.items.map(shop => shop.qty)}}', [2, 0, 1]],
  ['{{shop.items.map(({ id: key, qty = shop.n }, at) => `${key}${qty}${at}}}`)[0]}}', 'a20}}'],
  ['{{(() => { let sum = 0, n = 1; for (const { qty } of shop.items) sum += qty; return sum * n })()}}', 3],
  ['{{ {shop: shop.n, deep: {n: 1}} }}', { shop: 2, deep: { n: 1 } }],
  ['{{Object.keys({ shop })}}', ['shop']],
  ['{{/}}|a/.test(shop.name) && shop.n / 2 / 1 // halves}}', 1],
  ['{{shop.items[shop.n].id + shop.items[shop.n - 1]["id"].toUpperCase()}}', 'cB'],
  ['{{shop.name[0].toUpperCase() + shop["content-type"]}}', 'Ajson'],
  ['{{shop.nope ?? shop.none ?? shop.n}}', 2],
  ['{{(shop.nope.deep) ?? shop.nope.trim() ?? shop.items[shop.n].nope ?? shop.n}}', 2],
  ['{{[shop.nope?.a.trim() === undefined, shop?.nope === undefined, shop.none?.a ? 1 : 0]}}', [true, true, 0]],
  ['{{shop.none ? shop.none.a : "guarded"}}', 'guarded'],
  ['{{shop.items.reverse()[0].id}}{{shop.items.at(0).id}}', 'ca'],
  ['{{shop.items.indexOf(shop.items[1])}}', 1],
  ['{{shop.items.filter(i => i !== shop.items[0]).map(i => shop.items.indexOf(i))}}', [1, 2]],
  ['{{[shop.items.reverse().length, shop.items[0].id, shop.items[5]?.id ?? null]}}', [3, 'c', null]],
  ['{{(() => { if (true) { var shop = 7, n = 1 } return shop + n })()}}', 8],
  ['{{(() => { { let shop } [1].map(() => { var shop }); (function () { var shop })(); return shop.n })()}}', 2],
  ['{{[shop.n].map(function double(n, ...shop) { return n * 2 + shop.length })}}', [6]],
  ['{{(shop.n > 1 ? (shop) => shop : shop.name)(5) + shop.n}}', 7],
  ['{{(() => { try { JSON.parse(shop.name) } catch (error) { return error.name } })()}}', 'SyntaxError'],
  ['{{(() => { switch (shop.n) { case 1: return 0; default: { const a = [], b = 2; return a.length + b } } })()}}', 2],
  ['{{new URL(`https://a.test/${shop.name}`).pathname + new Date(shop.n).getTime()}}', '/ada2'],
  ['{{[...shop.items].sort((a, b) => a.qty - b.qty).map(({ id }) => id).join``}}', 'bca'],
  ['{{"qty" in shop.items[0] ? typeof shop.n : void 0}}', 'number'],
  ['{{[1 in [0, 1], typeof [], shop.n]}}', [true, 'object', 2]],
  ['{{shop.raw + ""}}', '{{shop.n}}'],
  ['{{Math.PI > 3 && $now instanceof Date}}', true],
  ['{{2n ** 64n}}', '18446744073709551616'],
  ['{{[typeof globalThis.fetch, typeof globalThis.process]}}', ['undefined', 'undefined']],
])('%s gives %j', async (written, value) => {
  expect(await evaluate(written)).toMatchObject({ error: null, output: { value } });
});

test.each([
  ['{{shop.nmae === "ada"}}', 'shop has no "nmae". It has: items, name'],
  ['{{shop.items[shop.n].di === "c"}}', 'shop.items[2] has no "di"'],
  ['{{shop.typo.a?.b === 1}}', 'has no "typo"'],
  ['{{"x" + shop.typo ?? 1}}', 'has no "typo"'],
  ['{{shop.items.find(i => i.qty > 5)}}', 'gave undefined'],
  ['{{shop.n}} {{shop.n + 1}} {{[shop.name * 2]}}', '{{[shop.name * 2]}} gave NaN'],
  ['{{shop.name.map(String)}}', 'failed: TypeError'],
])('%s fails its node', async (written, message) => {
  expect((await evaluate(written)).error).toMatchObject({ nodeId: 'out', message: expect.stringContaining(message) });
});

test.each([
  ['{{shop.n +* 2}}', 'syntax error'],
  ['{{shop.n = 2}}', 'syntax error'],
  ['{{shop.n + tax}}', 'uses "tax"'],
  ['{{later.text.trim()}}', 'upstream'],
  ['{{btoa(credentials.key)}}', 'nothing else in its braces'],
  ['{{shop.n === 12345678901234567890}}', 'too large'],
  ['{{shop.items | length}}', 'Write {{shop.items.length}}'],
  ['{{shop.items | join(", ") | upper}}', 'Write {{shop.items.join(", ").toUpperCase()}}'],
  ["{{shop.a | default('') | length}}", "Write {{(shop.a ?? '').length}}"],
  ['{{shop.a | none yet}}', 'Write {{shop.a ?? "none yet"}}'],
  ['{{shop.items | length > 1}}', 'Write {{shop.items.length > 1}}'],
  ['{{shop.n | default(0) + 1}}', 'Write {{(shop.n ?? 0) + 1}}'],
  ['{{shop.n | round(1) > 2}}', 'has no filters'],
  ['{{shop.items | length is odd}}', 'has no filters'],
  ['{{shop.a and not shop.n == 2}}', 'Write {{shop.a && !(shop.n == 2)}}'],
  ['{{not (shop.a or shop.n) and True}}', 'Write {{!(shop.a || shop.n) && true}}'],
  [
    '{{"many" if shop.items | length > 1 else "one or none"}}',
    'Write {{shop.items.length > 1 ? "many" : "one or none"}}',
  ],
  ['{{1 if shop.a else 2 if shop.n else None}}', 'Write {{shop.a ? 1 : shop.n ? 2 : null}}'],
  ['{{shop.a | default(0) or shop.n if shop.or}}', 'Write {{shop.or ? (shop.a ?? 0) || shop.n : ""}}'],
  ['{{1 if shop.n in shop.items else 2}}', 'syntax error'],
  ['{{shop.items.0.id}}', 'Write {{shop.items[0].id}}'],
  ['{{shop.content-type}}', 'Write {{shop["content-type"]}}'],
  ['{{shop.a | wordwrap}}', 'has no filters'],
  ['{{#shop.content-type#}}', 'Write {{shop["content-type"]}}'],
  ['{{ $json.n + 1 }}', 'Write {{shop.n + 1}}'],
  ["{{ $('The shop').first().json.n }}", 'Write {{shop.n}}'],
  ['{{The shop.n + 1}}', "Write {{$('The shop').n + 1}}"],
])('%s is a problem at its place', (value, message) => {
  const flow = chainOf([shop, output({ value }), prompt('later')]);
  const problems = problemsOf(current(flow));
  expect(problems).toMatchObject([{ at: 'inputs.value', warning: false, message: expect.stringContaining(message) }]);
});

test.each([
  ["{{ $('The shop').item.json.n }}", 'Write {{shop.n}}'],
  ['{% if shop.n %}{{shop.n}}{% endif %}', '{% if shop.n %} stays in the text'],
])('%s may be meant as written, and only warns', (value, message) => {
  const problems = problemsOf(current(chainOf([shop, output({ value })])));
  expect(problems).toMatchObject([{ at: 'inputs.value', warning: true, message: expect.stringContaining(message) }]);
});

test("a node's id shadows a global", async () => {
  expect((await evaluate('{{Date.text + Math.abs(-1)}}', prompt('Date', 'today'))).output.value).toBe('today1');
});

test("a node's expressions share one call, which gets only what they read; references need none", async () => {
  const value = ['{{shop.n + 1}}', '{{shop.items.length > 1}}', '{{shop.name}}'];
  const { eventsOf } = await evaluate(value, prompt('plain', '{{shop.nope ?? "x"}} {{ "{{" }}'));
  const requests = eventsOf('request').filter(({ span }) => span !== 'run/shop');
  expect(requests).toMatchObject([{ span: 'run/out', request: { inputs: { values: [[2], [3]] } } }]);
});

test('a setting reads an input that is an expression, and a rule that is never reached does not fail', async () => {
  const rules = [
    { left: '{{inputs.next * 2}}', right: 6 },
    { left: '{{shop.typo + 1}}', right: 1 },
  ];
  const branches = [{ port: 'yes', match: 'any', rules }];
  const gate = { id: 'gate', kind: 'condition', inputs: { next: '{{shop.n + 1}}' }, config: { branches } };
  expect((await run(current(chainOf([shop, gate])))).nodes.gate.output).toEqual({ port: 'yes' });
});

test('an input read with ?. or ?? is an optional parameter, and a description may hold an expression', async () => {
  const greet = prompt('greet', '{{inputs.who.trim() + (inputs.title?.trim() ?? "") + (inputs.mark ?? shop.n)}}', {
    tool: tool('greet', undefined, { description: 'Greets {{shop.n * 2}}' }),
  });
  const model = scriptedModel([calls('greet', { who: ' Bo ' }), says('Done')]);
  const { callsTo } = await run(current(chainOf([shop, agent(['greet']), greet])), { model });
  expect(model.requests[0].tools[0]).toMatchObject({ description: 'Greets 4', parameters: { required: ['who'] } });
  expect(callsTo('greet')[0].output).toEqual({ text: 'Bo2' });
});

test('in a request, a result stays one value, and a large integer stays exact', async () => {
  const config = {
    method: 'POST',
    url: 'https://example.com/a/{{in.text.trim()}}?q={{in.text + ""}}&b={{ "{{" }}',
    body: '{"id": {{in.id + 1n}}, "all": {{[in.id]}}, "text": "{{in.text + `"`}}"}',
  };
  const start = input({ name: 'text' }, { name: 'id', type: 'number' });
  const sent: any[] = [];
  const http = async (request: object) => (sent.push(request), { status: 200, headers: {}, body: null });
  const inputs = { text: '../x?y&z', id: '12345678901234567890' };
  await run(current(chainOf([start, { id: 'send', kind: 'http', config }])), { inputs, http });
  expect(sent).toMatchObject([
    {
      url: 'https://example.com/a/..%2Fx%3Fy%26z?q=..%2Fx%3Fy%26z&b={{',
      body: '{"id": 12345678901234567891, "all": [12345678901234567890], "text": "../x?y&z\\""}',
    },
  ]);
});

test('an endless expression fails its node', async () => {
  const { code: real } = createNodeHost(current(chainOf([])) as any, {});
  const hurried = (request: any, context: any) => real({ ...request, timeoutMs: 100 }, context);
  const { error } = await run(current(chainOf([output({ a: '{{(() => { for (;;); })()}}' })])), { code: hurried });
  expect(error).toMatchObject({ nodeId: 'out', code: 'reference.endless' });
});

test('renames and Extract follow paths inside expressions, and nothing else', async () => {
  const value = '{{[1].map(start => start + in.a?.length) + JSON.stringify({ p }) + $("p").text + "in.a"}}';
  const file = current(
    chainOf([input({ name: 'a', default: 'xy' }), prompt('p'), prompt('q', value), output({ q: '{{q.text}}' })]),
  );
  const program = loadFlow(file);
  const { output: expected } = await run(file);
  expect(expected.q).toBe('3{"p":{"text":"p"}}pin.a');

  const edited = withValueAt(program.main.node('in').node, ['config', 'fields', 0, 'name'], 'b c');
  expect((await run(current(renamePart(program, kinds, edited, 'a', 'b c').flow))).output).toEqual(expected);
  expect((await run(current(renameNode(program, kinds, 'p', "P's")))).output).toEqual(expected);
  const naming = { id: 'sub', name: 'Sub', caller: { id: 'call', name: 'Call' }, triggerName: 'In', outputName: 'Out' };
  const { flow, subflow } = extractSubflow(program, kinds, ['q'], naming);
  expect((await run({ ...file, flows: [flow, { ...subflow, published: true }] })).output).toEqual(expected);
});

test("an address that an expression makes is open-ended, and a secret's text in braces is found", () => {
  const config = {
    url: '{{"https://a" + ".test"}}',
    headers: { Authorization: '{{inputs["some key"] ?? "ada:lovelace"}}' },
  };
  const { flows } = restoreFile(current(chainOf([{ id: 'send', kind: 'http', config }])));
  expect([...accessOf(flows, 'https://page.test/').openEnded]).toEqual(['send']);
  expect(findSuspects(config).map(({ value }) => value)).toEqual(['ada:lovelace']);
});

test('a replay gives the time and chance that the run had', async () => {
  const config = {
    method: 'POST',
    url: 'https://shop.test/',
    body: { at: '{{$now}}', key: '{{crypto.randomUUID()}}' },
  };
  const flow = chainOf([{ id: 'send', kind: 'http', config }, output({ draw: '{{Math.random()}}' })]);
  const first = await recorded(flow, hostWith({ http: fakeHttp() }));
  const again = await recorded(flow, hostWith(), { source: replaying(first.entries, hostWith()) });
  expect(again).toMatchObject({ error: null, output: { draw: first.output.draw } });
});

test("an approval shows an expression's value, which follows a person's edit and is what is sent", async () => {
  const config = { method: 'POST', url: 'https://shop.test/', body: { cents: '{{inputs.sum * 100}}' } };
  const pay = { id: 'pay', kind: 'http', config, tool: tool('pay', { sum: 'number' }, { approval: true }) };
  const [http, shown] = [fakeHttp(), [] as string[]];
  const approve = async ({ effect }: any) => (shown.push(effect.body), { approved: true, arguments: { sum: 3 } });
  const model = scriptedModel([calls('pay', { sum: 2 }), says('Done')]);
  await recorded(chainOf([agent(['pay']), pay]), hostWith({ http, model, approve }));
  expect([...shown, ...http.requests.map(({ body }) => body)]).toEqual(['{"cents":200}', '{"cents":300}']);
});

test('text that lost a secret is not sent, however an expression encodes it', async () => {
  const http = fakeHttp(() => ({ token: '[redacted]' }));
  const get = (id: string, url: string) => ({ id, kind: 'http', config: { url } });
  await recorded(
    chainOf([get('a', 'https://shop.test/'), get('b', 'https://shop.test/{{btoa(a.body.token)}}')]),
    hostWith({ http }),
  );
  expect(http.requests[1].redacted).toBe('{{btoa(a.body.token)}}');
});
