import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { FlowError } from '../../../src/core/failure.ts';
import { loadFlow, runFlow, runRows, runTests } from '../../../src/index.ts';
import type { RunData } from '../../../src/runtime/runs/run-data.ts';
import { draftTest } from '../../../src/runtime/tests/draft.ts';
import { runTest } from '../../../src/runtime/tests/run-test.ts';
import { debuggerFor } from '../../support/debugger.ts';
import { agent, chainOf, code, fileOf, input, output, subflowOf, tool } from '../../support/flows.ts';
import { hostWith, request } from '../../support/recorded.ts';
import { calls, says, scriptedModel, together } from '../../support/scripted-model.ts';

const scripts = {
  price: 'inputs.qty * (inputs.coupon ? 5 : 10)',
  clock: 'Date.now() + Math.random()',
  local: 'new Date(2024, 0, inputs.qty).toJSON() + new Date(0).toLocaleString()',
  tax: 'inputs.qty * 1.2',
  quote: 'inputs.qty + 100',
};
type Scripted = keyof typeof scripts;
const tools = [...(Object.keys(scripts) as Scripted[]), 'stock', 'helper'] as const;
type Call = { name: (typeof tools)[number]; qty: number; coupon?: boolean };

interface Shop {
  isChat?: boolean;
  topic?: string;
  systemPrompt?: string;
  broken?: [Scripted, 'throws' | 'differs'];
  tests?: object[];
}

/** `tax` is a subflow that only computes. `quote` is one whose script decides what it asks a server. */
function shop({ isChat, topic = 'tea', systemPrompt = 'Sell.', broken, tests }: Shop = {}) {
  const source = (name: Scripted) =>
    broken?.[0] !== name
      ? `return ${scripts[name]}`
      : { throws: 'throw new Error("Broken")', differs: `return ${scripts[name]} + 1` }[broken[1]];
  const parameters = {
    type: 'object',
    properties: { qty: { type: 'number' }, coupon: { type: 'string' } },
    required: ['qty'],
  };
  const scriptTool = (name: Scripted) => code(name, source(name), { tool: { ...tool(name), parameters } });
  const subflowTool = (id: string) => ({ id, kind: 'subflow', config: { subflowId: id }, tool: tool(id) });
  const inner = (name: Scripted) => code('sum', source(name), { inputs: { qty: '{{start.qty}}' } });
  const qty = [{ name: 'qty', type: 'number' }];
  const nodes = [
    { ...input({ name: 'topic', default: topic }), kind: isChat ? 'chat-trigger' : 'input' },
    request('news', { url: 'https://shop.test/news?on={{in.topic}}' }),
    agent([...tools], { systemPrompt, maxIterations: 9 }, { inputs: { prompt: '{{in.topic}} {{news.body}}' } }),
    ...(['price', 'clock', 'local'] as const).map(scriptTool),
    ...['tax', 'quote'].map(subflowTool),
    request('stock', { method: 'POST' }, { tool: tool('stock', { qty: 'number' }) }),
    {
      id: 'helper',
      kind: 'llm',
      inputs: { prompt: 'Help with {{inputs.qty}}' },
      tool: tool('helper', { qty: 'number' }),
    },
    output({ text: '{{agent.response}}' }),
  ];
  return [
    chainOf(nodes, { tests }),
    subflowOf('tax', qty, [inner('tax')], { total: '{{sum}}' }),
    subflowOf('quote', qty, [inner('quote'), request('ask', { url: 'https://shop.test/{{sum}}' })], {
      at: '{{ask.body}}',
    }),
  ];
}

/** The model makes `state.rounds` of calls. `state.trouble` strikes the request with that number, once. */
function world(flows: object[]) {
  const state = { rounds: [] as Call[][], trouble: undefined as ['stop' | 'fail', number] | undefined, count: 0 };
  function strike(server: string) {
    state.count++;
    if (!state.trouble || state.trouble[1]-- !== 0) return;
    if (state.trouble[0] === 'stop') debug.stop();
    throw new FlowError({ code: 'unexpected', values: {}, message: `${server} is down` });
  }
  const host = hostWith({
    async http({ url }) {
      if (url.endsWith('stock') || url.includes('news')) strike(url);
      return { status: 200, headers: {}, body: { count: state.count } };
    },
    async model(asked, context) {
      strike('https://models.test/v1');
      const round = state.rounds[Number(/^run\/agent\/(\d)$/.exec(context.span)?.[1]) - 1];
      const made = round?.map(({ name, qty, coupon }) => calls(name, { qty, ...(coupon && { coupon: 'HALF' }) }));
      return scriptedModel([made ? together(...made) : says(`Answer ${state.count}`)])(asked, context);
    },
  });
  const debug = debuggerFor(flows, host, async () => 'send');
  return { state, host, debug };
}

const offline = { host: hostWith(), ask: async () => undefined, signal: new AbortController().signal };
const region = { timeZone: 'Asia/Shanghai', locale: 'zh-CN' };
const programOf = (flows: object[]) => loadFlow(JSON.parse(JSON.stringify(fileOf(...flows))));
const save = (flows: object[], ...runs: RunData[]) =>
  draftTest(programOf(flows), runs, { id: 't', name: 'T' }, offline);
/** As the command would, from the file's text. */
const reportOn = async (flows: object[]) => (await runTests(programOf(flows)))[0];

const call = fc
  .record({ name: fc.constantFrom(...tools), qty: fc.integer({ min: 1, max: 2 }), coupon: fc.boolean() })
  .map((each) => ({ ...each, coupon: each.coupon && each.name === 'price' }));
const turn = fc.record({
  rounds: fc.array(fc.array(call, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 3 }),
  trouble: fc.option(fc.tuple(fc.constantFrom('stop' as const, 'fail' as const), fc.nat(4)), {
    nil: undefined,
    freq: 2,
  }),
  ways: fc.array(fc.constantFrom('resume', 'fork', 'pin', 'rerun', 'replay', 'reload'), { maxLength: 3 }),
  pick: fc.nat(),
});

test('what is saved passes at once, after a default is edited too, and fails when a tool is broken', async () => {
  const seen = new Set<string>();
  const property = fc.asyncProperty(
    fc.boolean(),
    fc.array(turn, { minLength: 1, maxLength: 3 }),
    fc.constantFrom('throws' as const, 'differs' as const),
    async (isChat, turns, how) => {
      const flows = shop({ isChat });
      const { state, debug } = world(flows);
      const runs: RunData[] = [];
      let conversation = { id: 'c', turns: [] };
      for (const { rounds, trouble, ways, pick } of turns.slice(0, isChat ? 3 : 1)) {
        Object.assign(state, { rounds, trouble: trouble && [...trouble] });
        let run = await debug.run({ region, ...(isChat && { message: `Turn ${runs.length}`, conversation }) });
        state.trouble = undefined;
        let said = run.result!.conversation;
        for (const way of ways) {
          const made = [...run.trace.spans.values()].filter(({ subject }) => subject.role === 'tool');
          const span = made[pick % made.length];
          const { status } = run.result!;
          const start = { ...run.recording.start, ...(isChat && { conversation }) };
          if (way === 'reload') run = await debug.reload(run);
          else if (way === 'resume' && status !== 'succeeded')
            run = await debug.part({ kind: 'resume' }, run, { start });
          else if (way === 'replay' && status !== 'cancelled') run = await debug.replay(run);
          else if (way === 'fork' && span?.ending?.output)
            run = await debug.fork(run, span.key, { result: { edited: 1 } });
          else if (way === 'rerun' && span)
            run = await debug.part({ kind: 'from', nodeId: span.subject.name, span: span.key }, run, { start });
          else if (way === 'pin') {
            const pins = new Map([['news', { status: 200, headers: {}, body: 'pinned' }]]);
            run = await debug.part({ kind: 'changed' }, run, { start, pins });
          }
          said = run.result!.conversation ?? said;
        }
        runs.push(run);
        if (said) conversation = said as any;
      }

      const answered = runs.filter(({ result }) => result!.status === 'succeeded');
      if (answered.length === 0) {
        seen.add('refused');
        await expect(save(flows, ...runs)).rejects.toThrow('cannot be saved as a test');
        return;
      }
      const saved = await save(flows, ...runs);
      expect(JSON.stringify(saved.turns.map(({ entries, checks }) => [entries, checks]))).not.toContain('models.test');
      const report = await reportOn(shop({ isChat, topic: 'coffee', tests: [saved] }));
      const given = answered.flatMap(({ recording }) => recording.known ?? []).map(([span]) => span);
      // The dialog does not save this one as it is: the tool's own code does not give the edited result.
      if (given.some((span) => /-(price|clock|local|tax)$/.test(span))) {
        seen.add('edited script');
        expect(report.status).toBe('failed');
        return;
      }
      expect(report).toMatchObject({ status: 'passed', findings: [] });
      for (const { known = {}, unanswered } of saved.turns) {
        for (const span of Object.keys(known)) seen.add(span === 'run/news' ? 'pin' : 'edited result');
        if (unanswered) seen.add('unanswered');
      }

      const unchecked = { ...saved, turns: saved.turns.map((each) => ({ ...each, checks: [] })) };
      const ran = answered.flatMap(({ trace }) => [...trace.spans.values()]).filter(({ ending }) => !ending?.given);
      for (const name of Object.keys(scripts) as Scripted[]) {
        if (!ran.some(({ subject }) => subject.role === 'tool' && subject.name === name)) continue;
        seen.add(name);
        const tests = [seen.size % 2 ? saved : unchecked];
        expect([name, (await reportOn(shop({ isChat, broken: [name, how], tests }))).status]).toEqual([name, 'failed']);
      }
    },
  );
  await fc.assert(property, { seed: 14, numRuns: 40 });
  expect([...seen].sort()).toEqual(
    [...Object.keys(scripts), 'edited result', 'edited script', 'pin', 'refused', 'unanswered'].sort(),
  );
}, 60_000);

async function saved(...names: Call['name'][]) {
  const { state, host, debug } = world(shop());
  state.rounds = names.map((name) => [{ name, qty: 2 }]);
  const run = await debug.run({ region });
  return { run, debug, host, test: await save(shop(), run) };
}

test('a call with one more argument may give another result', async () => {
  const { state, debug } = world(shop());
  state.rounds = [[{ name: 'price', qty: 2, coupon: true }], [{ name: 'price', qty: 2 }]];
  const test = await save(shop(), await debug.run());
  expect(test.turns[0].checks).toMatchObject([{ type: 'equals' }, { result: 10 }, { result: 20 }]);
  expect((await reportOn(shop({ tests: [test] }))).status).toBe('passed');
});

test('an edited prompt makes a test stale, but does not hide a broken tool', async () => {
  const tests = [(await saved('clock', 'quote')).test];
  expect((await reportOn(shop({ tests, systemPrompt: 'Be kind.' }))).status).toBe('stale');
  expect(await reportOn(shop({ tests, systemPrompt: 'Be kind.', broken: ['quote', 'differs'] }))).toMatchObject({
    status: 'failed',
    findings: [{ message: expect.stringContaining('In "quote", the script'), expected: 102, actual: 103 }],
  });
});

test('a run up to a node is a test up to that node', async () => {
  const { debug } = world(shop());
  const test = await save(shop(), await debug.part({ kind: 'upTo', nodeId: 'news' }));
  expect((await reportOn(shop({ tests: [test] }))).status).toBe('passed');
});

test('a fork with another prompt is refused until the flow has that prompt', async () => {
  const { run, debug } = await saved('price');
  const fork = await debug.fork(run, 'run/agent', { systemPrompt: 'Be kind.' });
  await expect(save(shop(), fork)).rejects.toThrow(/cannot be saved.*it was "Be kind.", and is now "Sell."/);
  const test = await save(shop({ systemPrompt: 'Be kind.' }), fork);
  expect((await reportOn(shop({ systemPrompt: 'Be kind.', tests: [test] }))).status).toBe('passed');
});

describe('recording again', () => {
  async function doubtsAfter(edits: Shop) {
    const { test, host } = await saved('clock');
    const { doubts, recorded } = await runTest(programOf(shop(edits)), test, { ...offline, host, live: true });
    expect(recorded![0]).toMatchObject({ defaults: { topic: 'tea' }, region });
    return doubts!.map(({ failure }) => failure.message);
  }

  test('keeps the question, and has no doubts after an edited prompt or default', async () => {
    expect(await doubtsAfter({ systemPrompt: 'Be kind.', topic: 'coffee' })).toEqual([]);
  });

  test('reports a tool that throws or gives another result', async () => {
    expect((await doubtsAfter({ broken: ['clock', 'throws'] }))[0]).toMatch(/"clock" failed: .*Broken/);
    expect(await doubtsAfter({ systemPrompt: 'Be kind.', broken: ['clock', 'differs'] })).toEqual([
      '"clock" gives the model another result than when the test was recorded.',
    ]);
  });
});

test.each([
  [{}, 'passed'],
  [{ broken: ['clock', 'throws'] }, 'failed'],
] as [Shop, string][])('live, a test without checks fails only if a tool now throws: %j', async (edits, verdict) => {
  const { test, host } = await saved('clock');
  const unchecked = { ...test, turns: test.turns.map((turn) => ({ ...turn, checks: [] })) };
  expect((await runTest(programOf(shop(edits)), unchecked, { ...offline, host, live: true })).verdict).toBe(verdict);
});

test('a step that now throws fails the test, though the flow goes on past it', async () => {
  const flowWith = (source: string, tests?: object[]) => [
    chainOf([code('n', source, { onError: 'continueRegularOutput' }), request('ask', { query: { n: '{{n}}' } })], {
      tests,
    }),
  ];
  const test = await save(flowWith('return 1'), await world(flowWith('return 1')).debug.run());
  expect((await reportOn(flowWith('return 2', [test]))).status).toBe('stale');
  expect((await reportOn(flowWith('throw new Error("No")', [test]))).status).toBe('failed');
});

test('a recording of the library keeps its defaults and its region', async () => {
  const flowWith = (topic: string) =>
    programOf([
      chainOf([
        input({ name: 'topic', default: topic }),
        code('day', 'return new Date(0).toLocaleString()'),
        output({ text: '{{in.topic}} {{day}}' }),
      ]),
    ]);
  const moved = (recording: any) => ({ ...recording, runs: [{ ...recording.runs[0], region }] });
  const { recording } = await runFlow(flowWith('tea'), { record: true });
  const { timeZone, locale } = Intl.DateTimeFormat().resolvedOptions();
  expect((recording as any).runs[0].region).toEqual({ timeZone, locale });
  const expected = { text: 'tea 1970/1/1 08:00:00' };
  expect((await runFlow(flowWith('coffee'), { replay: moved(recording) })).output).toEqual(expected);
  const table = await runRows(flowWith('tea'), [{}], { record: true });
  expect((await runRows(flowWith('coffee'), [{}], { replay: moved(table.recording) })).rows[0].output).toEqual(
    expected,
  );
});

test('a test of format version 1 passes', async () => {
  const file = JSON.parse(
    readFileSync(new URL('../../storage/fixtures/file-v1.tabloom.json', import.meta.url), 'utf8'),
  );
  expect(await runTests(loadFlow(file))).toMatchObject([{ status: 'passed' }]);
});
