import { expect, test } from 'vitest';
import { loadFlow, runFlow } from '../../src/index.ts';
import { agent, chainOf, code, fileOf, output, tool } from '../support/flows.ts';
import { debuggerFor } from '../support/debugger.ts';
import { fakeHttp, hostWith, request } from '../support/recorded.ts';
import { problemsOf, run } from '../support/run.ts';
import { calls, says, scriptedModel, together } from '../support/scripted-model.ts';

const repeat = (config: object, more: object = {}) => ({
  id: 'again',
  kind: 'repeat',
  uses: ['body'],
  config,
  ...more,
});
const flowOf = (config: object, body: object = code('body', 'return (inputs.previous ?? 0) + 2;')) =>
  chainOf([repeat(config), body, output({ last: '{{again.result}}' })]);
const warningsOf = (result) => result.eventsOf('warning').map(({ warning }) => warning.code);

test('each round gets its index and the last result, until the condition holds', async () => {
  const result = await run(
    flowOf(
      { until: '{{body.index === 2}}' },
      code('body', 'return { index: inputs.index, saw: inputs.previous && inputs.previous.index };'),
    ),
  );
  const results = [
    { index: 0, saw: null },
    { index: 1, saw: 0 },
    { index: 2, saw: 1 },
  ];
  expect(result.nodes.again.output).toEqual({ result: results[2], results, rounds: 3 });
  expect(result.eventsOf('progress').map(({ done, total }) => `${done}/${total}`)).toEqual(['1/10', '2/10', '3/10']);
});

test.each([
  ['[]', ['repeat.oddlyHeld']],
  ['{}', ['repeat.oddlyHeld']],
  ['"False"', ['repeat.oddlyHeld']],
  ['[0]', []],
  ['"done"', []],
])('a condition that gives %s holds, and warns if it reads as false', async (value, warnings) => {
  const result = await run(flowOf({ until: '{{body}}' }, code('body', `return ${value};`)));
  expect([result.nodes.again.output.rounds, warningsOf(result)]).toEqual([1, warnings]);
});

test('it pages through an API past the depth that calls may nest to', async () => {
  const query = { cursor: '{{inputs.previous.body.next ?? null}}' };
  const page = { id: 'body', kind: 'http', config: { url: 'https://api.example.com/orders', query } };
  const http = async ({ url }) => {
    const at = Number(new URL(url).searchParams.get('cursor'));
    return { status: 200, headers: {}, body: { at, next: at < 39 ? at + 1 : null } };
  };
  const { nodes } = await run(flowOf({ until: '{{!body.body.next}}', maxRounds: 500 }, page), { http });
  expect(nodes.again.output.results.map(({ body }) => body.at)).toEqual([...Array(40).keys()]);
});

test('at the limit it fails, or goes on with a warning; a condition that holds in the last round is in time', async () => {
  const until = '{{body >= 6}}';
  expect((await run(flowOf({ until, maxRounds: 2 }))).error).toMatchObject({ code: 'repeat.limit', nodeId: 'again' });
  const wentOn = await run(flowOf({ until, maxRounds: 2, onLimit: 'continue' }));
  expect([wentOn.output.last, ...warningsOf(wentOn)]).toEqual([4, 'repeat.wentOn']);
  for (const config of [{ until }, { onLimit: 'continue' }]) {
    const result = await run(flowOf({ ...config, maxRounds: 3 }));
    expect([result.output.last, ...warningsOf(result)]).toEqual([6]);
  }
});

test('a failed round fails it, unless the body continues, and then the error is that round’s result', async () => {
  const source = 'if (inputs.index === 0) throw new Error("busy"); return { after: inputs.previous.error.message };';
  const config = { until: '{{!body?.error}}' };
  expect((await run(flowOf(config, code('body', source)))).error?.message).toMatch(/Round 1 failed: .*busy/);
  const result = await run(flowOf(config, code('body', source, { onError: 'continueRegularOutput' })));
  expect([result.output.last.after, ...warningsOf(result)]).toEqual([
    expect.stringContaining('busy'),
    'repeat.someFailed',
  ]);
});

test('a typo in the condition fails, and is never just false', async () => {
  const { error } = await run(flowOf({ until: '{{body.dnoe === true}}' }, code('body', 'return { done: true };')));
  expect(error?.message).toMatch(/after round 1: .*dnoe/);
});

test('the delay lies between rounds, Stop ends it, and a replay does not wait it out', async () => {
  const flow = flowOf({ until: '{{body >= 6}}', delayMs: 3_600_000 });
  const waits: number[] = [];
  await run(flow, { sleep: async (ms) => void waits.push(ms) });
  expect(waits.filter(Boolean)).toEqual([3_600_000, 3_600_000]);

  const stop = new AbortController();
  const sleep = (ms: number) => (ms ? new Promise<void>(() => stop.abort()) : Promise.resolve());
  expect((await run(flow, { sleep, signal: stop.signal })).status).toBe('cancelled');

  const { recording } = await runFlow(loadFlow(fileOf(flowOf({ until: '{{body >= 6}}' }))), { record: true });
  expect((await runFlow(loadFlow(fileOf(flow)), { replay: recording })).output).toEqual({ last: 6 });
});

test('as a tool, calls side by side each read their own body', async () => {
  const body = code('body', 'return (inputs.previous ?? 0) + inputs.step;', { inputs: { step: '{{caller.step}}' } });
  const count = repeat({ until: '{{body >= 6}}' }, { tool: tool('count', { step: 'number' }) });
  const model = scriptedModel([together(calls('count', { step: 1 }), calls('count', { step: 3 })), says('Done.')]);
  const result = await run(chainOf([agent(['again']), count, body]), { model });
  expect(result.callsTo('count').map(({ output }) => output.rounds)).toEqual([6, 2]);
});

/** Polls a server that answers with these in turn. */
function polling(...answers: unknown[]) {
  const http = fakeHttp((_request, index) => answers[index]);
  const waits: number[] = [];
  const sleep = async (ms: number) => {
    if (ms > 0) waits.push(ms);
  };
  const flow = flowOf({ until: '{{body.body === "done"}}', delayMs: 1000 }, request('body'));
  return { http, waits, debug: debuggerFor([flow], hostWith({ http, sleep })) };
}

test('Resume goes on at the round that failed, and waits only between new rounds', async () => {
  const { http, waits, debug } = polling('a', 'b', 500, 'c', 'done');
  const failed = await debug.run();
  waits.length = 0;
  const { result } = await debug.part({ kind: 'resume' }, failed);
  expect(result?.nodes.again.output).toMatchObject({ results: ['a', 'b', 'c', 'done'].map((body) => ({ body })) });
  expect([http.requests.length, waits]).toEqual([5, [1000]]);
});

test('Re-run from a round keeps those before it, and asks anew in all after it', async () => {
  const { debug } = polling('a', 'b', 'done', 'x', 'y', 'done');
  const { result } = await debug.part({ kind: 'from', nodeId: 'body', span: 'run/again/1' }, await debug.run());
  expect(result?.nodes.again.output).toMatchObject({ results: ['a', 'x', 'y', 'done'].map((body) => ({ body })) });
});

test.each([
  [{}, 'config.until'],
  [{ until: '{{body}} > 3' }, 'config.until'],
  [{ until: 'body > 3' }, 'config.until'],
  [{ until: '{{out.last}}' }, 'config.until'],
  [{ until: '{{body > 3}}', maxRounds: 10_001 }, 'config.maxRounds'],
])('%j is a problem', (config, at) => {
  expect(problemsOf(flowOf(config))).toMatchObject([{ nodeId: 'again', at, warning: false }]);
});
