import { describe, expect, test, vi } from 'vitest';
import { loadFlow } from '../../../src/index.ts';
import { planPart, repeatsOf, type Part } from '../../../src/runtime/recording/reuse-plan.ts';
import { Checkpoints } from '../../../src/runtime/runs/history.ts';
import { requestRun } from '../../../src/runtime/runs/rerun.ts';
import type { RunData } from '../../../src/runtime/runs/run-data.ts';
import { debuggerFor } from '../../support/debugger.ts';
import { agent, chainOf, codeTool, fileOf, input, output, prompt, subflowOf, tool } from '../../support/flows.ts';
import { fakeHttp, hostWith, request } from '../../support/recorded.ts';
import { calls, says, scriptedModel } from '../../support/scripted-model.ts';

const resume = { kind: 'resume' } as const;
const paths = ({ requests }: { requests: any[] }) => requests.map(({ url }) => new URL(url).pathname.slice(1));
const lastRead = ({ requests }: { requests: any[] }) => requests.at(-1).messages.at(-1).content;
const answerOf = ({ result }: RunData) => (result!.nodes.agent.output as any).response;
const rate = request('rate', {}, { tool: tool('rate', {}) });

describe('a refund', () => {
  const flow = chainOf([
    request('check'),
    request('refund', { method: 'POST' }),
    output({ refund: '{{refund.body}}' }),
  ]);

  test('is made once when the same failure is resumed twice', async () => {
    const http = fakeHttp((_request, index) => (index === 0 ? 400 : `reply ${index}`));
    const page = debuggerFor([flow], hostWith({ http }));
    const failed = await page.reload(await page.run());
    const resumed = [await page.reload(await page.part(resume, failed)), await page.part(resume, failed)];
    expect(resumed.map(({ result }) => result!.output)).toEqual([{ refund: 'reply 2' }, { refund: 'reply 2' }]);
    expect(resumed[1].recording).toMatchObject({ way: 'resume', basedOn: failed.id, family: failed.id });
    expect(paths(http)).toEqual(['check', 'check', 'refund', 'check']);
  });

  test('is asked about by Resume after a redirect that could not be followed', async () => {
    const http = fakeHttp((_request, index) => (index === 1 ? 302 : 'fine'));
    const page = debuggerFor([flow], hostWith({ http }), async ({ reason }) =>
      reason === 'doubtful' ? 'send' : undefined,
    );
    expect((await page.part(resume, await page.run())).result!.output).toEqual({ refund: 'fine' });
  });

  test('is asked about when the run that is done over has been lost', async () => {
    const http = fakeHttp();
    const ask = vi.fn(async (_question: any) => undefined);
    const page = debuggerFor([flow], hostWith({ http }), ask);
    const { result } = await page.execute(await requestRun(page.store, {}, ['lost']));
    expect(ask.mock.calls.map(([{ reason }]) => reason)).toEqual(['unknown']);
    expect([result!.status, paths(http)]).toEqual(['failed', ['check']]);
  });
});

describe('re-running a tool that was fixed', () => {
  const flow = (source: string, description = 'Adds.') =>
    chainOf([agent(['rate', 'sum']), rate, codeTool('sum', source, {}, { tool: tool('sum', {}, { description }) })]);

  test.each<Part>([
    { kind: 'from', nodeId: 'sum' },
    { kind: 'from', nodeId: 'sum', span: 'run/agent/2/0-sum' },
  ])('takes one model request, as it says beforehand: %o', async (part) => {
    const http = fakeHttp();
    const model = scriptedModel([calls('rate'), calls('sum'), says('One.'), says('Two.')]);
    const open = [flow('return 1')];
    const page = debuggerFor(open, hostWith({ http, model }));
    const first = await page.run();
    open[0] = flow('return 2', 'Adds well.');
    const plan = planPart(loadFlow(fileOf(...open)).main, part, first, new Map());
    expect(repeatsOf(first, plan)).toEqual({ model: 1, http: 0, change: 0 });
    const again = await page.part(part, first);
    expect([model.requests.length, http.requests.length, lastRead(model)]).toEqual([4, 1, '2']);
    expect(answerOf(await page.replay(await page.reload(again)))).toBe('Two.');
  });
});

test('Re-run plays back the failures that were handled before it', async () => {
  const http = fakeHttp((_request, index) => (index === 0 ? 503 : 'fine'));
  const flow = chainOf([request('a', {}, { onError: 'continueRegularOutput' }), request('b')]);
  const page = debuggerFor([flow], hostWith({ http }));
  await page.part({ kind: 'from', nodeId: 'b' }, await page.run());
  expect(paths(http)).toEqual(['a', 'b', 'b']);
});

test('Re-run inside a subflow or a loop leaves what came before or beside it', async () => {
  const http = fakeHttp();
  const inner = subflowOf('inner', [], [request('a'), request('b'), request('c')], {});
  const main = chainOf([
    { id: 'each', kind: 'loop', uses: ['call'], inputs: { items: 2 }, config: { concurrency: 1 } },
    { id: 'call', kind: 'subflow', config: { subflowId: 'inner' } },
    request('after'),
  ]);
  const page = debuggerFor([main, inner], hostWith({ http }));
  const first = await page.run();
  const span = [...first.trace.spans.keys()].find((key) => key.endsWith('/b'));
  await page.part({ kind: 'from', nodeId: 'call', span }, first);
  expect(paths(http).slice(7)).toEqual(['b', 'c', 'after']);
});

describe.each([resume, { kind: 'changed' }] as const)('%o asks again for an answer that', (part) => {
  const outputSchema = { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] };
  test.each([
    ['was cut', [{ text: '{"n', finish: 'length' as const }], {}],
    ['broke its schema', [says('No.'), says('No!'), says('Never.')], { outputSchema }],
    ['ran into its limit', [{ text: '{"n', finish: 'length' as const }], { outputSchema, maxTokens: 2 }],
  ])('%s', async (_name, bad, config) => {
    const model = scriptedModel([calls('rate'), ...bad, says('{"n":1}')]);
    const page = debuggerFor([chainOf([agent(['rate'], config), rate])], hostWith({ http: fakeHttp(), model }));
    const failed = await page.run();
    expect(failed.result!.status).toBe('failed');
    expect(answerOf(await page.part(part, failed))).toBe('{"n":1}');
    expect(model.requests).toHaveLength(bad.length + 2);
  });
});

describe('an edited result', () => {
  const ask = { id: 'rate', kind: 'llm', tool: tool('rate'), inputs: { prompt: 'Rate?' } };
  test.each([
    [rate, { rates: { CNY: 8 } }, '{"status":200,"body":{"rates":{"CNY":8}}}'],
    [rate, { status: 404, body: 'Gone' }, '{"status":404,"body":"Gone"}'],
    [rate, { status: 'ok', body: 1 }, '{"status":200,"body":{"status":"ok","body":1}}'],
    [rate, null, '{"status":200,"body":null}'],
    [ask, { response: 8 }, '{"response":8}'],
    [ask, 'Eight', 'Eight'],
    [ask, null, 'null'],
  ])('reaches the model whole (%#)', async (node, result, read) => {
    const model = scriptedModel(({ messages, tools }) =>
      tools.length && messages.length === 1 ? calls('rate') : says('7'),
    );
    const page = debuggerFor([chainOf([agent(['rate']), node])], hostWith({ http: fakeHttp(), model }));
    await page.fork(await page.run(), 'run/agent/1/0-rate', { result });
    expect(lastRead(model)).toBe(read);
  });

  test('outlasts an edit to the system prompt, but does not answer the calls for another question', async () => {
    const flow = (question: string, systemPrompt = '') =>
      chainOf([agent(['rate'], { systemPrompt }, { inputs: { prompt: question } }), rate]);
    const model = scriptedModel([calls('rate'), says('7'), new Error('Down'), says('8'), calls('rate'), says('9')]);
    const open = [flow('USD?')];
    const page = debuggerFor(open, hostWith({ http: fakeHttp(() => 'real'), model }));
    const failed = await page.fork(await page.run(), 'run/agent/1/0-rate', { result: 'edited', systemPrompt: 'Fork.' });
    open[0] = flow('USD?', 'Newer.');
    await page.part(resume, failed);
    expect([model.requests.at(-1).system, lastRead(model)]).toEqual(['Newer.', expect.stringContaining('edited')]);

    open[0] = flow('EUR?');
    const { trace } = await page.part(resume, failed);
    expect(lastRead(model)).toContain('real');
    expect(trace.spans.get('run/agent/1')!.warnings).toMatchObject([{ code: 'recording.editDropped' }]);
  });
});

describe('a secret that history removed', () => {
  const secret = 'sk-very-secret';
  const asking = (text: string) => agent([], {}, { inputs: { prompt: text } });
  async function again(nodes: object[], start: object, part: Part) {
    const model = scriptedModel([new Error('Down'), says('Fine.')]);
    const page = debuggerFor([chainOf(nodes)], hostWith({ model }), undefined, secret);
    const { result } = await page.part(part, await page.reload(await page.run(start)));
    return { error: result!.error?.code, read: model.requests.slice(1).map(({ messages }) => messages[0].content) };
  }

  describe.each<Part>([resume, { kind: 'from', nodeId: 'agent' }])('%o', (part) => {
    test('from the inputs is not sent as its mark', async () => {
      const nodes = [input({ name: 'pass' }), asking('{{in.pass}}')];
      expect(await again(nodes, { inputs: { pass: secret } }, part)).toEqual({
        error: 'recording.lostSecret',
        read: [],
      });
      expect(await again(nodes, { inputs: { pass: '[redacted]' } }, part)).toEqual({ read: ['[redacted]'] });
    });

    test('from an output or a default is taken from the flow', async () => {
      expect(await again([prompt('say', secret), asking('{{say.text}}')], {}, part)).toEqual({ read: [secret] });
      const nodes = [input({ name: 'pass', default: secret }), asking('{{in.pass}}')];
      expect(await again(nodes, {}, part)).toEqual({ read: [secret] });
    });
  });

  test('from an edited result is not sent as its mark', async () => {
    const model = scriptedModel([calls('rate'), says('7'), new Error('Down')]);
    const page = debuggerFor(
      [chainOf([agent(['rate']), rate])],
      hostWith({ http: fakeHttp(), model }),
      undefined,
      secret,
    );
    const failed = await page.fork(await page.run(), 'run/agent/1/0-rate', { result: secret });
    const { result } = await page.part(resume, await page.reload(failed));
    expect([result!.error!.code, model.requests.length]).toEqual(['recording.lostSecret', 3]);
  });
});

test('a change is stored at once, though no span has begun since the last save', async () => {
  const run = { ...(await debuggerFor([chainOf([prompt('a')])], hostWith()).run()), result: undefined } as RunData;
  vi.useFakeTimers();
  const save = vi.fn(async () => 1000);
  const checkpoints = new Checkpoints();
  void checkpoints.keep(run, new Promise(() => undefined), save);
  await vi.advanceTimersByTimeAsync(5500);
  expect(save).toHaveBeenCalledTimes(1);
  checkpoints.noteChange();
  await vi.advanceTimersByTimeAsync(10);
  vi.useRealTimers();
  expect(save).toHaveBeenCalledTimes(2);
});
