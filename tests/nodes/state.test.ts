import { describe, expect, test } from 'vitest';
import { loadFlow, openStore, runFlow, runRows, type RunFlowOptions } from '../../src/index.ts';
import { scratch } from '../support/command.ts';
import { agent, chainOf, fileOf, flowOf, input, output, subflowOf, tool } from '../support/flows.ts';
import { fakeHttp, request } from '../support/recorded.ts';
import { problemsOf, run } from '../support/run.ts';
import { calls, says, scriptedModel } from '../support/scripted-model.ts';
import { chat, notebook, state } from '../support/state.ts';

const load = (...flows: object[]) => loadFlow(fileOf(...flows));

describe('conversation state', () => {
  const flow = load(notebook('conversation'));

  test('travels in the conversation, and going on from an earlier one takes back what came after', async () => {
    const first = await runFlow(flow, { message: 'a' });
    const conversation = JSON.parse(JSON.stringify(first.conversation));
    const second = await runFlow(flow, { message: 'b', conversation });
    expect(second.output).toEqual({ before: { a: 'noted' }, after: { a: 'noted', b: 'noted' } });
    expect((await runFlow(flow, { message: 'c', conversation })).output.after).toEqual({ a: 'noted', c: 'noted' });
    expect((await runFlow(flow, { message: 'd' })).output.before).toEqual({});
  });

  test('parallel branches lose no key, and a deleted key is null', async () => {
    const branches = flowOf(
      [
        chat(),
        state('a', 'set', 'conversation', { key: 'a', value: 1 }),
        state('b', 'set', 'conversation', { key: 'b', value: false }),
        state('drop', 'delete', 'conversation', { key: 'old' }),
        state('all', 'get', 'conversation'),
        state('old', 'get', 'conversation', { key: 'old' }),
        output({ all: '{{all.value}}', old: '{{old.value}}' }),
      ],
      ['chat > a > all > old > out', 'chat > b > all', 'chat > drop > all'],
    );
    const conversation = { id: 'c', state: { old: 1 }, turns: [] };
    const result = await runFlow(load(branches), { message: 'Hi', conversation });
    expect(result.output).toEqual({ all: { a: 1, b: false }, old: null });
    expect(result.conversation?.turns[0]?.state).toEqual({ a: 1, b: false, old: null });
  });

  test('outside a conversation it lasts for the run, which says so', async () => {
    const steps = [
      state('set', 'set', 'conversation', { key: 'a', value: 1 }),
      state('get', 'get', 'conversation', { key: 'a' }),
    ];
    const result = await runFlow(load(chainOf([...steps, output({ a: '{{get.value}}' })])));
    expect(result.output).toEqual({ a: 1 });
    expect(result.warnings.map(({ code }) => code)).toEqual(['run.stateWithoutChat']);
  });
});

describe('user state', () => {
  test('is kept apart by user and by flow, and from the flow’s own', async () => {
    const store = openStore(scratch());
    const say = async (flow: object, message: string, more: RunFlowOptions) =>
      (await runFlow(load(flow), { store, message, ...more })).output.after;
    const ann = { inputs: { userId: 'ann' } };
    await say(notebook('user'), 'a', ann);
    const conversation = { id: 'c', userId: 'ann', turns: [] };
    expect(await say(notebook('user'), 'b', { conversation })).toEqual({ a: 'noted', b: 'noted' });
    expect(await say(notebook('user'), 'c', { inputs: { userId: 'bob' } })).toEqual({ c: 'noted' });
    expect(await say({ ...notebook('user'), id: 'other' }, 'd', ann)).toEqual({ d: 'noted' });
    expect(await say(notebook('flow'), 'e', ann)).toEqual({ e: 'noted' });
  });

  test('stays with the user whom the conversation last named', async () => {
    const [flow, store] = [load(notebook('user')), openStore(scratch())];
    let conversation: RunFlowOptions['conversation'];
    const known = [];
    for (const [message, userId] of [['a', 'ann'], ['b'], ['c', 'bob'], ['d']]) {
      const result = await runFlow(flow, { store, message, conversation, inputs: userId ? { userId } : {} });
      conversation = result.conversation;
      known.push(Object.keys(result.output.after ?? {}).join(''));
    }
    expect(known).toEqual(['a', 'ab', 'c', 'cd']);
  });

  test.each([
    ['no id', [], {}],
    ['a blank id', [], { userId: ' ' }],
    ['only a field’s default', [{ name: 'userId', type: 'text', default: 'guest' }], {}],
  ])('fails with %s', async (_name, fields, inputs) => {
    const result = await runFlow(load(notebook('user', fields)), { store: openStore(scratch()), message: 'a', inputs });
    expect(result.error).toMatchObject({ code: 'run.noUser', nodeId: 'before' });
  });

  test('no argument of a tool chooses the scope or the user, not even through a subflow’s field', async () => {
    const store = openStore(scratch());
    const inner = subflowOf(
      'inner',
      [{ name: 'userId', type: 'text' }],
      [state('set', 'set', 'user', { key: 'b', value: 2 })],
      { done: true },
    );
    const main = chainOf([
      chat(),
      agent(['remember', 'sub']),
      { ...state('remember', 'set', 'user'), tool: tool('remember') },
      { id: 'sub', kind: 'subflow', config: { subflowId: 'inner' }, tool: tool('sub') },
    ]);
    const model = scriptedModel([
      calls('remember', { key: 'x', value: 0, scope: 'flow', user: 'bob' }),
      calls('remember', { key: 'a', value: { likes: ['tea'] } }),
      calls('sub', { userId: 'bob' }),
      says('Done.'),
    ]);
    await run(fileOf(main, inner), { model, store, message: 'Hi', inputs: { userId: 'ann' } });
    const known = async (scope: string, userId: string) =>
      (await runFlow(load(notebook(scope)), { store, message: 'z', inputs: { userId } })).output.before;
    expect(await known('user', 'ann')).toEqual({ a: { likes: ['tea'] }, b: 2 });
    expect([await known('user', 'bob'), await known('flow', 'bob')]).toEqual([{}, {}]);
  });
});

test('without a store, a flow that needs one is refused beforehand, even for a subflow’s sake', async () => {
  const inner = subflowOf('inner', [], [state('get', 'get', 'flow')], { done: true });
  const flow = load(chainOf([{ id: 'sub', kind: 'subflow', config: { subflowId: 'inner' } }]), inner);
  await expect(runFlow(flow)).rejects.toThrow(/keeps flow state, which needs a store/);
  await expect(runRows(flow, [{}])).rejects.toThrow(/needs a store/);
  await expect(runFlow(flow, { store: 'folder' as any })).rejects.toThrow(/option store/);
});

test.each(['conversation', 'user'])(
  'a run that waits writes %s state once, and reads it anew afterwards',
  async (scope) => {
    const nodes = [
      chat(),
      state('before', 'get', scope, { key: 'n' }),
      state('set', 'set', scope, { key: 'n', value: '{{(before.value ?? 0) + 1}}' }),
      { id: 'ask', kind: 'ask', inputs: { question: 'Go on?' } },
      state('after', 'get', scope, { key: 'n' }),
      output({ n: '{{after.value}}' }),
    ];
    const [flow, store] = [load(chainOf(nodes)), openStore(scratch())];
    const turn = async (conversation: RunFlowOptions['conversation'], meanwhile?: () => Promise<unknown>) => {
      const { checkpoint, waiting } = await runFlow(flow, { store, message: 'Hi', conversation });
      await meanwhile?.();
      return runFlow(flow, { store, checkpoint, answers: { [waiting![0]!.id]: { answer: 'Yes' } } });
    };
    const first = await turn({ id: 'c', userId: 'ann', turns: [] });
    const second = await turn(first.conversation, () => store.set('["state","main","ann"]', 'n', 50));
    expect([first.output, second.output]).toEqual([{ n: 1 }, { n: scope === 'user' ? 50 : 2 }]);
  },
);

test('a replay gives what was read then, and needs and changes no store', async () => {
  const [flow, store] = [load(notebook('flow')), openStore(scratch())];
  await runFlow(flow, { store, message: 'a' });
  const { recording, output } = await runFlow(flow, { store, message: 'b', record: true });
  expect((await runFlow(flow, { replay: recording })).output).toEqual(output);
  const empty = openStore(scratch());
  await runFlow(flow, { replay: recording, store: empty });
  expect((await runFlow(flow, { store: empty, message: 'c' })).output.before).toEqual({});
});

test.each(['conversation', 'flow'])('in %s state, any key is only text', async (scope) => {
  const [flow, store] = [load(notebook(scope)), openStore(scratch())];
  const keys = ['../x', '__proto__', 'constructor', 'k'.repeat(10_000)];
  let last;
  for (const message of keys) {
    const conversation = JSON.parse(JSON.stringify(last?.conversation ?? null));
    last = await runFlow(flow, { store, message, conversation });
  }
  expect(Object.entries(last?.output.after ?? {})).toEqual(keys.map((key) => [key, 'noted']));
});

test.each([
  ['set', 'k'.repeat(10_001), 1, 'longKey'],
  ['set', 'k', 'v'.repeat(1_000_000), 'largeValue'],
  ['set', {}, 1, 'badKey'],
  // Or a missing customer id would read every customer's value.
  ['get', null, 1, 'badKey'],
])('a key or value that does not fit fails the node (%#)', async (action, key, value, code) => {
  const inputs = { key: '{{in.given.key}}', ...(action === 'set' && { value: '{{in.given.value}}' }) };
  const flow = chainOf([input({ name: 'given', type: 'object' }), state('it', action, 'conversation', inputs)]);
  expect((await run(flow, { inputs: { given: { key, value } } })).error?.code).toBe(`state-node.${code}`);
});

test('a kept value that lost a secret is never sent', async () => {
  const flow = chainOf([
    chat(),
    state('get', 'get', 'conversation', { key: 'token' }),
    request('send', { query: { token: '{{get.value}}' } }),
  ]);
  const conversation = { id: 'c', state: { token: '[redacted]' }, turns: [] };
  const http = fakeHttp();
  await run(flow, { http, message: 'Hi', conversation });
  // The Host refuses a request that names such a value.
  expect(http.requests[0].redacted).toContain('get.value');
});

test('a step that lacks its key or value is a problem before the run', () => {
  const problems = problemsOf(chainOf([state('it', 'set', 'flow')]));
  expect(problems.map(({ at, warning }) => [at, warning])).toEqual([
    ['inputs.key', false],
    ['inputs.value', false],
  ]);
});
