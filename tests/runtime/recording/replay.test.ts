import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redact } from '../../../src/adapters/http/redact.ts';
import { DeltaReader, DeltaWriter } from '../../../src/runtime/recording/delta.ts';
import type { Entry } from '../../../src/runtime/recording/entry.ts';
import { RepeatGuard } from '../../../src/runtime/recording/guard.ts';
import { packSpan, unpackSpan, packRuns, unpackRuns } from '../../../src/runtime/recording/pack.ts';
import { replaying } from '../../../src/runtime/recording/replay.ts';
import { agent, chainOf, code, codeTool, flowOf, input, output } from '../../support/flows.ts';
import { fakeHttp, hostWith, recorded, request } from '../../support/recorded.ts';
import { calls, says, scriptedModel } from '../../support/scripted-model.ts';

const throughJson = (value: unknown) => JSON.parse(JSON.stringify(value));
const stored = (entries: Entry[]) => unpackRuns(throughJson(packRuns([{ entries }])))[0].entries;

function replay(flow: object, { entries }: { entries: Entry[] }, options: object = {}) {
  const offline = hostWith();
  return recorded(flow, offline, { ...options, source: replaying(stored(entries), offline) });
}

const adder = (systemPrompt = 'Add.', source = 'return inputs.n + 1') =>
  chainOf([
    agent(['add'], { systemPrompt }),
    codeTool('add', source, { n: 'number' }),
    output({ text: '{{agent.response}}' }),
  ]);
const adding = () => hostWith({ model: scriptedModel([calls('add', { n: 1 }), says('Two.')]) });

test('a replay gives the same output with no model, and marks what it reused', async () => {
  const again = await replay(adder(), await recorded(adder(), adding()));
  expect(again.output).toEqual({ text: 'Two.' });
  expect(again.reused).toEqual(['run/agent/2']);
});

test('a request that differs fails the replay, and says where and how', async () => {
  const first = await recorded(adder(), adding());
  expect((await replay(adder('Subtract.'), first)).error?.message).toContain(
    'The model request at run/agent/1 differs from the recording in system: it was "Add.", and is now "Subtract."',
  );
  expect((await replay(adder('Add.', 'return 7'), first)).error?.message).toContain(
    'run/agent/2 differs from the recording in messages[2].content: it was "2", and is now "7"',
  );
});

test('onError cannot hide a mismatch', async () => {
  const flow = (url: string) => chainOf([request('get', { url }, { onError: 'continueRegularOutput' })]);
  const first = await recorded(flow('https://shop.test/a'), hostWith({ http: fakeHttp() }));
  expect((await replay(flow('https://shop.test/b'), first)).status).toBe('failed');
});

test('answers go by request, not by order or place', async () => {
  const flow = chainOf([
    input({ name: 'ids', type: 'array' }),
    { id: 'each', kind: 'loop', uses: ['get'], inputs: { items: '{{in.ids}}' } },
    request('get', { url: 'https://shop.test/{{inputs.item}}' }),
    output({ results: '{{each.results}}' }),
  ]);
  const http = fakeHttp(({ url }, index) => sleep(9 - index * 3, url.slice(-1)));
  const first = await recorded(flow, hostWith({ http }), { inputs: { ids: ['a', 'b', 'c'] } });
  const again = await replay(flow, first, { inputs: { ids: ['c', 'a', 'b'] } });
  expect(again.output.results.map(({ body }: any) => body)).toEqual(['c', 'a', 'b']);
});

test('equal requests from two branches each get their own answer', async () => {
  const same = { url: 'https://shop.test/next' };
  const nodes = [request('a', same), request('b', same)];
  const flow = (list: object[]) =>
    flowOf([...list, output({ a: '{{a.body}}', b: '{{b.body}}' })], ['a > out', 'b > out']);
  const first = await recorded(flow(nodes), hostWith({ http: fakeHttp() }));
  expect((await replay(flow(nodes.toReversed()), first)).output).toEqual({ a: { index: 0 }, b: { index: 1 } });
});

test('changed code runs again with the recorded clock and chance', async () => {
  const flow = (extra: string) =>
    chainOf([
      { id: 'chat', kind: 'chat-trigger' },
      code('roll', `return [Math.random(), Date.now(), crypto.randomUUID()${extra}]`),
      output({ roll: '{{roll}}', time: '{{chat.timestamp}}', session: '{{chat.sessionId}}' }),
    ]);
  const first = await recorded(flow(''), hostWith(), { message: 'Hi' });
  await sleep(5);
  const again = await replay(flow(', "new"'), first, { message: 'Hi' });
  expect(again.output).toEqual({ ...first.output, roll: [...first.output.roll, 'new'] });
});

test('a script that failed, and is mended, draws the same chance again', async () => {
  const flow = (body: string) => chainOf([code('roll', `const n = Math.random(); ${body}`), output({ n: '{{roll}}' })]);
  const first = await recorded(flow('throw new Error(`Drew ${n}!`)'), hostWith());
  expect(first.error!.message).toContain(`Drew ${(await replay(flow('return n'), first)).output.n}!`);
});

test('each script of a Condition gets its own recorded chance', async () => {
  const branches = [
    { port: 'never', code: 'return false' },
    { port: 'always', code: 'console.log(Math.random()); return true' },
  ];
  const flow = chainOf([{ id: 'pick', kind: 'condition', config: { branches } }]);
  const first = await recorded(flow, hostWith());
  expect((await replay(flow, first)).trace.nodes.get('pick')!.logs).toEqual([first.trace.nodes.get('pick')!.logs[0]]);
});

test('failures and retries replay, without their waits', async () => {
  const flow = (delayMs: number) =>
    chainOf([request('get', {}, { retry: { times: 1, delayMs } }), output({ body: '{{get.body}}' })]);
  const http = fakeHttp((_request, index) => (index === 0 ? Promise.reject(new Error('Dropped')) : 'fine'));
  const again = await replay(flow(3_600_000), await recorded(flow(0), hostWith({ http })));
  expect(again.output).toEqual({ body: 'fine' });
  expect(again.trace.nodes.get('get')!.waits[0].cause.message).toBe('Dropped');
});

test('a request that a failure cancelled does not hide that failure', async () => {
  const flow = flowOf([request('slow'), request('bad')]);
  const http = fakeHttp(({ url }) => (url.endsWith('bad') ? 500 : new Promise(() => {})));
  const first = await recorded(flow, hostWith({ http }));
  expect((await replay(flow, first)).error).toEqual(first.error);
});

test('a recording holds no stored secret, and still replays', async () => {
  const clean = <T>(value: T) => redact(value, ['sk-very-secret']);
  const flow = chainOf([
    request('get', { headers: { Authorization: 'Bearer sk-very-secret' }, query: { q: 'sk-very-secret' } }),
  ]);
  const http = async () => ({ status: 200, headers: { echo: 'sk-very-secret' }, body: 'ok' });
  const text = JSON.stringify(
    clean(packRuns([await recorded(flow, hostWith({ http }))].map(({ entries }) => ({ entries })))),
  );
  expect(text).not.toMatch(/very-secret/);
  const source = replaying(unpackRuns(JSON.parse(text))[0].entries, hostWith(), clean);
  expect((await recorded(flow, hostWith(), { source })).status).toBe('succeeded');
});

test('a recording and its trace grow linearly with an agent’s rounds', async () => {
  async function sizeAt(rounds: number) {
    const script = scriptedModel((_request, n) => (n < rounds ? calls('echo', { n }) : says('Done.')));
    const model: typeof script = Object.assign((asked: any, context: any) => {
      context.report({ type: 'sent', url: 'chat', body: structuredClone(asked) });
      return script(asked, context);
    }, script);
    const flow = chainOf([
      agent(['echo'], { maxIterations: 200 }),
      codeTool('echo', 'return String(inputs.n).repeat(200)', { n: 'number' }),
    ]);
    const { entries, trace } = await recorded(flow, hostWith({ model }));
    const [writer, reader] = [new DeltaWriter(), new DeltaReader()];
    const spans = throughJson([...trace.spans.values()].map((span) => packSpan(span, writer)));
    expect(throughJson(spans.map((span: any) => unpackSpan(span, reader)))).toEqual(
      throughJson([...trace.spans.values()]),
    );
    return JSON.stringify([packRuns([{ entries }]), spans]).length;
  }
  expect((await sizeAt(80)) / (await sizeAt(20))).toBeLessThan(5);
});

test('deltas read back as they were written', () => {
  const part = fc.oneof(fc.array(fc.constantFrom<any>(1, '1', null, {}, [], { a: 1 })), fc.jsonValue({ maxDepth: 2 }));
  const value = fc.dictionary(fc.constantFrom('a', 'b', '__proto__', 'constructor'), part);
  fc.assert(
    fc.property(fc.array(fc.tuple(value, fc.constantFrom('run/a/1', 'run/b/1'))), (list) => {
      const [writer, reader] = [new DeltaWriter(), new DeltaReader()];
      for (const [each, span] of throughJson(list))
        expect(Object.entries(reader.read(throughJson(writer.write(each, 'model', span)))).sort(byKey)).toEqual(
          Object.entries(each).sort(byKey),
        );
    }),
    { seed: 1 },
  );
});

const byKey = ([a]: [string, unknown], [b]: [string, unknown]) => a.localeCompare(b);

test('a reply that lost a secret in its recording is asked for again, not reused', async () => {
  const flow = chainOf([agent([]), output({ text: '{{agent.response}}' })]);
  const model = scriptedModel([says('Use sk-very-secret'), says('Use sk-very-secret')]);
  const earlier = redact((await recorded(flow, hostWith({ model }))).entries, ['sk-very-secret']);
  const source = new RepeatGuard({ earlier, reuses: () => true, ask: async () => undefined });
  expect((await recorded(flow, hostWith({ model }), { source })).output.text).toBe('Use sk-very-secret');
});
