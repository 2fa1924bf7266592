import { expect, test } from 'vitest';
import { code, flowOf, prompt } from '../support/flows.ts';
import { run } from '../support/run.ts';

const conditionOf = (...branches) => ({ id: 'if', kind: 'condition', config: { branches } });
const decide = (branch, inputs = {}) => run(flowOf([{ ...conditionOf({ port: 'yes', ...branch }), inputs }]));

test.each([
  [' Refund ', 'equals', 'refund', true],
  [10, 'equals', '10.0', true],
  ['007', 'equals', '7', false],
  [0, 'equals', '', false],
  [true, 'equals', 'TRUE', true],
  [{ a: 1, b: 2 }, 'equals', '{"b":2,"a":1}', true],
  [null, 'notEquals', 'x', true],
  ['Big Order', 'contains', 'order', true],
  [['apple pie', 3], 'contains', 'apple', false],
  [['apple pie', 3], 'notContains', '3', false],
  ['10', 'greaterThan', '9', true],
  ['7615917337495251231', 'greaterThan', '7615917337495251230', true],
  [-0.5, 'lessThan', 0, true],
  ['2027-01-02T01:00+08:00', 'lessThan', '2027-01-02', true],
  ['{{inputs.missing}}', 'isEmpty', '', true],
  [[], 'isEmpty', '', true],
  [0, 'isNotEmpty', '', true],
  ['ord-500', 'matches', '^ORD-\\d+$', true],
  ['你好', 'matches', '^\\p{L}+$', true],
  ['a-b', 'matches', '^a\\-b$', true],
  ['Refund me', 'matches', '/refund/i', true],
  ['a\nb', 'matches', '/^b$/m', true],
  ['a/b', 'matches', '/^a[/]b$/', true],
  ['api/v1', 'matches', '/api/v1/', false],
  ['2027-01-02T10:00:00.000Z', 'equals', '2027-01-02T10:00:00Z', true],
  ['2027-01-02T18:00+08:00', 'notEquals', '2027-01-02 10:00:00Z', false],
  ['2027-01-02T10:00:00.0001Z', 'equals', '2027-01-02T10:00:00.0002Z', false],
  [['2027-01-02T10:00Z'], 'contains', '2027-01-02T10:00:00.000Z', true],
])('%j %s %j is %s', async (left, op, right, holds) => {
  expect((await decide({ rules: [{ left, op, right }] })).nodes.if.output).toEqual({ port: holds ? 'yes' : 'else' });
});

test.each([
  ['ten', 'greaterThan', 9, 'Cannot compare "ten" by size'],
  [null, 'lessThan', 9, 'Cannot compare'],
  ['', 'equals', '', 'nothing to test'],
  [' ', 'isEmpty', '', 'nothing to test'],
  ['x', 'contains', ' ', 'nothing to compare with'],
  ['x', 'matches', '', 'nothing to compare with'],
  ['x', 'matches', '/api/', 'in two ways'],
  ['x', 'matches', '\\p{L}\\-', 'not a JavaScript regular expression'],
  ['x', 'matches', '\\Ax', 'not a JavaScript regular expression'],
  ['{{inputs.missing}}', 'notEquals', 'x', 'has no value'],
  ['x', 'matches', '(', 'could not be matched'],
  [`${'a'.repeat(60)}!`, 'matches', '^(a+)+$', 'timed out after 1 s'],
])('%j %s %j is an error', async (left, op, right, message) => {
  // A rule that is wrong whatever the data is refused before the run.
  const { error } = await decide({ rules: [{ left, op, right }] }).catch((refusal) => ({ error: refusal }));
  expect(error.message).toContain(message);
});

test('exact keeps case, any needs one rule, and code sees the inputs', async () => {
  const exact = { left: 'A', right: 'a', exact: true };
  const results = [
    await decide({ rules: [exact] }),
    await decide({ match: 'any', rules: [exact, { left: 1, right: 1 }] }),
    await decide({ code: 'return inputs.n > 1' }, { n: 2 }),
  ];
  expect(results.map(({ nodes }) => nodes.if.output.port)).toEqual(['else', 'yes', 'yes']);
});

test.each([
  ['first', 'late'],
  ['list', ['late', { text: 'soon' }]],
  ['object', { slow: 'late', soon: { text: 'soon' } }],
])('an Aggregator in mode %s reads its live edges in file order', async (mode, result) => {
  const nodes = [
    conditionOf({ port: 'yes', code: 'return true' }),
    prompt('dead'),
    code('slow', 'return "late"'),
    prompt('soon'),
    { id: 'all', kind: 'aggregator', config: { mode } },
  ];
  const flow = flowOf(nodes, ['if:else > dead > all', 'if:yes > slow > all', 'if:yes > soon > all']);
  expect((await run(flow)).nodes.all.output).toEqual({ result });
});
