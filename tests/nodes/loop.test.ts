import { expect, test } from 'vitest';
import { Trace } from '../../src/core/engine/trace.ts';
import { agent, code, flowOf, prompt, tool } from '../support/flows.ts';
import { run } from '../support/run.ts';
import { calls, says, scriptedModel } from '../support/scripted-model.ts';

const loopOf = (items, body, config = {}, ...others) =>
  flowOf([{ id: 'loop', kind: 'loop', uses: [body.id], inputs: { items }, config }, body, ...others]);
const echo = prompt('body', '{{inputs.index}}:{{inputs.item}}');

test.each([
  [[], []],
  ['["a", "b"]', ['0:a', '1:b']],
  [2, ['0:0', '1:1']],
  ['2', ['0:0', '1:1']],
])('the items %j give %j', async (items, texts) => {
  expect((await run(loopOf(items, echo))).nodes.loop.output).toEqual({
    results: texts.map((text) => ({ text })),
    errors: [],
  });
});

test.each([
  ['a, b', 'must be a list'],
  [-1, 'must be a list'],
  [{}, 'must be a list'],
  [1e12, 'the limit is 100000'],
])('the items %j are a problem, or an error on the loop if a reference gives them', async (items, message) => {
  await expect(run(loopOf(items, echo))).rejects.toThrow(message);
  const given = `{{inputs.items | ${JSON.stringify(items)} }}`;
  expect((await run(loopOf(given, echo))).error).toMatchObject({
    nodeId: 'loop',
    message: expect.stringContaining(message),
  });
});

test.each([0, -2, 1.5, 'many'])('a concurrency of %j is a problem', async (concurrency) => {
  await expect(run(loopOf([1], echo, { concurrency }))).rejects.toThrow(/^loop: concurrency must be/);
});

test('concurrency is bounded, and results keep the order of the items', async () => {
  let open = 0;
  let peak = 0;
  const result = await run(loopOf([9, 1, 5, 0, 3, 2], code('body', ''), { concurrency: 3 }), {
    async code({ inputs }) {
      peak = Math.max(peak, ++open);
      await new Promise((done) => setTimeout(done, inputs.item as number));
      open--;
      return { value: inputs.item };
    },
  });
  expect([peak, result.nodes.loop.output.results]).toEqual([3, [9, 1, 5, 0, 3, 2]]);
  expect(result.eventsOf('progress').at(-1)).toMatchObject({ done: 6, total: 6 });
});

test('a failed item fails the loop and starts no more, unless the body says to continue', async () => {
  const body = prompt('body', '{{inputs.item.x}}');
  const items = [{ x: 'a' }, {}, { x: 'c' }];
  const stopped = await run(loopOf(items, body, { concurrency: 1 }));
  expect(stopped.error!.message).toContain('index 1');
  expect(stopped.eventsOf('start').map(({ span }) => span)).not.toContain('run/loop/2');
  const { output } = (await run(loopOf(items, { ...body, onError: 'continueRegularOutput' }))).nodes.loop;
  expect(output).toEqual({
    results: [{ text: 'a' }, null, { text: 'c' }],
    errors: [{ index: 1, message: expect.stringContaining('"x"') }],
  });
});

test("the tools of an agent in a loop read that agent's item", async () => {
  const model = scriptedModel(({ messages }) => (messages.length === 1 ? calls('t') : says(messages.at(-1)!.content)));
  const flow = loopOf(['a', 'b'], agent(['t']), {}, prompt('t', '{{caller.item}}', { tool: tool('t') }));
  const { results } = (await run(flow, { model })).nodes.loop.output;
  expect(results.map(({ response }) => JSON.parse(response).text)).toEqual(['a', 'b']);
});

test('a body that is stopped has no output, whatever its earlier items gave', async () => {
  const stop = new AbortController();
  const { nodes } = await run(loopOf(2, code('body', ''), { concurrency: 1 }), {
    signal: stop.signal,
    code: async ({ inputs }) => (inputs.index === 0 ? { value: 'first' } : new Promise(() => stop.abort())),
  });
  expect(nodes.body).toEqual({ status: 'cancelled', output: null });
});

test('Stop arrives during a loop whose body never waits', async () => {
  const result = await run(loopOf(100_000, echo), { signal: AbortSignal.timeout(1) });
  expect(result.status).toBe('cancelled');
});

test('Stop arrives while a wide loop is still starting its items', async () => {
  const wide = loopOf(100_000, echo, { concurrency: 100_000 });
  const { status, eventsOf } = await run(wide, { signal: AbortSignal.timeout(1) });
  expect(status).toBe('cancelled');
  expect(eventsOf('start').length).toBeLessThan(100_000);
});

test('in the trace, a body stands for its failed item and not for a later one, until the loop is tried again', async () => {
  const picky = code('body', 'if (inputs.item === "B") throw new Error("No B")');
  const { events } = await run(loopOf(['A', 'B', 'C'], { ...picky, onError: 'continueRegularOutput' }));
  const live = new Trace();
  for (const event of events) live.add(event);
  for (const trace of [live, new Trace(live.spans.values())]) expect(trace.nodes.get('body')!.inputs!.item).toBe('B');

  const flow = loopOf(['A', 'B'], picky);
  flow.nodes[0] = { ...flow.nodes[0], retry: { times: 1, delayMs: 0 } };
  const retried = new Trace();
  let tries = 0;
  const failOnce = async () => (tries++ ? { value: null } : Promise.reject(new Error('Once')));
  await run(flow, { code: failOnce, onEvent: (event) => void retried.add(event) });
  expect(retried.nodes.get('body')!.ending!.status).toBe('succeeded');
});

test('a run whose trace outgrows its limit fails, and names it', async () => {
  const trace = new Trace([], 100);
  const { error } = await run(loopOf(10_000, echo), { onEvent: (event) => void trace.add(event) });
  expect(error!.message).toContain('limit of 100 spans');
  expect(trace.spans.size).toBeLessThan(200);
});
