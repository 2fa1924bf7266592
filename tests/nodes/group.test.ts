import { describe, expect, test } from 'vitest';
import { loadFlow, runFlow } from '../../src/index.ts';
import { RepeatGuard } from '../../src/runtime/recording/guard.ts';
import { planFork, planPart, type Part } from '../../src/runtime/recording/reuse-plan.ts';
import { agent, code, codeTool, fileOf, flowOf, input, output, prompt, tool } from '../support/flows.ts';
import { fakeHttp, hostWith, recorded, request } from '../support/recorded.ts';
import { problemsOf, run } from '../support/run.ts';
import { calls, says, scriptedModel } from '../support/scripted-model.ts';

const group = (id: string, uses: string[], more: object = {}) => ({ id, kind: 'group', uses, ...more });
const failing = (id: string, more: object = {}) => code(id, 'throw new Error("No stock")', more);
const loop = (items: unknown[], body: string) => ({ id: 'each', kind: 'loop', uses: [body], inputs: { items } });

describe('a group', () => {
  test('runs its members along their edges, and they see what it sees and its inputs', async () => {
    const flow = flowOf(
      [
        input({ name: 'name', type: 'text', default: 'Ada' }),
        group('g', ['b', 'a'], { inputs: { greeting: 'Hi' } }),
        prompt('a', '{{caller.greeting}} {{in.name}}'),
        prompt('b', '{{a.text}}!'),
        output({ all: '{{g}}' }),
      ],
      ['in > g > out', 'a > b'],
    );
    const result = await run(flow);
    expect(problemsOf(flow)).toEqual([]);
    expect(result.output.all).toEqual({ a: { text: 'Hi Ada' }, b: { text: 'Hi Ada!' } });
    expect(result.nodes.b).toEqual({ status: 'succeeded', output: { text: 'Hi Ada!' } });
    expect(result.eventsOf('start').map(({ span }) => span)).toEqual([
      'run',
      'run/in',
      'run/g',
      'run/g/a',
      'run/g/b',
      'run/out',
    ]);
  });

  test('takes error ports and joins inside, and gives only the members that ran', async () => {
    const nodes = [
      group('g', ['try', 'fine', 'sorry', 'either']),
      failing('try', { onError: 'continueErrorOutput' }),
      prompt('fine'),
      prompt('sorry'),
      { id: 'either', kind: 'aggregator' },
      output({ all: '{{g}}' }),
    ];
    const { all } = (await run(flowOf(nodes, ['g > out', 'try > fine > either', 'try:error > sorry > either']))).output;
    expect(Object.keys(all)).toEqual(['try', 'sorry', 'either']);
    expect(all.either.result).toEqual({ text: 'sorry' });
  });

  test('fails with the member that failed, and has an error port of its own', async () => {
    const nodes = (more: object) => [group('g', ['bad', 'later'], more), failing('bad'), prompt('later')];
    const failed = await run(flowOf(nodes({}), ['bad > later']));
    expect(failed.error).toMatchObject({
      nodeId: 'g',
      message: expect.stringMatching(/^In the group "g", "bad" failed: .*No stock/),
    });
    const handled = await run(
      flowOf(
        [...nodes({ onError: 'continueErrorOutput' }), output({ why: '{{g.error.message}}' })],
        ['bad > later', 'g:error > out'],
      ),
    );
    expect(handled.output.why).toContain('No stock');
  });

  test('keeps the items of a loop apart, through a group inside it', async () => {
    const http = fakeHttp(async ({ url }) => {
      if (url.endsWith('/1')) await new Promise(setImmediate);
      return url.at(-1) as string;
    });
    const nodes = [
      loop([1, 2, 3], 'outer'),
      group('outer', ['mark', 'inner']),
      prompt('mark', 'm{{caller.item}}'),
      group('inner', ['get', 'say'], { inputs: { n: '{{caller.item}}' } }),
      request('get', { url: 'https://shop.test/{{caller.n}}' }),
      prompt('say', '{{mark.text}} {{get.body}}'),
      output({ results: '{{each.results}}' }),
    ];
    const result = await run(flowOf(nodes, ['each > out', 'mark > inner', 'get > say']), { http });
    expect(result.output.results.map(({ inner }: any) => inner.say.text)).toEqual(['m1 1', 'm2 2', 'm3 3']);
  });

  test('is a tool whose parameters are what its members read', async () => {
    const model = scriptedModel([calls('lookup', { order: 'A1' }), says('Done.')]);
    const nodes = [
      agent(['g']),
      group('g', ['a', 'b'], { tool: tool('lookup'), inputs: { shop: 'North' } }),
      prompt('a', '{{caller.order}} at {{caller.shop}}'),
      prompt('b', '{{a.text}}{{caller.note ?? "."}}'),
    ];
    const result = await run(flowOf(nodes, ['a > b']), { model });
    expect(model.requests[0].tools[0].parameters).toEqual({
      type: 'object',
      properties: { order: {}, note: {} },
      required: ['order'],
    });
    expect(result.callsTo('lookup')[0].output.b).toEqual({ text: 'A1 at North.' });
  });

  test("lets a member's tools read other members, and later members read those tools", async () => {
    const model = scriptedModel([calls('peek', {}), says('Done.')]);
    const nodes = [
      group('g', ['a', 'agent', 'b']),
      prompt('a'),
      agent(['peek']),
      prompt('peek', 'saw {{a.text}}', { tool: tool('peek') }),
      prompt('b', '{{peek.text}}'),
    ];
    expect((await run(flowOf(nodes, ['a > agent > b']), { model })).nodes.g.output.b).toEqual({ text: 'saw a' });
  });

  test('is retried whole, without making a change twice', async () => {
    const http = fakeHttp((_request, index) => (index === 1 ? 500 : 'ok'));
    const nodes = [
      group('g', ['pay', 'check'], { retry: { times: 1 } }),
      request('pay', { method: 'POST' }),
      request('check'),
    ];
    expect((await run(flowOf(nodes, ['pay > check']), { http })).status).toBe('succeeded');
    expect(http.requests.map(({ method }) => method)).toEqual(['POST', 'GET', 'GET']);
  });

  test('leaves an agent its memory', async () => {
    const model = scriptedModel([says('One'), says('Two')]);
    const flow = flowOf([{ id: 'chat', kind: 'chat-trigger' }, group('g', ['agent']), agent([])], ['chat > g']);
    const { conversation } = await run(flow, { model, message: 'Hi' });
    await run(flow, { model, message: 'Again', conversation });
    expect(model.requests[1].messages).toContainEqual(expect.objectContaining({ content: 'One' }));
  });

  test('waits for a person inside, while its other members finish', async () => {
    const ask = { id: 'ask', kind: 'ask', inputs: { question: 'Colour?' } };
    const nodes = [
      group('g', ['ask', 'other', 'say']),
      ask,
      prompt('other'),
      prompt('say', '{{ask.answer}}!'),
      output({ is: '{{g.say.text}}' }),
    ];
    const flow = loadFlow(fileOf(flowOf(nodes, ['g > out', 'ask > say'])));
    const { status, nodes: first, waiting, checkpoint }: any = await runFlow(flow, {});
    expect([status, first.other.status]).toEqual(['waiting', 'succeeded']);
    const next = await runFlow(flow, { checkpoint, answers: { [waiting[0].id]: { answer: 'Blue' } } });
    expect(next.output).toEqual({ is: 'Blue!' });
  });

  test('shows the members of the item that failed', async () => {
    const nodes = [
      loop([0, 1, 2], 'g'),
      group('g', ['a'], { onError: 'continueRegularOutput' }),
      request('a', { url: 'https://shop.test/{{caller.item}}' }),
    ];
    const { trace } = await recorded(
      flowOf(nodes),
      hostWith({ http: fakeHttp(({ url }) => (url.endsWith('1') ? 500 : 200)) }),
    );
    expect(trace.nodes.get('a')).toMatchObject({ key: 'run/each/1/a', inMain: true, ending: { status: 'failed' } });
  });
});

test.each([
  ['has no members', [group('g', [])], []],
  ['crosses the frame of "g"', [group('g', ['a']), prompt('a'), prompt('b')], ['a > b']],
  ['crosses the frame of "g"', [group('g', ['a']), prompt('a'), prompt('b')], ['b > a']],
  ['already in the group "g"', [group('g', ['a']), group('h', ['a']), prompt('a')], []],
  ['h → g → h', [prompt('a'), group('top', ['g']), group('g', ['h']), group('h', ['g', 'a'])], []],
  [
    'deeper than the limit of 32',
    [...Array.from({ length: 33 }, (_, n) => group(`g${n}`, [`g${n + 1}`])), prompt('g33')],
    [],
  ],
  ['starts or ends the flow', [group('g', ['out']), output({})], []],
  ['cannot use its member "t"', [agent(['t']), group('g', ['a', 't']), prompt('a'), codeTool('t', 'return 1')], []],
  ['From outside, write {{g.a.text}}', [group('g', ['a']), prompt('a'), prompt('b', '{{a.text}}')], ['g > b']],
  ['not upstream of "a"', [group('g', ['a', 'b']), prompt('a', '{{b.text}}'), prompt('b')], []],
  ['not upstream of "a"', [group('g', ['a']), prompt('a', '{{b.text}}'), prompt('b')], ['g > b']],
  ['has no input named "x"', [group('g', ['a']), prompt('a', '{{caller.x}}')], []],
  ['as {{caller.item}}', [loop([1], 'g'), group('g', ['a']), prompt('a', '{{inputs.item}}')], []],
  ['txet', [group('g', ['a']), prompt('a'), prompt('b', '{{g.a.txet}}')], ['g > b']],
])('a problem says: %s', (words, nodes, edges) => {
  expect(problemsOf(flowOf(nodes, edges)).map(({ message }) => message)).toContainEqual(expect.stringContaining(words));
});

describe('running part of a group', () => {
  const flow = (b: object = {}) =>
    flowOf(
      [request('first'), group('g', ['a', 'b', 'c']), request('a'), request('b', {}, b), request('c'), request('last')],
      ['first > g > last', 'a > b > c'],
    );

  async function sentBy(part: Part, { broken = '', pins = new Map(), b = {} } = {}) {
    const base = await recorded(
      flow(b),
      hostWith({ http: fakeHttp(({ url }) => (url.endsWith(`/${broken}`) ? 400 : 'old')) }),
    );
    const { main, file } = loadFlow(fileOf(flow(b)));
    const { known, only, ...reuse } = planPart(main, part, { file, trace: base.trace, recording: base }, pins);
    const http = fakeHttp();
    const source = new RepeatGuard({ ...reuse, earlier: base.entries, ask: async () => undefined });
    const { nodes } = await recorded(flow(b), hostWith({ http }), { known, only, source });
    return { nodes, sent: http.requests.map(({ url }) => url.split('/').at(-1)) };
  }

  test('Run up to a member stops there', async () => {
    const { sent, nodes } = await sentBy({ kind: 'upTo', nodeId: 'b' });
    expect([sent, nodes.a?.status, nodes.c?.status, nodes.last?.status]).toEqual([
      ['b'],
      'succeeded',
      'skipped',
      'skipped',
    ]);
    expect((await sentBy({ kind: 'upTo', nodeId: 'last' })).nodes.c?.status).toBe('succeeded');
  });

  test('Re-run from a member keeps what came before it', async () => {
    expect((await sentBy({ kind: 'from', nodeId: 'b' })).sent).toEqual(['b', 'c', 'last']);
  });

  test('Resume goes on at the member that failed, even if that was handled', async () => {
    expect((await sentBy({ kind: 'resume' }, { broken: 'b' })).sent).toEqual(['b', 'c', 'last']);
    expect((await sentBy({ kind: 'resume' }, { broken: 'b', b: { onError: 'continueRegularOutput' } })).sent).toEqual([
      'b',
    ]);
  });

  test('a fork of a member keeps the requests and pins that came before it', async () => {
    const nodes = [
      group('g', ['a', 'b', 'agent']),
      request('a'),
      request('b'),
      agent([], {}, { inputs: { prompt: '{{a.body}} {{b.body}}' } }),
    ];
    const forked = flowOf(nodes, ['a > b > agent']);
    const pins = new Map([['run/b', { body: 'pinned' }]]);
    const base = await recorded(
      forked,
      hostWith({ http: fakeHttp(() => 'old'), model: scriptedModel([says('One')]) }),
      { known: pins },
    );
    const recording = { entries: base.entries, known: [...pins] };
    const { known, only, ...reuse } = planFork(
      { file: loadFlow(fileOf(forked)).file, trace: base.trace, recording },
      'run/g/agent',
      1,
    );
    const model = scriptedModel([says('Two')]);
    const source = new RepeatGuard({ ...reuse, earlier: base.entries, ask: async () => undefined });
    const fork = await recorded(forked, hostWith({ model }), { known, only, source });
    expect(model.requests[0].messages[0].content).toBe('old pinned');
    expect(fork.nodes.agent?.output).toMatchObject({ response: 'Two' });
  });

  test('a pin stands in for a member', async () => {
    const { nodes } = await sentBy({ kind: 'changed' }, { pins: new Map([['b', { body: 'pinned' }]]) });
    expect(nodes.g?.output).toMatchObject({ b: { body: 'pinned' } });
  });
});

describe('what a model gets from the nodes inside a tool', () => {
  const http = async () => ({ status: 200, headers: { 'set-cookie': 'session=1' }, body: 'ok' });
  const page = { status: 200, body: 'ok' };
  const rounds = { kind: 'repeat', uses: ['get'], config: { maxRounds: 1, onLimit: 'continue' } };
  test.each([
    ['a group', group('t', ['get']), [], [], { get: page }],
    [
      'a loop',
      { ...loop([1], 'inner'), id: 't' },
      [group('inner', ['get'])],
      [],
      { results: [{ get: page }], errors: [] },
    ],
    ['a repeat', { id: 't', ...rounds }, [], [], { result: page, results: [page], rounds: 1 }],
    [
      'an aggregator in a group',
      group('t', ['get', 'all']),
      [{ id: 'all', kind: 'aggregator', config: { mode: 'list' } }],
      ['get > all'],
      { get: page, all: { result: [page] } },
    ],
  ])('%s leaves out the headers of a response', async (_name, outer, more, edges, expected) => {
    const model = scriptedModel([calls('look', {}), says('Done.')]);
    await run(flowOf([agent(['t']), { ...outer, tool: tool('look') }, request('get'), ...more], edges), {
      model,
      http,
    });
    expect(JSON.parse(model.requests[1].messages.at(-1).content)).toEqual(expected);
  });
});

describe('a wrong read in or around a body', () => {
  const repeat = (body: string, until = '{{true}}') => ({ id: 'r', kind: 'repeat', uses: [body], config: { until } });
  const messages = (nodes: object[], edges: string[] = []) =>
    problemsOf({ ...fileOf(flowOf(nodes, edges)), version: 2 }).map(({ message }) => message);

  test.each([
    ['p', '{{inputs.previous.text ?? 0}}', undefined],
    ['p', '{{inputs.prev.text ?? 0}}', '"r" does not pass "prev"'],
    ['g', '{{caller.previous.p.text ?? 0}}', undefined],
    ['g', '{{inputs.previous.p.text ?? 0}}', 'as {{caller.previous.p.text}}'],
    ['g', '{{caller.prev.p.text ?? 0}}', 'no input named "prev"'],
  ])('is not hidden by a fallback: with the body %s, %s', (body, text, message) => {
    const nodes = [repeat(body), prompt('p', text), ...(body === 'g' ? [group('g', ['p'])] : [])];
    expect(messages(nodes)).toEqual(message ? [expect.stringContaining(message)] : []);
  });

  test('is told the way through the loop or the group, since no edge can be drawn', () => {
    expect(messages([repeat('p'), prompt('p'), output({ is: '{{p.text}}' })], ['r > out'])).toEqual([
      expect.stringContaining('as {{r.result}}'),
    ]);
    expect(messages([repeat('g', '{{!p.text}}'), group('g', ['p']), prompt('p')])).toEqual([
      expect.stringContaining('write {{g.p.text}}'),
    ]);
  });
});
