import * as z from 'zod/mini';
import { afterEach, describe, expect, test } from 'vitest';
import { defineKind, loadFlow, runFlow, runRows, runTests, type RunFlowOptions } from '../../../src/index.ts';
import { agent, chainOf, code, fileOf, flowOf, input, output, prompt, subflowOf, tool } from '../../support/flows.ts';
import { calls, says, startModelServer, status, type ModelServer, type Script } from '../../support/model-server.ts';

const servers: ModelServer[] = [];
afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

async function serve(script: Script) {
  const server = await startModelServer(script);
  servers.push(server);
  return server;
}

const ask = (id: string, more: object = {}) => ({ id, kind: 'ask', inputs: { question: `${id}?` }, ...more });
const load = (...flows: object[]) => loadFlow(fileOf(...flows));
const idsOf = ({ waiting = [] }: { waiting?: { id: string }[] }) => waiting.map(({ id }) => id);

/** As another process would: from the JSON alone. */
const goOn = (flow: any, { checkpoint }: any, answers: RunFlowOptions['answers'], options: RunFlowOptions = {}) =>
  runFlow(flow, { ...options, checkpoint: JSON.parse(JSON.stringify(checkpoint)), answers });

const colour = chainOf([input(), ask('colour'), output({ text: '{{colour.answer}}' })]);

test('other branches finish, and the questions may be answered one by one', async () => {
  const slow = code('slow', 'return { drawn: [Math.random(), Date.now()] }');
  const nodes = [input(), ask('a'), ask('b'), slow, output({ text: '{{a.answer}} {{b.answer}}', slow: '{{slow}}' })];
  const flow = load(flowOf(nodes, ['in > a > out', 'in > b > out', 'in > slow > out']));

  const first = await runFlow(flow);
  expect(first).toMatchObject({ status: 'waiting', error: null, output: {} });
  expect(first.waiting).toMatchObject([
    { id: 'a', type: 'question', question: 'a?', fields: [{ name: 'answer', type: 'text' }] },
    { id: 'b' },
  ]);
  expect(first.nodes).toMatchObject({ a: { status: 'waiting' }, slow: { status: 'succeeded' } });

  const second = await goOn(flow, first, { b: { answer: 'Two' } });
  expect(idsOf(second)).toEqual(['a']);
  const last = await goOn(flow, second, { a: { answer: 'One' } });
  expect(last.output).toEqual({ text: 'One Two', slow: first.nodes.slow.output });
  expect(last.checkpoint).toBeUndefined();
});

test('waiting is no failure to onError or to a retry', async () => {
  const lenient = { onError: 'continueRegularOutput', retry: { times: 2 } };
  const call = { id: 'call', kind: 'subflow', config: { subflowId: 'sub' }, ...lenient };
  const flow = load(chainOf([input(), call, prompt('after')]), subflowOf('sub', [], [ask('q', lenient)], {}));
  const result = await runFlow(flow);
  expect([idsOf(result), result.nodes.after.status]).toEqual([['call/q'], 'waiting']);
});

test.each([
  [{ size: 'XL', count: 1 }, 'S, M'],
  [{ size: 'S', count: 'many' }, 'count'],
  [{ count: 1 }, 'size'],
  [{ size: 'S', sise: 'S' }, '"sise"'],
  ['S', 'must be an object'],
])('the answer %j does not fit, and is asked again', async (answer, said) => {
  const fields = [
    { name: 'size', required: true, options: ['S', 'M'] },
    { name: 'count', type: 'number', default: 1 },
  ];
  const flow = load(chainOf([input(), ask('q', { config: { fields } }), output({ got: '{{q}}' })]));
  const again = await goOn(flow, await runFlow(flow), { q: answer });
  expect(again.waiting).toMatchObject([{ id: 'q', problem: { message: expect.stringContaining(said) } }]);
  expect((await goOn(flow, again, { q: { size: 'M', count: '2' } })).output).toEqual({ got: { size: 'M', count: 2 } });
});

describe('an approval', () => {
  async function refund() {
    const shop = await serve(() => status(200, { refunded: true }));
    const model = await serve([calls('refund', { amount: 30 }), says('Done.')]);
    const http = { id: 'refund', kind: 'http', config: { method: 'POST', url: `${shop.baseURL}/chat/completions` } };
    const guarded = { ...http, tool: tool('refund', { amount: 'number' }, { approval: true }) };
    const flow = load(chainOf([input(), agent(['refund']), guarded, output({ text: '{{agent.response}}' })]));
    const connection = { baseURL: model.baseURL, model: 'm', apiKey: 'sk-a-key-that-must-stay-out' };
    const first = await runFlow(flow, { connection, approve: 'wait' });
    const answer = (given: unknown, from = first) => goOn(flow, from, { [idsOf(from)[0]]: given }, { connection });
    return { shop, model, flow, connection, first, answer };
  }

  test('waits with what a form needs, and is sent once when it is given', async () => {
    const { shop, model, first, answer, connection } = await refund();
    expect(first.waiting).toMatchObject([
      { type: 'approval', tool: 'refund', arguments: { amount: 30 }, effect: { method: 'POST' }, parameters: {} },
    ]);
    expect(JSON.stringify(first.checkpoint)).not.toContain(connection.apiKey);
    expect(shop.requests).toHaveLength(0);
    expect(await answer({ approved: true })).toMatchObject({ output: { text: 'Done.' }, usage: { total_tokens: 30 } });
    expect([shop.requests.length, model.requests.length]).toEqual([1, 2]);
  });

  test('can be declined, and the model is told why', async () => {
    const { shop, model, answer } = await refund();
    await answer({ approved: false, reason: 'Too much.' });
    expect(shop.requests).toHaveLength(0);
    expect(model.requests[1].body.messages.at(-1).content).toContain('Too much.');
  });

  test('goes on waiting until it has an answer that fits', async () => {
    const { shop, flow, connection, first, answer } = await refund();
    let result = await goOn(flow, first, {}, { connection });
    for (const given of ['yes', { approved: 'true' }, { approved: true, arguments: { amount: 'lots' } }]) {
      result = await answer(given, result);
      expect(result.waiting?.[0].problem).toBeDefined();
    }
    await answer({ approved: true, arguments: { amount: 5 } }, result);
    expect(shop.requests.map(({ body }) => body)).toEqual([{ amount: 5 }]);
  });
});

test('a chat goes on in its conversation, with the same time', async () => {
  const nodes = [{ id: 'chat', kind: 'chat-trigger' }, ask('q'), output({ text: '{{chat.message}} {{q.answer}}' })];
  const flow = load(chainOf(nodes));
  const { conversation } = await goOn(flow, await runFlow(flow, { message: 'One' }), { q: { answer: 'A' } });
  const waiting = await runFlow(flow, { message: 'Two', conversation });
  const last = await goOn(flow, waiting, { q: { answer: 'B' } });
  expect(last.conversation?.turns.map(({ answer }) => answer)).toEqual(['One A', 'Two B']);
  expect(last.nodes.chat).toEqual(waiting.nodes.chat);
});

test('a request that was cancelled under way is not sent again', async () => {
  const shop = await serve(async ({ body }) => {
    // Only the second item fails by itself. The first is cancelled under way.
    if (body.index === 0) await new Promise(() => {});
    return status(body.index === 1 ? 500 : 200, {});
  });
  const post = (id: string, body: object) => ({
    id,
    kind: 'http',
    config: { method: 'POST', url: `${shop.baseURL}/chat/completions`, body },
  });
  const loop = { id: 'loop', kind: 'loop', inputs: { items: 2 }, uses: ['item'], onError: 'continueRegularOutput' };
  const nodes = [
    input(),
    loop,
    post('item', { index: '{{inputs.index}}' }),
    post('log', { loop: '{{loop}}' }),
    ask('q'),
  ];
  const flow = load(chainOf(nodes));
  const first = await runFlow(flow);
  const sent = shop.requests.length;
  expect((await goOn(flow, first, { q: { answer: '' } })).status).toBe('succeeded');
  expect(shop.requests).toHaveLength(sent);
});

test('branches that raced come out as they did', async () => {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const shop = await serve(({ body }) => (body.first ? released.then(() => status(500, {})) : status(200, {})));
  const config = (first: boolean) => ({ method: 'POST', url: `${shop.baseURL}/responses`, body: { first } });
  const nodes = [
    input(),
    { id: 'late', kind: 'http', config: config(true), onError: 'continueRegularOutput' },
    { id: 'one', kind: 'http', config: config(false) },
    { id: 'two', kind: 'http', config: config(false) },
    ...['late', 'two'].map((id) => ({
      id: `set-${id}`,
      kind: 'state',
      config: { action: 'set' },
      inputs: { key: 'last', value: id },
    })),
    ask('q'),
    { id: 'get', kind: 'state', inputs: { key: 'last' } },
  ];
  const flow = load(flowOf(nodes, ['in > late > set-late > q > get', 'in > one > two > set-two > q']));
  const first = await runFlow(flow, {
    onEvent: ({ type, span }) => type === 'end' && span === 'run/set-two' && release(),
  });
  expect((await goOn(flow, first, { q: { answer: '' } })).nodes.get.output).toEqual({ value: 'late' });
});

test('a key in the run’s data is removed, and its mark is never sent', async () => {
  const model = await serve([]);
  const connection = { baseURL: model.baseURL, model: 'm', apiKey: 'sk-a-key-that-must-stay-out' };
  const llm = { id: 'llm', kind: 'llm', inputs: { prompt: '{{in.text}}' } };
  const flow = load(chainOf([input({ name: 'text' }), ask('q', { inputs: { question: '{{in.text}}?' } }), llm]));
  const first = await runFlow(flow, { connection, inputs: { text: `Mine is ${connection.apiKey}` } });
  expect(JSON.stringify(first.checkpoint)).not.toContain(connection.apiKey);
  const last = await goOn(flow, first, { q: { answer: 'Yes' } }, { connection });
  expect([last.error?.code, model.requests]).toEqual(['recording.lostSecret', []]);
});

test('a kind of one’s own is waited for, and fails the run if it strays', async () => {
  let count = 0;
  const counter = defineKind({
    kind: 'counter',
    config: z.object({}),
    run: () => new Promise((resolve) => setTimeout(resolve, 5, { count: ++count })),
  });
  const nodes = [input(), ask('a'), { id: 'c', kind: 'counter' }, ask('b', { inputs: { question: '{{c.count}}?' } })];
  const flow = loadFlow(fileOf(flowOf(nodes, ['in > a', 'in > c > b'])), { kinds: [counter] });
  const first = await runFlow(flow);
  expect(idsOf(first)).toEqual(['a', 'b']);
  expect((await goOn(flow, first, { b: { answer: 'To 1' } })).error?.code).toBe('checkpoint.strayed');
});

test('a checkpoint that cannot be used is refused, and nothing runs', async () => {
  const flow = load(colour);
  const { checkpoint }: any = await runFlow(flow);
  const events: unknown[] = [];
  const refusal = (options: RunFlowOptions, program = flow) =>
    runFlow(program, { checkpoint, onEvent: (event) => events.push(event), ...options }).catch(
      (error) => error.failure.code,
    );
  const reworded = chainOf([input(), ask('colour'), output({ text: '{{colour.answer}}!' })]);

  expect(await refusal({ checkpoint: null })).toBe('checkpoint.notOne');
  expect(await refusal({ checkpoint: { ...checkpoint, version: 2 } })).toBe('checkpoint.version');
  expect(await refusal({ checkpoint: { ...checkpoint, run: checkpoint.run.slice(1) } })).toBe('checkpoint.damaged');
  expect(await refusal({ checkpoint: { ...checkpoint, waiting: [] } })).toBe('checkpoint.damaged');
  expect(await refusal({}, load({ ...colour, id: 'other' }))).toBe('checkpoint.otherFlow');
  expect(await refusal({}, load(reworded))).toBe('checkpoint.changed');
  expect(await refusal({ answers: { color: {} } })).toBe('checkpoint.unknownId');
  expect(await refusal({ message: 'Another' })).toBe('host.besideCheckpoint');
  expect(await refusal({ checkpoint: undefined, answers: {} })).toBe('host.noCheckpoint');
  expect(events).toEqual([]);
});

test('moved cards, a new note and sorted keys leave a checkpoint usable', async () => {
  const { checkpoint } = await runFlow(load(colour));
  const moved = colour.nodes.map((node) => ({ ...node, position: { x: 9, y: 9 } }));
  const result = await runFlow(load({ ...colour, nodes: [...moved, { id: 'note', kind: 'note' }] }), {
    checkpoint: Object.fromEntries(Object.entries(checkpoint!).reverse()),
    answers: { colour: { answer: 'Blue' } },
  });
  expect(result.output).toEqual({ text: 'Blue' });
});

test('a recording holds the answers, and one that ended as waiting replays so', async () => {
  const flow = load(colour);
  const first = await runFlow(flow, { record: true });
  const last = await goOn(flow, first, { colour: { answer: 'Blue' } }, { record: true });
  expect((await runFlow(flow, { replay: last.recording })).output).toEqual({ text: 'Blue' });
  expect(idsOf(await runFlow(flow, { replay: first.recording }))).toEqual(['colour']);
});

test('a saved test is answered from its recording, also when a live model words its question anew', async () => {
  const reply = (question: string) => [calls('ask', { question }), says('Noted.')];
  const model = await serve([
    ...reply('Colour?'),
    ...reply('Which colour?'),
    ...reply('Colour?').with(1, calls('ask', { question: 'Size?' })),
  ]);
  const connection = { baseURL: model.baseURL, model: 'm' };
  const asking = { id: 'q', kind: 'ask', tool: tool('ask') };
  const draft = chainOf([input(), agent(['q']), asking, output({ text: '{{q.answer}}' })]);
  const first = await runFlow(load(draft), { connection });
  const answers = { [idsOf(first)[0]]: { answer: 'Blue' } };
  const { recording }: any = await goOn(load(draft), first, answers, { connection, record: true });
  const turns = [{ ...recording.runs[0], checks: [{ type: 'equals', field: 'text', value: 'Blue' }] }];
  const flow = load({ ...draft, tests: [{ id: 't', name: 'Asks', turns }] });

  expect(await runTests(flow)).toMatchObject([{ status: 'passed' }]);
  expect(await runTests(flow, { connection, live: true })).toMatchObject([{ status: 'passed' }]);
  const [oneMore] = await runTests(flow, { connection, live: true });
  expect([oneMore.status, oneMore.findings.at(-1)?.message]).toEqual(['failed', expect.stringContaining('no answer')]);
});

test('each row waits with a checkpoint of its own', async () => {
  const flow = load(chainOf([input({ name: 'who' }), ask('q'), output({ text: '{{in.who}} {{q.answer}}' })]));
  const { rows } = await runRows(flow, [{ inputs: { who: 'Ann' } }, { inputs: { who: 'Bo' } }]);
  expect(rows.map((row) => row.status)).toEqual(['waiting', 'waiting']);
  expect((await goOn(flow, rows[1], { q: { answer: 'agrees' } })).output).toEqual({ text: 'Bo agrees' });
});

test.each([
  ['a step', { amount: 1 }, false],
  ['a step with an expression in its inputs', { amount: '{{0 + 1}}' }, false],
  ['a tool', {}, true],
])('an edited approval of %s sends the time and the random values that were shown', async (_name, inputs, isTool) => {
  const bank = await serve(() => status(200, {}));
  const model = await serve([calls('pay', { amount: 1 }), says('Paid.')]);
  const body = {
    key: '{{crypto.randomUUID()}}',
    at: '{{$now.getTime()}}',
    both: '{{[inputs.amount, Math.random()]}}',
  };
  const config = { method: 'POST', url: `${bank.baseURL}/responses`, body };
  const pay = { id: 'pay', kind: 'http', inputs, config, tool: tool('pay', undefined, { approval: true }) };
  const flow = load(isTool ? flowOf([agent(['pay']), pay], []) : flowOf([input(), pay], ['in > pay']));
  const options = { approve: 'wait', connection: { baseURL: model.baseURL, model: 'm' } } as const;
  const first = await runFlow(flow, options);
  expect(first).toMatchObject({ status: 'waiting', error: null });
  const [{ id, effect }] = first.waiting as any;
  await goOn(flow, first, { [id]: { approved: true, arguments: { amount: 2 } } }, options);
  const shown = JSON.parse(effect.body);
  expect(bank.requests.map((each) => each.body)).toEqual([{ ...shown, both: [2, shown.both[1]] }]);
});
