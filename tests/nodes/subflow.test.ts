import { expect, test } from 'vitest';
import { loadFlow, runFlow } from '../../src/index.ts';
import { agent, chainOf, code, fileOf, flowOf, output, subflowOf, tool } from '../support/flows.ts';
import { run } from '../support/run.ts';
import { calls, says, scriptedModel, together } from '../support/scripted-model.ts';

const call = (subflowId, config = {}, more = {}) => ({
  id: 'call',
  kind: 'subflow',
  config: { subflowId, ...config },
  ...more,
});
const n = { name: 'n', type: 'number', required: true };
const double = subflowOf('double', [n], [code('c', 'return inputs.n * 2', { inputs: { n: '{{start.n}}' } })], {
  twice: '{{c}}',
});

test('calls side by side get their own inputs, and the latest is readable downstream with its type', async () => {
  const model = scriptedModel([together(calls('double', { n: 1 }), calls('double', { n: '2' })), says('Done')]);
  const main = chainOf([
    agent(['call']),
    call('double', { wait: false }, { name: 'Doubler', tool: tool('double') }),
    output({ last: '$("Doubler").twice' }),
  ]);
  const result = await run(fileOf(main, double), { model });
  expect(model.requests[0].tools[0].parameters.properties).toEqual({ n: { type: 'number' } });
  expect([result.callsTo('double').map((each) => each.output.twice), result.output]).toEqual([[2, 4], { last: 4 }]);
});

test('it runs the latest published version or the pinned one, never the draft', async () => {
  const versions = [{ version: 2 }, {}, { published: false }].map((more) =>
    subflowOf('s', [], [], { v: JSON.stringify(more) }, more),
  );
  const ran = async (version) => (await run(fileOf(flowOf([call('s', { version })]), ...versions))).nodes.call.output.v;
  expect([await ran(undefined), await ran(1)]).toEqual(['{"version":2}', '{}']);
});

test.each([
  ['missing', []],
  ['unpublished', [{ ...double, published: false }]],
  ['without a Subflow trigger', [flowOf([output({})], [], { id: 'double', published: true })]],
])('a subflow that is %s fails only when called, and by default fails its agent', async (_name, others) => {
  const file = fileOf(chainOf([agent(['call']), call('double', {}, { tool: tool('double') })]), ...others);
  expect((await run(file, { model: scriptedModel([says('Hi')]) })).status).toBe('succeeded');
  const { error } = await run(file, { model: scriptedModel([calls('double')]) });
  expect(error).toMatchObject({ nodeId: 'agent', message: expect.stringContaining('Subflow not found') });
});

test('a subflow that is not waited for gives null, is finished before the run ends, and fails alone', async () => {
  const late = subflowOf(
    'late',
    [],
    [code('c', 'await new Promise((done) => setTimeout(done, 20)); throw new Error("late")')],
    {},
  );
  const result = await run(fileOf(chainOf([call('late', { wait: false }), output({ got: '{{call}}' })]), late));
  expect([result.status, result.output]).toEqual(['succeeded', { got: null }]);
  expect(
    result
      .eventsOf('end')
      .slice(-3)
      .map(({ span, ending }) => [span, ending.status]),
  ).toEqual([
    ['run/call/flow/c', 'failed'],
    ['run/call/flow', 'failed'],
    ['run', 'succeeded'],
  ]);
});

test.each([true, false])('Stop reaches a model request two subflows down (wait: %s)', async (wait) => {
  const stop = new AbortController();
  let inner;
  const file = fileOf(
    flowOf([call('a', { wait })]),
    subflowOf('a', [], [call('b')], {}),
    subflowOf('b', [], [agent([])], {}),
  );
  const model = (_request, { signal }) =>
    new Promise<never>(() => ((inner = signal), setImmediate(() => stop.abort())));
  expect([(await run(file, { signal: stop.signal, model })).status, inner.aborted]).toEqual(['cancelled', true]);
});

test('a decline inside a subflow goes back to the model above it', async () => {
  const pay = subflowOf('pay', [], [], {});
  pay.nodes.push(code('c', 'return 1', { tool: tool('charge', {}, { approval: true }) }));
  pay.edges.push({ from: 'start', to: 'c', port: undefined });
  const model = scriptedModel([calls('pay'), says('Not paid')]);
  const result = await run(fileOf(chainOf([agent(['call']), call('pay', {}, { tool: tool('pay') })]), pay), { model });
  expect([result.status, model.requests[1].messages.at(-1).content]).toEqual([
    'succeeded',
    'The user declined "charge", so it did not run.',
  ]);
});

test('32 nested calls run, and one more fails', async () => {
  const tower = (height) =>
    fileOf(
      flowOf([call('s1')]),
      ...Array.from({ length: height }, (_, i) =>
        subflowOf(`s${i + 1}`, [], i + 1 < height ? [call(`s${i + 2}`)] : [], {}),
      ),
    );
  expect((await run(tower(32))).status).toBe('succeeded');
  expect((await run(tower(33))).error).toMatchObject({
    nodeId: 'call',
    message: expect.stringContaining('limit of 32'),
  });
});

test.each([
  ['at once', true, []],
  ['without waiting', false, []],
  ['after an effect each time', true, [code('pause', '')]],
])('a subflow that calls itself twice %s fails the whole run, whatever onError says', async (_name, wait, before) => {
  const again = (id) => call('self', { wait }, { id, onError: 'continueRegularOutput', retry: { times: 3 } });
  const last = before.length > 0 ? 'start > pause' : 'start';
  const self = flowOf(
    [{ id: 'start', kind: 'subflow-trigger' }, ...before, again('a'), again('b')],
    [`${last} > a`, `${last.split('> ').at(-1)} > b`],
    { id: 'self', published: true },
  );
  const result = await run(fileOf(flowOf([again('call')]), self), { code: async () => ({ value: null }) });
  expect(result.error!.message).toMatch(/limit of (32|10000)\b/);
});

test('the problems of a flow that cannot be called do not block its caller', async () => {
  const broken = flowOf([{ id: 'x', kind: 'unheard-of' }], [], { id: 's', published: true });
  expect((await run(fileOf(flowOf([call('s')]), broken))).error!.message).toContain('Subflow not found');
});

/** Each level calls the next one twice side by side, and none calls itself. */
function doublingTree() {
  const twice = (depth) => ['a', 'b'].map((id) => call(`s${depth}`, {}, { id, onError: 'continueRegularOutput' }));
  const start = { id: 'start', kind: 'subflow-trigger' };
  const level = (depth) =>
    flowOf([start, ...twice(depth + 1)], ['start > a', 'start > b'], { id: `s${depth}`, published: true });
  return fileOf(
    flowOf([call('s0')]),
    ...Array.from({ length: 30 }, (_, depth) => level(depth)),
    subflowOf('s30', [], [], {}),
  );
}

test('Stop arrives during subflow calls that never wait', async () => {
  expect((await run(doublingTree(), { signal: AbortSignal.timeout(1) })).status).toBe('cancelled');
});

test('calls that multiply past what fits in memory fail the whole run, whatever onError says', async () => {
  expect((await runFlow(loadFlow(doublingTree()))).error!.message).toContain('limit of 250000 nodes');
}, 120_000);
