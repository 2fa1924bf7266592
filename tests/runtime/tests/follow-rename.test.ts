import { expect, test } from 'vitest';
import { loadFlow } from '../../../src/index.ts';
import { withTestsFollowing } from '../../../src/runtime/tests/follow-rename.ts';
import { chainOf, fileOf, input, output } from '../../support/flows.ts';

const planOf = (field: string, result: string, evaluation: object) =>
  loadFlow(fileOf(chainOf([input({ name: field }), output({ [result]: 1 })], { evaluation }))).main;

const withFieldRenamed = (evaluation: object, from: string, to: string) =>
  withTestsFollowing(planOf(from, 'text', evaluation), planOf(to, 'text', evaluation), from, to).evaluation;

test.each([
  ['{{row.q}}', '{{row.question}}'],
  ['Say {{ row.q }} and {{row.qq}}', 'Say {{row.question}} and {{row.qq}}'],
  [`{{row["q"]}} {{row['q']}}`, '{{row.question}} {{row.question}}'],
])('a renamed field takes its column along, and %s follows', (before, after) => {
  const evaluation = (column: string, value: string) => ({
    checks: [{ type: 'contains', value }],
    stubs: [{ name: 'refund', result: { note: value } }],
    cases: [{ [column]: 'a', qq: 'b' }],
  });
  expect(withFieldRenamed(evaluation('q', before), 'q', 'question')).toEqual(evaluation('question', after));
});

test('a column that has the new name already is not overwritten', () => {
  const evaluation = { cases: [{ q: 'a', question: 'b' }] };
  expect(withFieldRenamed(evaluation, 'q', 'question')).toEqual(evaluation);
});

test('checks follow a renamed output', () => {
  const evaluation = { checks: ['text[0]', 'texts'].map((field) => ({ type: 'number', field, value: 1 })) };
  const flow = withTestsFollowing(planOf('q', 'text', evaluation), planOf('q', 'reply', evaluation), 'text', 'reply');
  expect(flow.evaluation).toMatchObject({ checks: [{ field: 'reply[0]' }, { field: 'texts' }] });
});
