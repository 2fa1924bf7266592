import { expect, test } from 'vitest';
import { chainOf, code, flowOf, input, output, prompt } from '../../support/flows.ts';
import { problemsOf, run } from '../../support/run.ts';

const start = input(
  { name: 'order', type: 'object', default: { id: 1 } },
  { name: 'count', type: 'number', default: 2 },
  { name: 'json', type: 'text', default: '[1]' },
);

function looping(items: string) {
  const loop = { id: 'loop', kind: 'loop', uses: ['body'], inputs: { items } };
  return flowOf([start, loop, prompt('body', '{{inputs.item}}')], ['in > loop']);
}

function linked(nodes: object[], edges: string[][]) {
  return { ...flowOf(nodes), edges: edges.map(([from, to, port]) => ({ from, to, port })) };
}

function joining(values: object) {
  const fork = { id: 'fork', kind: 'condition', config: { branches: [{ port: 'yes', code: 'return true' }] } };
  const edges = [
    ['fork', 'a', 'yes'],
    ['fork', 'b', 'else'],
    ['a', 'out'],
    ['b', 'out'],
  ];
  return linked([fork, prompt('a', 'A'), prompt('b', 'B'), output(values)], edges);
}

function recovering(value: string) {
  const risky = code('risky', 'throw new Error("no")', { onError: 'continueErrorOutput' });
  return linked([risky, output({ value })], [['risky', 'out', 'error']]);
}

const branching = (rule: object) => ({
  id: 'if',
  kind: 'condition',
  config: { branches: [{ port: 'yes', rules: [rule] }] },
});
const comparing = (left: string) => chainOf([start, branching({ left, op: 'greaterThan', right: 1 })]);
const reading = (source: string, value: string) => chainOf([code('n', source), output({ value })]);
const asking = (text: string) => chainOf([prompt('p', ' '), { id: 'ask', kind: 'llm', inputs: { prompt: text } }]);

test('a port whose name holds half a character is checked like any other', () => {
  const flow = linked([prompt('a'), output({})], [['a', 'out', '\ud800']]);
  expect(problemsOf(flow)).toMatchObject([{ message: expect.stringContaining('port') }]);
});

test('an empty Prompt is warned of only as the whole prompt of a model', () => {
  expect(problemsOf(asking('{{p.text}}'))).toMatchObject([{ at: 'config.template', warning: true }]);
  expect(problemsOf(asking('Hello. {{p.text}}'))).toEqual([]);
});

test.each([
  [branching({ left: '{{in.json}}', op: 'matches', right: '(' })],
  [{ id: 'get', kind: 'http', config: { url: '' } }],
])('a bad pattern or a missing URL blocks, even where a failure is handled: %#', (node) => {
  const problems = problemsOf(chainOf([start, { ...node, onError: 'continueRegularOutput' }]));
  expect(problems.map(({ warning }) => Boolean(warning))).toEqual([false]);
});

test.each([
  [comparing('{{in.order}}'), 'config.branches.0.rules.0.left', 'is an object, which has no size'],
  [reading('console.log(1)', '{{n.total}}'), 'config.code', 'has no return, so {{n.total}}'],
  [looping('{{in.order}}'), 'inputs.items', 'is an object, but "items" needs a list'],
  [looping('{{in}}'), 'inputs.items', 'is an object'],
  [joining({ a: '{{a.text}}', b: '{{b.text}}' }), 'inputs.b', 'different branches of "fork"'],
  [recovering('{{risky.total}}'), 'inputs.value', 'only when "risky" has failed'],
])('a reference that cannot give what is needed is warned of, and does fail: %#', async (flow, at, message) => {
  expect(problemsOf(flow)).toMatchObject([{ at, warning: true, message: expect.stringContaining(message) }]);
  expect((await run(flow)).status).toBe('failed');
});

test.each([
  [comparing('{{in.count}}')],
  [reading('console.log(1)', '{{n.total ?? 0}}')],
  [looping('{{in.count}}')],
  [looping('{{in.json}}')],
  [joining({ a: '{{a.text}}', b: '{{b.text ?? ""}}' })],
  [joining({ either: '{{a.text ?? b.text}}' })],
  [recovering('{{risky.error.message}}')],
  [recovering('{{risky.total ?? 0}}')],
])('one that can is left alone, and runs: %#', async (flow) => {
  expect(problemsOf(flow)).toEqual([]);
  expect((await run(flow)).status).toBe('succeeded');
});

test.each([
  [{ kind: 'llm', inputs: { prompt: ' \n' } }, 'inputs.prompt'],
  [{ kind: 'http', config: { url: '/orders', query: { ids: [] } } }, 'config.query.ids'],
])('a value that is written empty blocks the run: %#', (node, at) => {
  expect(problemsOf(chainOf([start, { id: 'n', ...node }]))).toMatchObject([{ at, warning: false }]);
});

test('reading a subflow that is not waited for is warned of', () => {
  const nodes = [
    { id: 't', kind: 'subflow-trigger' },
    { id: 'o', kind: 'subflow-output', inputs: { total: 1 } },
  ];
  const sub = { ...chainOf(nodes), id: 'sub', published: true };
  const calling = (wait: boolean) =>
    chainOf([{ id: 'call', kind: 'subflow', config: { subflowId: 'sub', wait } }, output({ total: '{{call.total}}' })]);
  expect(problemsOf(calling(true), sub)).toEqual([]);
  expect(problemsOf(calling(false), sub)).toMatchObject([{ nodeId: 'out', at: 'inputs.total', warning: true }]);
});
