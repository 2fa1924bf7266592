import { expect, test } from 'vitest';
import { readTest } from '../../../src/runtime/tests/format.ts';
import { agent, flowOf, input, prompt, tool } from '../../support/flows.ts';
import { problemsOf } from '../../support/run.ts';

test.each([
  [agent([], { maxIteration: 2 }), 'config.maxIteration', false],
  [agent([], { outputSchema: [{ name: 'a', requird: true }] }), 'config.outputSchema.0.requird', false],
  [input({ name: 'a', defualt: 1 }), 'config.fields.0.defualt', false],
  [prompt('p', 'a', { retry: { times: 1, status: [503] } }), 'retry.status', false],
  [prompt('p', 'a', { approval: true }), 'approval', false],
  [prompt('p', 'a', { onerror: 'continueErrorOutput' }), 'onerror', true],
])('the key in %j is reported at %s', (node, at, warning) => {
  expect(problemsOf(flowOf([node]))).toMatchObject([
    { at, warning, message: expect.stringContaining('not a setting') },
  ]);
});

test('a misspelt approval blocks the run', () => {
  const pay = prompt('pay', 'a', { tool: tool('pay', undefined, { aproval: true }) });
  expect(problemsOf(flowOf([agent(['pay']), pay]))).toMatchObject([{ at: 'tool.aproval', warning: false }]);
});

test('a misspelt key of an edge or of the flow is reported', () => {
  const nodes = [prompt('a'), prompt('b')];
  expect(problemsOf(flowOf(nodes, [], { edges: [{ from: 'a', to: 'b', prot: 'error' }] }))).toMatchObject([
    { message: expect.stringContaining('"prot"'), warning: false },
  ]);
  expect(problemsOf(flowOf(nodes, [], { egdes: [{ from: 'a', to: 'b' }] }))).toMatchObject([
    { message: expect.stringContaining('"egdes"'), warning: true },
  ]);
});

test.each([
  [{ checks: [{ type: 'called', tool: 'pay', argumnts: { amount: 5 } }] }, 'turns[0].checks[0].argumnts'],
  [{ check: [{ type: 'notCalled', tool: 'pay' }] }, 'turns[0].check'],
])('a saved test with %j is refused, as it would check less than it says', (turn, place) => {
  expect(() => readTest({ id: 't', name: 'T', turns: [{ entries: [], ...turn }] }, 0)).toThrow(place);
});
