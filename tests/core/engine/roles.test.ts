import { expect, test } from 'vitest';
import { agent, chainOf, codeTool, fileOf, flowOf, output, prompt, subflowOf, tool } from '../../support/flows.ts';
import { problemsOf, run } from '../../support/run.ts';
import { calls, says, scriptedModel } from '../../support/scripted-model.ts';

const llm = (id, more = {}) => ({ id, kind: 'llm', inputs: { prompt: id }, ...more });

test("another agent's call under way takes nothing from the nodes that read a shared tool", async () => {
  const asks = (id) => agent(['t'], {}, { id, inputs: { prompt: id } });
  const model = scriptedModel(({ messages: [first, ...rest] }) =>
    rest.length > 0 ? says('Done') : calls('t', { who: first.content }),
  );
  const gates = { quick: () => {}, slow: () => {} };
  const flow = flowOf(
    [asks('quick'), asks('slow'), codeTool('t', '', { who: 'string' }), output({ got: '{{t}}' })],
    ['quick > out'],
  );
  const result = await run(flow, {
    model,
    code: ({ inputs: { who } }: any) =>
      new Promise((done) => {
        gates[who] = () => done({ value: who });
        if (who === 'slow') gates.quick();
      }),
    onEvent: ({ type, span }) => type === 'end' && span === 'run/out' && gates.slow(),
  });
  expect([result.output, result.nodes.t.output]).toEqual([{ got: 'quick' }, 'slow']);
});

test("a declined call does not replace a tool's latest output", async () => {
  const pay = codeTool('t', 'return inputs.n', { n: 'number' });
  const flow = chainOf([agent(['t']), { ...pay, tool: tool('t', { n: 'number' }, { approval: true }) }]);
  const model = scriptedModel([calls('t', { n: 1 }), calls('t', { n: 2 }), says('Done')]);
  const { nodes } = await run(flow, { model, approve: (request) => request.arguments.n === 1 });
  expect(nodes.t).toEqual({ status: 'succeeded', output: 1 });
});

test("a tool that is also a loop's body gives its latest call in either role", async () => {
  const loop = { id: 'loop', kind: 'loop', uses: ['t'], inputs: { items: ['x'] } };
  const both = prompt('t', '<{{inputs.item}}>', { tool: tool('t') });
  const flow = chainOf([loop, agent(['t']), both, output({ item: '{{loop.results[0].text}}', call: '{{t.text}}' })]);
  const model = scriptedModel([calls('t', { item: 'y' }), says('Done')]);
  expect((await run(flow, { model })).output).toEqual({ item: '<x>', call: '<y>' });
});

test('an input that reads what no caller passes is pointed out', () => {
  const flow = chainOf([agent(['t']), llm('t', { tool: tool('t'), inputs: { prompt: 'Say {{inputs.prompt}}' } })]);
  expect(problemsOf(flow)).toMatchObject([{ message: expect.stringContaining('"agent" does not pass "prompt"') }]);
});

test("a model's empty answer is a tool's whole result, without its reasoning or usage", async () => {
  const model = scriptedModel([calls('t'), says('', { reasoning: 'private' }), says('Done')]);
  await run(chainOf([agent(['t']), llm('t', { tool: tool('t') })]), { model });
  expect(model.requests[2].messages.at(-1).content).toBe('""');
});

test.each([undefined, 'continueRegularOutput'])(
  'a token budget also ends the spending inside a subflow, and the agent stops without failing (onError: %s)',
  async (onError) => {
    const loop = { id: 'loop', kind: 'loop', uses: ['each'], inputs: { items: 50 }, config: { concurrency: 1 } };
    const file = fileOf(
      chainOf([
        agent(['t'], { tokenBudget: 60 }),
        { id: 't', kind: 'subflow', tool: tool('t'), config: { subflowId: 's' } },
      ]),
      subflowOf('s', [], [{ ...loop, retry: { times: 3, delayMs: 60_000 } }, llm('each', { onError })], {}),
    );
    const model = scriptedModel((_request, index) => (index === 0 ? calls('t') : says('More')));
    const { nodes, usage } = await run(file, { model });
    expect([nodes.agent.output.stopReason, usage!.total_tokens]).toEqual(['token_budget', 60]);
  },
);

test("a sub-agent stops at its caller's budget, long before its own limit", async () => {
  const sub = agent(['t'], { maxIterations: 50 }, { id: 'sub', tool: tool('sub') });
  const model = scriptedModel((_request, n) => (n === 0 ? calls('sub') : calls('t', { n })));
  const flow = chainOf([agent(['sub'], { tokenBudget: 45 }), sub, codeTool('t', '', { n: 'number' })]);
  const { nodes } = await run(flow, { model });
  expect([nodes.agent.output.stopReason, model.requests.length]).toEqual(['token_budget', 3]);
});

test('an ending that quotes two models shows the text of one, not a mixture', async () => {
  const flow = flowOf(
    [llm('a'), llm('b'), output({ a: '{{a.response}}', b: '{{b.response}}' })],
    ['a > out', 'b > out'],
  );
  const model = scriptedModel(({ messages }) => says(messages[0].content.repeat(8)));
  expect((await run(flow, { model })).eventsOf('draft').map(({ text }) => text)).toEqual(['aaaa', 'aaaa']);
});

test.each([
  [undefined, ['Hi']],
  ['continueErrorOutput', []],
])('text that must pass a check with onError %s is drafted as %j', async (onError, drafts) => {
  const flow = chainOf([llm('a'), prompt('check', '', { onError }), output({ text: '{{a.response}}' })]);
  const result = await run(flow, { model: scriptedModel([says('Hi')]) });
  expect(result.eventsOf('draft').map(({ text }) => text)).toEqual(drafts);
});
