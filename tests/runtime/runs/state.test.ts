import { expect, test } from 'vitest';
import { accessState } from '../../../src/adapters/store/store.ts';
import { tryTool } from '../../../src/core/engine/try-tool.ts';
import { waitForPerson } from '../../../src/core/engine/waiting.ts';
import { loadFlow, openStore, runTests, type Json } from '../../../src/index.ts';
import { prepareRun } from '../../../src/runtime/runs/request.ts';
import type { RunData } from '../../../src/runtime/runs/run-data.ts';
import { draftTest } from '../../../src/runtime/tests/draft.ts';
import { readAnswers } from '../../../src/runtime/waiting/checkpoint.ts';
import { scratch } from '../../support/command.ts';
import { debuggerFor } from '../../support/debugger.ts';
import { agent, chainOf, code, fileOf, output, subflowOf, tool } from '../../support/flows.ts';
import { fakeHttp, hostWith, request } from '../../support/recorded.ts';
import { calls, says, scriptedModel } from '../../support/scripted-model.ts';
import { chat, state } from '../../support/state.ts';

/** A Host with a store, whose server fails that many times at first. */
function setUp(failures = 0, more: object = {}) {
  const store = openStore(scratch());
  const http = fakeHttp((_request, index) => (index < failures ? 500 : 'fine'));
  const host = hostWith({ http, state: (asked) => accessState(store, 'main', asked), ...more });
  const count = async (value?: Json) => (await accessState(store, 'main', { scope: 'flow', key: 'n', value })).value;
  return { store, host, count };
}

const counting = (scope = 'flow', step = 1) => [
  state('get', 'get', scope, { key: 'n' }),
  code('add', `return inputs.n + ${step}`, { inputs: { n: '{{get.value}}' } }),
  state('set', 'set', scope, { key: 'n', value: '{{add}}' }),
  request('send'),
  state('check', 'get', scope, { key: 'n' }),
];
const counter = (scope?: string, step?: number) =>
  chainOf([...counting(scope, step), output({ n: '{{check.value}}' })]);
const chatCounter = (scope: string) => chainOf([chat(), ...counter(scope).nodes]);
const testing = { ask: async () => undefined, signal: new AbortController().signal };

test('Resume does not write again what the run had written, and Replay writes nothing', async () => {
  const { host, count } = setUp(1);
  const page = debuggerFor([counter()], host);
  const failed = await page.reload(await page.run());
  expect(await count()).toBe(1);
  await count(7);
  const resumed = await page.part({ kind: 'resume' }, failed);
  expect([resumed.result!.output, await count()]).toEqual([{ n: 7 }, 7]);
  await count(null);
  expect([(await page.replay(resumed)).result!.output, await count()]).toEqual([{ n: 7 }, null]);
});

test('after an answer, only what came from an earlier run is marked as reused', async () => {
  const ask = (id: string) => ({ id, kind: 'ask', inputs: { question: 'Go on?' } });
  const flow = chainOf([...counting(), ask('first'), ask('second')]);
  const page = debuggerFor([flow], setUp(1, { ask: waitForPerson }).host);
  const answer = ({ result }: RunData, id: string) => {
    const goOn = readAnswers(loadFlow(fileOf(flow)), result!.checkpoint, { [id]: { answer: 'Yes' } });
    return page.execute({ way: 'run', start: goOn.start, goOn });
  };
  const reusedIn = ({ trace }: RunData) => [...trace.spans].flatMap(([key, { ending }]) => (ending?.reused ? key : []));

  const resumed = await page.part({ kind: 'resume' }, await page.run());
  expect(reusedIn(resumed)).toEqual(expect.arrayContaining(['run/get', 'run/set']));
  const ended = await answer(await answer(resumed, 'first'), 'second');
  expect(ended.result!.status).toBe('succeeded');
  expect(reusedIn(ended)).toEqual(reusedIn(resumed));
  expect(reusedIn(await answer(await page.run(), 'first'))).toEqual([]);
});

test('Re-run reads and writes for real from its node on', async () => {
  const { host, count } = setUp();
  const page = debuggerFor([counter()], host);
  const first = await page.run();
  await page.part({ kind: 'from', nodeId: 'add' }, first);
  expect(await count()).toBe(1);
  await page.part({ kind: 'from', nodeId: 'get' }, first);
  expect(await count()).toBe(2);
});

test('once a run has written a key anew, it reuses nothing that was read of it', async () => {
  const open = [counter()];
  const page = debuggerFor(open, setUp().host);
  const first = await page.run();
  open[0] = counter('flow', 10);
  expect((await page.part({ kind: 'changed' }, first)).result!.output).toEqual({ n: 10 });
});

test('Fork keeps what was written before it, and writes what comes after', async () => {
  const remember = (value: number) => calls('remember', { key: 'n', value });
  const model = scriptedModel([remember(1), says('One.'), says('Again.'), remember(2), says('Two.')]);
  const { host, count } = setUp(0, { model });
  const page = debuggerFor(
    [chainOf([agent(['set']), { ...state('set', 'set', 'flow'), tool: tool('remember') }])],
    host,
  );
  const first = await page.run();
  await count(7);
  await page.fork(first, 'run/agent/2', {});
  expect(await count()).toBe(7);
  await page.fork(first, 'run/agent/2', {});
  expect(await count()).toBe(2);
});

test('a retry never counts twice: it writes the same again, or fails', async () => {
  const retried = (nodes: object[]) => [
    chainOf([{ id: 'sub', kind: 'subflow', config: { subflowId: 'inner' }, retry: { times: 1, delayMs: 0 } }]),
    subflowOf('inner', [], nodes, { done: true }),
  ];
  const { host, count } = setUp(1);
  const { result } = await debuggerFor(retried(counting()), host).run();
  expect([result!.error?.code, await count()]).toEqual(['run.differentChange', 1]);

  const same = [state('set', 'set', 'flow', { key: 'n', value: 5 }), request('send')];
  expect((await debuggerFor(retried(same), setUp(1).host).run()).result!.status).toBe('succeeded');
});

test('a saved test, replayed or live, starts from the state that it recorded and changes none', async () => {
  const { host, store, count } = setUp();
  const flow = chainOf([...counting().filter(({ id }) => id !== 'send'), output({ n: '{{check.value}}' })]);
  await count(4);
  const run = await debuggerFor([flow], host).run();
  const saved = await draftTest(loadFlow(fileOf(flow)), [run], { id: 't', name: 'Counts' }, { host, ...testing });
  saved.turns[0]!.checks = [{ type: 'equals', field: 'n', value: 5 }];
  await count(100);
  const tested = loadFlow(JSON.parse(JSON.stringify(fileOf({ ...flow, tests: [saved] }))));
  for (const options of [{ store }, { store, live: true }, { live: true }])
    expect(await runTests(tested, options)).toEqual([{ name: 'Counts', status: 'passed', findings: [] }]);
  expect(await count()).toBe(100);
});

test('a live test takes over what others wrote between its turns, and otherwise what it wrote itself', async () => {
  const { host, count } = setUp();
  const counts = (step: number) =>
    chainOf([chat(), ...counting('flow', step).filter(({ id }) => id !== 'send'), output({ n: '{{check.value}}' })]);
  const page = debuggerFor([counts(1)], host);
  const first = await page.run({ message: 'one' });
  await count(10);
  const second = await page.run({ message: 'two', conversation: first.result!.conversation });
  const third = await page.run({ message: 'three', conversation: second.result!.conversation });
  const about = { id: 't', name: 'Counts' };
  const saved = await draftTest(loadFlow(fileOf(counts(1))), [first, second, third], about, { host, ...testing });
  for (const [step, expected] of [
    [1, [1, 11, 12]],
    [5, [5, 15, 20]],
  ] as const) {
    expected.forEach((value, turn) => (saved.turns[turn]!.checks = [{ type: 'equals', field: 'n', value }]));
    const tested = loadFlow(JSON.parse(JSON.stringify(fileOf({ ...counts(step), tests: [saved] }))));
    expect(await runTests(tested, { live: true })).toMatchObject([{ status: 'passed', findings: [] }]);
  }
});

test('a stored turn keeps the state of the earlier turns that history leaves out, a failed one among them', async () => {
  const { host } = setUp(0, { http: fakeHttp((_request, index) => (index === 2 ? 500 : 'fine')) });
  const flow = chatCounter('conversation');
  const page = debuggerFor([flow], host);
  const stored = [];
  let conversation;
  for (const message of ['one', 'two', 'fails', 'four']) {
    const run = await page.run({ message, conversation });
    conversation = run.result!.conversation;
    stored.push(await page.reload(run));
  }
  expect((await page.replay(stored[3]!)).result!.output).toEqual({ n: 4 });

  const saved = await draftTest(
    loadFlow(fileOf(flow)),
    stored.slice(1),
    { id: 't', name: 'Counts' },
    { host, ...testing },
  );
  saved.turns[1]!.checks = [{ type: 'equals', field: 'n', value: 4 }];
  const [report] = await runTests(loadFlow(JSON.parse(JSON.stringify(fileOf({ ...flow, tests: [saved] })))));
  expect(report).toMatchObject({ status: 'passed', findings: [] });
});

test('trying a tool changes no state', async () => {
  const { host, count } = setUp();
  const program = loadFlow(
    fileOf(chainOf([agent(['set']), { ...state('set', 'set', 'flow'), tool: tool('remember') }])),
  );
  const { start } = prepareRun(program, { way: 'tool', start: {} }, { host, ask: testing.ask });
  const { output } = await start({}, (_program, options) => tryTool(program, 'set', { key: 'n', value: 1 }, options));
  expect([output, await count()]).toEqual([{ result: '{"value":1}' }, null]);
});
