import { expect, test } from 'vitest';
import { packTurns, readTest } from '../../../src/runtime/tests/format.ts';
import { runTest } from '../../../src/runtime/tests/run-test.ts';
import { suggestChecks } from '../../../src/runtime/tests/suggest.ts';
import { loadFlow } from '../../../src/index.ts';
import { agent, chainOf, codeTool, fileOf, output, tool } from '../../support/flows.ts';
import { fakeHttp, hostWith, recorded, request } from '../../support/recorded.ts';
import { calls, says, scriptedModel } from '../../support/scripted-model.ts';

const flow = ({ systemPrompt = 'Pay.', source = 'return inputs.n * 2' } = {}) =>
  chainOf([
    agent(['double', 'pay'], { systemPrompt }),
    codeTool('double', source, { n: 'number' }),
    request('pay', { method: 'POST' }, { tool: tool('pay', { sum: 'number' }) }),
    output({ text: '{{agent.response}}', facts: { sums: ['{{double}}'] } }),
  ]);
const model = (sum = 42) => scriptedModel([calls('double', { n: 21 }), calls('pay', { sum }), says('Paid 42.')]);
const first = await recorded(flow(), hostWith({ model: model(), http: fakeHttp() }));

function check(checks: object[], changes = {}, { live = false, ...effects }: any = {}) {
  const turns = packTurns([{ inputs: {}, checks: checks as any, entries: first.entries }]);
  const saved = readTest(JSON.parse(JSON.stringify({ id: 't', name: 'Pays', turns })), 0);
  const options = { host: hostWith(effects), live, ask: async () => undefined, signal: new AbortController().signal };
  return runTest(loadFlow(fileOf(flow(changes))), saved, options);
}

test.each([
  [
    { type: 'equals', field: 'facts.sums[0]', value: 42 },
    { value: '42' },
    'The output "facts.sums[0]" is not what was expected.',
  ],
  [{ type: 'equals', field: 'text', value: 'Paid 42.' }, { field: 'txt' }, 'The outputs are: text, facts.'],
  [{ type: 'contains', value: '42' }, { value: '43' }, 'does not contain "43"'],
  [{ type: 'number', field: 'facts.sums[0]', value: 41.5, tolerance: 0.5 }, { tolerance: 0.4 }, '41.5'],
  [{ type: 'pattern', field: 'text', value: '^Paid \\d+' }, { value: '^\\d' }, 'does not match /^\\d/'],
  [{ type: 'pattern', value: 'Paid' }, { value: '(' }, 'The check itself failed'],
  [
    { type: 'schema', field: 'facts.sums[0]', value: { type: 'number' } },
    { value: { type: 'string' } },
    'does not fit the schema',
  ],
  [
    { type: 'code', value: 'return inputs.toolCalls[0].result === inputs.output.facts.sums[0]' },
    { value: 'inputs.output' },
    'without returning its result',
  ],
  [{ type: 'called', tool: 'pay' }, { tool: 'refund' }, '"refund" was never called.'],
  [{ type: 'called', tool: 'pay', arguments: { sum: 42 } }, { arguments: { sum: 41 } }, 'with the expected arguments'],
  [
    { type: 'called', tool: 'pay', result: { status: 200 } },
    { result: { status: 201 } },
    'did not return what was expected',
  ],
  [{ type: 'notCalled', tool: 'refund' }, { tool: 'pay' }, '"pay" was called'],
  [{ type: 'order', tools: ['double', 'pay'] }, { tools: ['pay', 'double'] }, 'not called in the expected order'],
  [{ type: 'maxIterations', value: 3 }, { value: 2 }, 'took 3 iterations'],
])('%j holds, but not with %j', async (holds, change, message) => {
  expect(await check([holds])).toMatchObject({ verdict: 'passed' });
  const { verdict, breaches } = await check([{ ...holds, ...change }]);
  expect([verdict, breaches[0].failure.message]).toEqual(['failed', expect.stringContaining(message)]);
});

const suggested = suggestChecks(first.output, first.trace);

test('the suggested checks hold for the run that they came from', async () => {
  expect(suggested.map(({ type }) => type)).toEqual(['equals', 'equals', 'called', 'called']);
  expect((await check(suggested)).verdict).toBe('passed');
});

test('an edited prompt makes a test stale, and a live run records it again', async () => {
  expect((await check(suggested, { systemPrompt: 'Settle.' })).verdict).toBe('stale');
  const { verdict, recorded: turns } = await check(
    suggested,
    { systemPrompt: 'Settle.' },
    { live: true, model: model() },
  );
  expect([verdict, turns![0].entries[0].request.system]).toEqual(['passed', 'Settle.']);
});

test('a tool that returns something else fails the test, though the recording ends there', async () => {
  expect(await check(suggested, { source: 'return inputs.n * 3' })).toMatchObject({
    verdict: 'failed',
    breaches: [{ expected: 42, actual: 63 }],
  });
});

test('a live test sends no change unasked', async () => {
  const http = fakeHttp();
  expect((await check([], {}, { live: true, model: model(), http })).verdict).toBe('passed');
  expect((await check([], {}, { live: true, model: model(43), http })).verdict).toBe('failed');
  expect(http.requests).toEqual([]);
});

test('a damaged test is refused with its place', () => {
  expect(() => readTest({ id: 't', name: 'T', turns: [{ checks: [{ type: 'maxIterations', value: 0 }] }] }, 1)).toThrow(
    /Test 2 cannot be read: .*turns\[0\]\.checks\[0\]\.value/,
  );
});
