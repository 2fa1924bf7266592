import { expect, test } from 'vitest';
import { loadFlow } from '../../../src/index.ts';
import {
  agent,
  chainOf,
  code,
  codeTool,
  fileOf,
  flowOf,
  input,
  output,
  prompt,
  subflowOf,
  tool,
} from '../../support/flows.ts';
import { problemsOf } from '../../support/run.ts';

const branch = { id: 'if', kind: 'condition', config: { branches: [{ port: 'yes', code: 'return true' }] } };
const withTool = (node) => chainOf([agent([node.id]), node]);

test.each([
  ['a cycle', flowOf([prompt('a'), prompt('b')], ['a > b > a']), 'edges', 'a → b → a'],
  [
    'a cycle of uses',
    flowOf([agent(['agent'], {}, { tool: tool('me', {}) }), input()], ['in > agent']),
    'uses',
    'agent → agent',
  ],
  ['an unknown kind, even unconnected', flowOf([input(), { id: 'x', kind: 'teleport' }]), 'kind', '"teleport"'],
  ['a duplicate name', flowOf([prompt('a'), prompt('b', '', { name: 'a' })]), 'name', 'also named "a"'],
  ['mixed triggers', flowOf([input(), { id: 'c', kind: 'chat-trigger' }]), 'kind', 'already has "in"'],
  ['a bad setting', flowOf([agent([], { maxIterations: 0 })]), 'config.maxIterations', 'at least 1, but is 0'],
  ['a missing prompt', flowOf([{ id: 'a', kind: 'llm' }]), 'inputs.prompt', 'needs a value'],
  [
    'a bad default',
    flowOf([input({ name: 'n', type: 'number', default: 'ten' })]),
    'config.fields.0.default',
    'as a number',
  ],
  [
    'stray braces',
    flowOf([prompt('a', 'Hi {{ user name }} there')]),
    'config.template',
    '{{ user name }} is not a reference',
  ],
  ['an unknown node', flowOf([output({ a: ['{{ghost.x | 1}}'] })]), 'inputs.a.0', 'no such node'],
  ['a reference sideways', flowOf([prompt('a'), prompt('b', '{{a.text}}')]), 'config.template', 'not upstream of "b"'],
  ['a reference to itself', flowOf([prompt('a', '{{a.text}}')]), 'config.template', 'not upstream'],
  [
    'a caller that is not there',
    flowOf([prompt('a', '{{caller.x}}')]),
    'config.template',
    'only when another node calls',
  ],
  [
    'a tool that reads its agent',
    withTool(prompt('t', '{{agent.response}}', { tool: tool('t') })),
    'config.template',
    'not upstream',
  ],
  ['an edge without its branch', flowOf([branch, prompt('a')], ['if > a']), 'edges', 'ports yes, else'],
  ['an unknown port', flowOf([branch, prompt('a')], ['if:no > a']), 'edges', 'port "no"'],
  ['a bad tool name', withTool(prompt('t', '', { tool: tool('2 much') })), 'tool.name', 'starts with a letter'],
  ['a long tool name', withTool(prompt('t', '', { tool: tool('a'.repeat(65)) })), 'tool.name', 'up to 64'],
  ['no description', withTool(prompt('t', '', { tool: { name: 't' } })), 'tool.description', 'needs a description'],
  ['code without parameters', withTool(code('t', '', { tool: tool('t') })), 'tool.parameters', 'must state'],
  [
    'fixed and a parameter',
    withTool(codeTool('t', 'return inputs.a', { a: 'number' }, { inputs: { a: 1 } })),
    'inputs.a',
    'both a fixed input',
  ],
  ['a loop without a body', flowOf([{ id: 'l', kind: 'loop', inputs: { items: [] } }]), 'uses', 'exactly one'],
])('%s is a problem that leads to its field', (_name, flow, at, message) => {
  expect(problemsOf(flow)).toMatchObject([{ at, warning: false, message: expect.stringContaining(message) }]);
});

test.each([
  ['a missing subflow', flowOf([{ id: 's', kind: 'subflow', config: { subflowId: 'gone' } }]), 'Subflow not found'],
  ['a field that a node lacks', chainOf([prompt('a'), prompt('b', '{{a.txt}}')]), 'gives: text'],
  [
    'a branch edge beside an unconditional one',
    flowOf([input(), branch, prompt('a')], ['in > if', 'if:yes > a', 'in > a']),
    'whichever way "if" goes',
  ],
  ['a fault in a node that never runs', flowOf([input(), { id: 'h', kind: 'http' }]), 'Enter a URL'],
])('%s only warns', (_name, flow, message) => {
  expect(problemsOf(flow)).toMatchObject([{ warning: true, message: expect.stringContaining(message) }]);
});

test('both tools of one name are marked', () => {
  const flow = chainOf([
    agent(['a', 'b']),
    prompt('a', '', { tool: tool('same') }),
    prompt('b', '', { tool: tool('same') }),
  ]);
  expect(problemsOf(flow).map(({ nodeId }) => nodeId)).toEqual(['a', 'b']);
});

test('a step that is also a tool must hold in both roles, unless an argument replaces the reference', () => {
  const flow = (types) =>
    flowOf(
      [
        input(),
        prompt('side'),
        code('t', 'return inputs.q', { inputs: { q: '{{side.text}}' }, tool: tool('t', types) }),
        agent(['t']),
      ],
      ['in > side > t', 'in > agent'],
    );
  expect(problemsOf(flow({ q: 'string' }))).toEqual([]);
  expect(problemsOf(flow({}))[0].message).toContain('not upstream of "agent"');
});

test('source code is never scanned', () => {
  expect(problemsOf(flowOf([code('a', 'return `{{ghost}} {{`')]))).toEqual([]);
});

test('loading throws with every problem, those of subflows too', () => {
  const main = flowOf([prompt('a', '{{x}}'), { id: 's', kind: 'subflow', config: { subflowId: 'sub' } }]);
  expect(() => loadFlow(fileOf(main, subflowOf('sub', [], [], { y: '{{y}}' })))).toThrow(
    /^a: .*"x".*\nsub › end: .*"y"/,
  );
});

test.each([
  ['{{in.a + x}}', 'uses "x"'],
  [{ '{{in.a}}': 1 }, 'stands in a name'],
  [[{ 'x-{{inputs.a}}': 1 }], 'stands in a name'],
  ['{{in.a ||}}', undefined],
  [{ '{{user.name}}': 'Ada' }, undefined],
])('the value %j has the problem: %s', (value, problem) => {
  const messages = problemsOf(chainOf([input({ name: 'a' }), output({ value })])).map(({ message }) => message);
  expect(messages).toEqual(problem ? [expect.stringContaining(problem)] : []);
});
