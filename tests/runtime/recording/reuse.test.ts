import { describe, expect, test, vi } from 'vitest';
import { changesOf, RepeatGuard, type Changes } from '../../../src/runtime/recording/guard.ts';
import { replaying } from '../../../src/runtime/recording/replay.ts';
import { carryOver, planFork, planPart, type Part } from '../../../src/runtime/recording/reuse-plan.ts';
import { runRow } from '../../../src/runtime/row.ts';
import { loadFlow } from '../../../src/index.ts';
import { agent, chainOf, codeTool, fileOf, flowOf, input, output, prompt, tool } from '../../support/flows.ts';
import { fakeHttp, hostWith, recorded, request } from '../../support/recorded.ts';
import { calls, says, scriptedModel } from '../../support/scripted-model.ts';

type Recorded = Awaited<ReturnType<typeof recorded>>;
const answering = (choice?: 'send' | 'reuse') => vi.fn(async (_question: any) => choice);
const paths = ({ requests }: { requests: any[] }) => requests.map(({ url }) => new URL(url).pathname.slice(1));

const baseOf = (flow: object, run: Recorded) => ({
  file: loadFlow(fileOf(flow)).file,
  trace: run.trace,
  recording: run,
});

async function runPart(
  flow: object,
  part: Part,
  base: Recorded,
  { pins = new Map(), ask = answering(), ...effects }: any,
) {
  const { known, only, ...reuse } = planPart(loadFlow(fileOf(flow)).main, part, baseOf(flow, base), pins);
  const source = new RepeatGuard({ ...reuse, earlier: base.entries, ask });
  const run = await recorded(flow, hostWith(effects), { known, only, source });
  return { ...run, entries: [...run.entries, ...carryOver(source.unused(), run.entries)] };
}

describe('running part of a flow', () => {
  const flow = (b: object = {}) =>
    chainOf([request('a'), request('b', b), request('c'), output({ a: '{{a.body}}', c: '{{c.body}}' })]);
  const base = () => recorded(flow(), hostWith({ http: fakeHttp(() => 'old') }));

  test.each([
    [{ kind: 'upTo', nodeId: 'b' }, ['b'], 'skipped'],
    [{ kind: 'from', nodeId: 'b' }, ['b', 'c'], 'succeeded'],
    [{ kind: 'changed' }, [], 'succeeded'],
  ] as const)('%o sends %o', async (part, sent, last) => {
    const http = fakeHttp();
    const run = await runPart(flow(), part, await base(), { http });
    expect(paths(http)).toEqual(sent);
    expect(run.reused).toContain('run/a');
    expect(run.nodes.c.status).toBe(last);
  });

  test('only what changed is sent, also after a partial run', async () => {
    const http = fakeHttp();
    const partial = await runPart(flow(), { kind: 'upTo', nodeId: 'a' }, await base(), { http });
    const run = await runPart(flow({ url: 'https://shop.test/new' }), { kind: 'changed' }, partial, { http });
    expect(paths(http)).toEqual(['a', 'new']);
    expect(run.output).toEqual({ a: { index: 0 }, c: 'old' });
  });

  test('a pin stands in for its node', async () => {
    const run = await runPart(flow(), { kind: 'changed' }, await base(), {
      pins: new Map([['a', { body: 'pinned' }]]),
    });
    expect(run.output.a).toBe('pinned');
  });

  test('a node that reads an earlier agent’s tool can be run up to', async () => {
    const flow = chainOf([agent(['five']), codeTool('five', 'return 5'), prompt('say', '{{five}}')]);
    const first = await recorded(flow, hostWith({ model: scriptedModel([calls('five'), says('Done.')]) }));
    expect((await runPart(flow, { kind: 'upTo', nodeId: 'say' }, first, {})).nodes.say.output).toEqual({ text: '5' });
  });

  test('running a step that changed something asks first', async () => {
    const posting = flow({ method: 'POST' });
    const http = fakeHttp();
    const ask = answering('reuse');
    await runPart(posting, { kind: 'from', nodeId: 'a' }, await recorded(posting, hostWith({ http })), { http, ask });
    expect(ask.mock.calls.map(([{ reason }]) => reason)).toEqual(['same']);
    expect(paths(http)).toEqual(['a', 'b', 'c', 'a', 'c']);
  });
});

const refund = (more: object = {}, method = 'POST') =>
  request('refund', { method }, { tool: tool('refund', { why: 'string' }, more) });
const refunder = (...more: Parameters<typeof refund>) =>
  chainOf([agent(['refund']), refund(...more), output({ text: '{{agent.response}}' })]);
const refunding = (why: string) => scriptedModel([calls('refund', { why }), says('Refunded.')]);

describe('an idempotency key', () => {
  const random = '{{crypto.randomUUID()}} {{$now.getTime()}}';
  const pay = (key = random) => request('pay', { method: 'POST', headers: { key } });
  const keys = ({ requests }: { requests: any[] }) => requests.map(({ headers }) => headers.key);

  test.each([
    [{ kind: 'resume' }, 1, 'doubtful'],
    [{ kind: 'from', nodeId: 'pay' }, 3, 'similar'],
  ] as const)('after two tries of %o there are %i keys', async (part, count, reason) => {
    const flow = chainOf([pay()]);
    const [http, ask] = [fakeHttp(() => 500), answering('send')];
    const second = await runPart(flow, part, await recorded(flow, hostWith({ http })), { http, ask });
    await runPart(flow, part, second, { http, ask });
    expect([keys(http).length, new Set(keys(http)).size, ask.mock.calls[0]![0].reason]).toEqual([3, count, reason]);
  });

  test('a resumed item of a loop keeps its own, and takes no other item’s', async () => {
    const loop = { id: 'each', kind: 'loop', uses: ['pay'], inputs: { items: [1, 2] }, config: { concurrency: 2 } };
    const flow = flowOf([loop, pay('{{crypto.randomUUID()}}')], []);
    const slowFailure = () => new Promise((resolve) => setTimeout(resolve, 50, 500));
    const http = fakeHttp((_request, index) => (index === 0 ? slowFailure() : 'paid'));
    const first = await recorded(flow, hostWith({ http }));
    const run = await runPart(flow, { kind: 'resume' }, first, { http, ask: answering('send') });
    const [a, b] = keys(http);
    expect([first.status, run.status, keys(http), a === b]).toEqual(['failed', 'succeeded', [a, b, a], false]);
  });

  test('a row that is tried again keeps one from an earlier step, but signs its reads anew', async () => {
    const look = request('look', { headers: { key: '{{crypto.randomUUID()}}' } });
    const program = loadFlow(fileOf(chainOf([look, prompt('key', random), pay('{{key.text}}')])));
    const http = fakeHttp((_request, index) => (index === 1 ? 500 : 'fine'));
    let earlier: Changes = [];
    const onChanges = (changes: Changes) => void (earlier = JSON.parse(JSON.stringify(changes)));
    const once = () => runRow(program, hostWith({ http }), { ask: answering('send') }, { earlier, onChanges });
    expect([(await once()).status, (await once()).status]).toEqual(['failed', 'succeeded']);
    const [read, paid, readAgain, paidAgain] = keys(http);
    expect([readAgain === read, paidAgain]).toEqual([false, paid]);
  });
});

describe('resume', () => {
  test('goes on from the failure, repeating neither the model nor the refund', async () => {
    const http = fakeHttp();
    const model = scriptedModel([calls('refund', { why: 'late' }), new Error('Overloaded'), says('Refunded.')]);
    const failed = await recorded(refunder(), hostWith({ http, model }));
    const run = await runPart(refunder(), { kind: 'resume' }, failed, { http, model });
    expect([failed.status, run.output.text, http.requests.length, model.requests.length]).toEqual([
      'failed',
      'Refunded.',
      1,
      3,
    ]);
  });

  test('asks about a change that failed in another try, instead of playing that failure back', async () => {
    const flow = chainOf([request('check'), request('pay', { method: 'POST' })]);
    const http = fakeHttp((_request, index) => (index === 0 || index === 2 ? 503 : 'fine'));
    const first = await recorded(flow, hostWith({ http }));
    const second = await runPart(flow, { kind: 'resume' }, first, { http });
    const entries = [...first.entries, ...changesOf(second.entries)];
    const third = await runPart(flow, { kind: 'resume' }, { ...first, entries }, { http, ask: answering('send') });
    expect([second.status, third.status]).toEqual(['failed', 'succeeded']);
  });

  test('asks about the one change in a loop that failed, and sends the rest', async () => {
    const flow = chainOf([
      { id: 'each', kind: 'loop', uses: ['pay'], inputs: { items: 5 }, config: { concurrency: 1 } },
      request('pay', { method: 'POST', url: 'https://shop.test/{{inputs.item}}' }),
    ]);
    const http = fakeHttp((_request, index) => (index === 2 ? 503 : 'paid'));
    const ask = answering('send');
    await runPart(flow, { kind: 'resume' }, await recorded(flow, hostWith({ http })), { http, ask });
    expect(paths(http)).toEqual(['0', '1', '2', '2', '3', '4']);
    expect(ask.mock.calls.map(([{ reason }]) => reason)).toEqual(['doubtful']);
  });
});

describe('doing a run over', () => {
  async function redo(flow: object, why: string, ask = answering(), approve = async () => ({ approved: true })) {
    const http = fakeHttp();
    const first = await recorded(flow, hostWith({ http, approve, model: refunding('late') }));
    const source = new RepeatGuard({ earlier: changesOf(first.entries), ask });
    return {
      ...(await recorded(flow, hostWith({ http, approve, model: refunding(why) }), { source })),
      sent: http.requests.length,
    };
  }

  test('reuses the result of the same change', async () => {
    expect(await redo(refunder(), 'late')).toMatchObject({
      status: 'succeeded',
      sent: 1,
      reused: ['run/agent/1/0-refund'],
    });
  });

  test('asks about a reworded one, and fails without an answer', async () => {
    expect(await redo(refunder(), 'delayed')).toMatchObject({ sent: 1, error: { code: 'recording.notRepeated' } });
    expect(await redo(refunder(), 'delayed', answering('reuse'))).toMatchObject({ sent: 1, status: 'succeeded' });
    expect(await redo(refunder(), 'delayed', answering('send'))).toMatchObject({ sent: 2, status: 'succeeded' });
  });

  test('a reworded one that got the earlier result can be replayed', async () => {
    const { entries } = await redo(refunder(), 'delayed', answering('reuse'));
    const host = hostWith();
    expect((await recorded(refunder(), host, { source: replaying(entries, host) })).output.text).toBe('Refunded.');
  });

  test('treats every MCP call as a change', async () => {
    const flow = chainOf([agent(['shop']), { id: 'shop', kind: 'mcp', config: { url: 'https://shop.test/mcp' } }]);
    const parameters = { type: 'object', properties: { why: { type: 'string' } } };
    const mcpCall = vi.fn(async () => 'Done');
    const effects = { mcpTools: async () => [{ name: 'refund', description: '', parameters }], mcpCall };
    const { entries } = await recorded(flow, hostWith({ ...effects, model: refunding('late') }));
    const again = (why: string, choice?: 'send') =>
      recorded(flow, hostWith({ ...effects, model: refunding(why) }), {
        source: new RepeatGuard({ earlier: changesOf(entries), ask: answering(choice) }),
      });
    expect((await again('late')).reused).toEqual(['run/agent/1/0-refund']);
    expect((await again('delayed')).error?.message).toContain('refund https://shop.test/mcp was not sent');
    expect(mcpCall).toHaveBeenCalledTimes(1);
    await again('delayed', 'send');
    expect(mcpCall).toHaveBeenCalledTimes(2);
  });

  test('repeats a read, unless it needs approval', async () => {
    expect((await redo(refunder({}, 'GET'), 'late')).sent).toBe(2);
    expect((await redo(refunder({ approval: true }, 'GET'), 'late')).sent).toBe(1);
  });

  test('an earlier approval never lets a call go out', async () => {
    const approve = async () => ({ approved: true });
    const first = await recorded(
      refunder({ approval: true }),
      hostWith({ http: fakeHttp(), approve, model: refunding('late') }),
    );
    const http = fakeHttp();
    const source = new RepeatGuard({
      earlier: first.entries.filter(({ effect }) => effect === 'approve'),
      ask: answering(),
    });
    await recorded(refunder({ approval: true }), hostWith({ http, model: refunding('late') }), { source });
    expect(http.requests).toEqual([]);
  });

  test('a row’s change is noted before it is sent, so a try after a closed tab asks', async () => {
    const program = loadFlow(fileOf(chainOf([input(), request('pay', { method: 'POST' })])));
    let stored: Changes = [];
    let atSending: Changes = [];
    const http = fakeHttp(() => (atSending = stored));
    const ask = answering();
    await runRow(program, hostWith({ http }), { ask }, { onChanges: (changes) => void (stored = changes) });
    expect((await runRow(program, hostWith({ http }), { ask }, { earlier: stored })).status).toBe('succeeded');
    expect((await runRow(program, hostWith({ http }), { ask }, { earlier: atSending })).status).toBe('failed');
    expect([http.requests.length, ask.mock.calls[0][0].reason]).toEqual([1, 'doubtful']);
  });
});

test('a fork continues with an edited result and prompt, and repeats nothing before it', async () => {
  const flow = (systemPrompt: string) =>
    chainOf([agent(['refund', 'total'], { systemPrompt }), refund(), codeTool('total', 'return 1')]);
  const http = fakeHttp();
  const first = await recorded(
    flow('Old.'),
    hostWith({ http, model: scriptedModel([calls('refund', { why: 'late' }), calls('total'), says('One.')]) }),
  );
  const model = scriptedModel([says('Ninety-nine.')]);
  const reuse = planFork(baseOf(flow('Old.'), first), 'run/agent', 3);
  const known = new Map([['run/agent/2/0-total', 99]]);
  const source = new RepeatGuard({ ...reuse, earlier: first.entries, ask: answering() });
  const fork = await recorded(flow('New.'), hostWith({ http, model }), { known, source });

  expect(fork.nodes.agent.output).toMatchObject({ response: 'Ninety-nine.', iterations: 3 });
  expect(model.requests.map(({ system, messages }) => [system, messages.at(-1).content])).toEqual([['New.', '99']]);
  expect(http.requests).toHaveLength(1);
  // An old answer is never recorded as the answer to the new prompt.
  expect(fork.entries.filter(({ effect }) => effect === 'model').map(({ request }) => request.system)).toEqual([
    'Old.',
    'Old.',
    'New.',
  ]);
});

describe('after a fork, nothing stale is served', () => {
  async function fork(flow: object, base: any, iteration: number, results: [string, any][], model: any) {
    const { known, ...reuse } = planFork(baseOf(flow, base), 'run/agent', iteration);
    const source = new RepeatGuard({ ...reuse, earlier: base.entries, ask: answering() });
    return recorded(flow, hostWith({ model }), { known: new Map([...known!, ...results]), source });
  }

  test('when the agent never came to that iteration', async () => {
    const flow = chainOf([
      agent(['total'], {}, { onError: 'continueRegularOutput' }),
      { ...codeTool('total', 'throw new Error("No")'), onError: 'stopWorkflow' },
      { id: 'retell', kind: 'llm', inputs: { prompt: '{{agent.response | nothing}}' } },
      output({ text: '{{retell.response}}' }),
    ]);
    const first = await recorded(flow, hostWith({ model: scriptedModel([calls('total'), says('It failed.')]) }));
    const model = scriptedModel([says('99'), says('It is 99.')]);
    expect((await fork(flow, first, 2, [['run/agent/1/0-total', 99]], model)).output.text).toBe('It is 99.');
  });

  test('when the forked run was given a later step’s output', async () => {
    const flow = chainOf([agent([]), prompt('quote', '{{agent.response}}'), output({ text: '{{quote.text}}' })]);
    const known: [string, any][] = [['run/quote', { text: 'Old.' }]];
    const first = await recorded(flow, hostWith({ model: scriptedModel([says('Old.')]) }), { known: new Map(known) });
    expect((await fork(flow, { ...first, known }, 1, [], scriptedModel([says('New.')]))).output.text).toBe('New.');
  });
});
