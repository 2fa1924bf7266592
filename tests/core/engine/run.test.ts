import { expect, test } from 'vitest';
import { Trace } from '../../../src/core/engine/trace.ts';
import { agent, chainOf, code, codeTool, flowOf, input, output, prompt } from '../../support/flows.ts';
import { run } from '../../support/run.ts';
import { calls, says, scriptedModel } from '../../support/scripted-model.ts';

const answer = (id, text) => ({ id, kind: 'answer', inputs: { text } });

test('outputs merge in file order, and Answers join', async () => {
  const result = await run(
    flowOf([answer('one', 'A'), output({ n: 1 }, 'x'), output({ n: 1, m: 2 }, 'y'), answer('two', 'B')], ['two > one']),
  );
  expect(result.output).toEqual({ text: 'A\n\nB', n: 1, m: 2 });
});

test('two outputs that disagree fail the run', async () => {
  const result = await run(flowOf([output({ n: 1 }, 'x'), output({ n: 2 }, 'y')]));
  expect(result.error).toMatchObject({
    nodeId: 'y',
    message: expect.stringContaining('different values for the output "n"'),
  });
});

test('a handled failure is failed, with its error as the output', async () => {
  const failing = code('a', 'throw new Error("nope")', { onError: 'continueErrorOutput' });
  const result = await run(
    flowOf([failing, prompt('fine'), output({ why: '{{a.error.message}}' })], ['a > fine', 'a:error > out']),
  );
  expect(result).toMatchObject({
    status: 'succeeded',
    error: null,
    nodes: { a: { status: 'failed' }, fine: { status: 'skipped' } },
  });
  expect(result.output.why).toContain('nope');
});

test('a step is tried again, with a wait that doubles', async () => {
  const waits: number[] = [];
  let tries = 0;
  const result = await run(flowOf([code('a', '', { retry: { times: 3, delayMs: 100 } })]), {
    code: async () => (++tries < 4 ? Promise.reject(new Error('flaky')) : { value: 'ok' }),
    sleep: async (ms) => void waits.push(ms),
  });
  expect([result.nodes.a.output, waits]).toEqual(['ok', [100, 200, 400]]);
});

test('Stop ends a run that is waiting to try again, and one whose effect ignores it', async () => {
  const stop = new AbortController();
  const flow = flowOf(
    [code('a', 'fail', { retry: { times: 1, delayMs: 600_000 } }), code('b', 'hang'), prompt('c')],
    ['a > c'],
  );
  const result = await run(flow, {
    signal: stop.signal,
    code: (request) => (request.code === 'fail' ? Promise.reject(new Error('no')) : new Promise(() => {})),
    onEvent: ({ type }) => type === 'wait' && setImmediate(() => stop.abort()),
  });
  expect([result.status, result.error]).toEqual(['cancelled', null]);
  expect(Object.values(result.nodes).map((node: any) => node.status)).toEqual(['cancelled', 'cancelled', 'cancelled']);
});

test('a signal that is already aborted runs nothing', async () => {
  const result = await run(flowOf([prompt('a')]), { signal: AbortSignal.abort() });
  expect([result.status, result.events.length]).toEqual(['cancelled', 2]);
});

test('a message fills the first text field, and an unknown input is refused', async () => {
  const flow = chainOf([input({ name: 'n', type: 'number' }, { name: 'q' }), output({ all: '{{in}}' })]);
  expect((await run(flow, { message: 'hi', inputs: { n: '2' } })).output.all).toEqual({ n: 2, q: 'hi' });
  await expect(run(flow, { inputs: { z: 1 } })).rejects.toThrow('no input named "z". Its inputs are: n, q');
});

test('an Answer streams while the node it quotes still runs, and drops what the model said before a call', async () => {
  const model = scriptedModel([calls('t', {}, { text: 'Wait' }), says('12345678')]);
  const trace = new Trace();
  const drafts: string[] = [];
  await run(chainOf([agent(['t']), codeTool('t', 'return 1'), answer('end', '> {{agent.response}} <')]), {
    model,
    onEvent(event) {
      trace.add(event);
      if (event.type === 'draft') drafts.push(trace.drafts.get('end')!);
    },
  });
  expect(drafts).toEqual(['> Wait', '', '> 1234', '> 12345678']);
  expect(trace.drafts.size).toBe(0);
});

test('text on its way to a Condition is not shown before the Condition decides', async () => {
  const guard = {
    id: 'guard',
    kind: 'condition',
    config: { branches: [{ port: 'ok', rules: [{ left: 'a', right: 'b' }] }] },
  };
  const flow = flowOf([agent([]), guard, answer('end', '{{agent.response}}')], ['agent > guard', 'guard:ok > end']);
  const result = await run(flow, { model: scriptedModel([says('secret')]) });
  expect([result.eventsOf('draft'), result.output]).toEqual([[], {}]);
});

test('span keys do not depend on timing or on the ids that a model picks', async () => {
  const flow = chainOf([agent(['t']), codeTool('t', 'return 1')]);
  const result = await run(flow, { model: scriptedModel([calls('t'), says('Done')]) });
  expect(result.eventsOf('start').map(({ span }) => span)).toEqual([
    'run',
    'run/agent',
    'run/agent/1',
    'run/agent/1/0-t',
    'run/agent/2',
  ]);
});

test('a listener that throws fails the run instead of a node', async () => {
  const onEvent = ({ span }) => {
    if (span === 'run/a') throw new Error('listener');
  };
  const result = await run(chainOf([code('a', 'return 1', { onError: 'continueRegularOutput' }), prompt('b')]), {
    onEvent,
  });
  expect(result.error).toMatchObject({ message: 'listener', nodeId: null });
});
