import { describe, expect, onTestFinished, test } from 'vitest';
import { Trace } from '../../../src/core/engine/trace.ts';
import { loadFlow, runFlow } from '../../../src/index.ts';
import { turnsInReach } from '../../../src/runtime/runs/recent-turns.ts';
import { draftTest } from '../../../src/runtime/tests/draft.ts';
import { runTest } from '../../../src/runtime/tests/run-test.ts';
import { debuggerFor } from '../../support/debugger.ts';
import { hostWith } from '../../support/recorded.ts';
import { agent, chainOf, codeTool, fileOf, flowOf, output, subflowOf, tool } from '../../support/flows.ts';
import * as server from '../../support/model-server.ts';
import { problemsOf, run } from '../../support/run.ts';
import { calls, says, scriptedModel, together } from '../../support/scripted-model.ts';

const chat = { id: 'chat', kind: 'chat-trigger' };
const answer = (text: string) => ({ id: 'answer', kind: 'answer', inputs: { text } });
const speaker = (id: string, more: object = {}, block: object = {}) => ({
  id,
  kind: 'agent',
  name: id,
  config: { systemPrompt: `You are ${id}.` },
  tool: tool(id, undefined, { result: 'handoff', ...block }),
  ...more,
});
const ending = (name: string, source: string, more: object = {}) =>
  codeTool(name, source, {}, { tool: tool(name, {}, { result: 'answer' }), ...more });

function desk(tools: any[], config: object = {}, inner: object[] = []) {
  const uses = tools.map(({ id }) => id);
  const front = agent(uses, { systemPrompt: 'You are front.', ...config }, { inputs: { prompt: '{{chat.message}}' } });
  return chainOf([chat, front, ...tools, ...inner, answer('{{agent.response}}')]);
}

/** Sends the messages as one conversation, which passes through JSON between turns. */
async function talk(flow: object, model: any, messages: string[], options: any = {}) {
  let { conversation } = options;
  let result;
  for (const message of messages) {
    result = await run(flow, { model, message, ...options, conversation });
    conversation = JSON.parse(JSON.stringify(result.conversation));
  }
  return result;
}

const askedOf = (model) => model.requests.map(({ system }) => /You are (\w+)/.exec(system)?.[1]);
const warningsOf = (result) => result.eventsOf('warning').map(({ warning }) => warning.code);

/** Each text that the answer showed before the run ended. */
function draftsOf({ events }) {
  const trace = new Trace();
  return events.flatMap((event) => (trace.add(event), event.type === 'draft' ? trace.drafts.get(event.nodeId) : []));
}

describe('a tool whose result is the answer', () => {
  test('ends the agent with its whole result, even in the last iteration, and the next turn recalls it', async () => {
    const flow = desk([ending('report', 'return "x".repeat(30);')], { maxIterations: 1, toolResultChars: 5 });
    const model = scriptedModel([calls('report', {}), says('Bye.')]);
    const { nodes, conversation } = await talk(flow, model, ['Report']);
    expect(nodes.agent.output).toMatchObject({ response: 'x'.repeat(30), stopReason: 'answered', iterations: 1 });
    expect(model.requests).toHaveLength(1);
    await talk(flow, model, ['Thanks'], { conversation });
    expect(model.requests[1].messages.at(-2)).toEqual({ role: 'assistant', content: 'x'.repeat(30) });
  });

  test('goes back to the model when it fails', async () => {
    const model = scriptedModel([calls('report', {}), says('Sorry.')]);
    const result = await talk(desk([ending('report', 'throw new Error("down");')]), model, ['Report']);
    expect(result.output.text).toBe('Sorry.');
    expect(model.requests[1].messages.at(-1).content).toContain('down');
  });

  test('is the first of several, and the rest are run and reported', async () => {
    const model = scriptedModel([together(calls('note', {}), calls('a', {}), calls('b', {}))]);
    const flow = desk([ending('a', 'return "A";'), ending('b', 'return "B";'), codeTool('note', 'return 1;')]);
    const result = await talk(flow, model, ['Go']);
    expect(result.output.text).toBe('A');
    expect(result.nodes.agent.output.toolCalls.map(({ result }) => result)).toEqual(['1', 'A', 'B']);
    expect(warningsOf(result)).toEqual(['agent.secondAnswer']);
  });

  test("is held to the agent's output schema", async () => {
    const outputSchema = [{ name: 'total', type: 'number', required: true }];
    const ran = (source) =>
      talk(desk([ending('sum', source)], { outputSchema }), scriptedModel([calls('sum', {})]), ['Go']);
    expect((await ran('return { total: 3 };')).nodes.agent.output.data).toEqual({ total: 3 });
    expect((await ran('return "three";')).error.code).toBe('agent.notStructured');
  });
});

describe('a handoff', () => {
  test('shows the agent the conversation, and keeps it there until it hands back', async () => {
    const model = scriptedModel([
      says('Hello.'),
      calls('billing', {}),
      says('Which one?'),
      says('Refunded.'),
      calls('hand_back', {}),
      says('We open at 9.'),
      says('Bye.'),
    ]);
    const result = await talk(desk([speaker('billing')]), model, ['Hi', 'A refund', 'The first', 'Hours?', 'Thanks']);
    expect(askedOf(model)).toEqual(['front', 'front', 'billing', 'billing', 'billing', 'front', 'front']);
    const { turns } = result.conversation;
    expect(turns.map(({ answer }) => answer)).toEqual(['Hello.', 'Which one?', 'Refunded.', 'We open at 9.', 'Bye.']);
    expect(turns.map(({ handoffs }) => handoffs.agent.length)).toEqual([0, 1, 1, 0, 0]);
    const { messages, tools } = model.requests[3];
    expect(tools.map(({ name }) => name)).toEqual(['hand_back']);
    expect(messages.filter(({ role, content }) => role !== 'tool' && content).map(({ content }) => content)).toEqual([
      'Hi',
      'Hello.',
      'A refund',
      'Which one?',
      'The first',
    ]);
  });

  test('tells the agent that has the conversation so directly, and the other who that is', async () => {
    const model = await server.startModelServer([
      server.calls('billing'),
      server.says('A'),
      server.calls('hand_back'),
      server.says('B'),
    ]);
    onTestFinished(() => model.close());
    const connection = { baseURL: model.baseURL, model: 'm' };
    const billing = speaker('billing', { inputs: { prompt: 'Refund it.' } });
    const flow = loadFlow(fileOf(desk([billing])));
    const { conversation } = await runFlow(flow, { connection, message: 'A refund' });
    await runFlow(flow, { connection, message: 'Hours?', conversation });
    const told = model.requests.map(({ body }) =>
      body.messages.filter(({ role }) => role === 'tool').map(({ content }) => content),
    );
    const you = (name) =>
      `You are the agent "${name}", and have the conversation from here on. Answer the user yourself.`;
    const toBilling = `${you('billing')}\nYour brief: Refund it.`;
    const aboutBilling = 'The agent "billing" has the conversation from here on, and answers the user.';
    expect(told).toEqual([[], [toBilling], [toBilling], [`${aboutBilling}\nIts brief: Refund it.`, you('agent')]]);
  });

  test('keeps its arguments and its approval for later turns, although the caller has no memory', async () => {
    const block = { approval: true, parameters: tool('', { topic: 'string' }).parameters };
    const billing = speaker('billing', { config: { systemPrompt: 'You are billing for {{inputs.topic}}.' } }, block);
    const flow = desk([billing], { memory: false });
    const model = scriptedModel([calls('billing', { topic: 'tax' }), says('One.'), says('Two.')]);
    const { conversation } = await talk(flow, model, ['First'], { approve: ['billing'] });
    expect((await talk(flow, model, ['Second'], { conversation })).output.text).toBe('Two.');
    expect(model.requests[2].system).toBe('You are billing for tax.');
    expect(model.requests[2].messages[0].content).toBe('First');
    expect(turnsInReach(loadFlow(fileOf(flow)).main, conversation)).toHaveLength(1);
  });

  test('that is declined leaves the conversation where it was', async () => {
    const model = scriptedModel([calls('billing', {}), says('I will help.'), says('Still me.')]);
    await talk(desk([speaker('billing', {}, { approval: true })]), model, ['First', 'Second']);
    expect(askedOf(model)).toEqual(['front', 'front', 'front']);
  });

  test('waits for the calls beside it, and a second one does not run', async () => {
    const model = scriptedModel([together(calls('billing', {}), calls('tech', {}), calls('who', {})), says('Done.')]);
    const flow = desk([speaker('billing'), speaker('tech'), codeTool('who', 'return "Ada";')]);
    const result = await talk(flow, model, ['Help']);
    expect(askedOf(model)).toEqual(['front', 'billing']);
    expect(model.requests[1].messages.slice(-2).map(({ content }) => content)).toEqual([
      expect.stringContaining('did not run'),
      'Ada',
    ]);
    expect(result.callsTo('tech')[0].status).toBe('skipped');
  });

  test('can be handed on, and goes back one agent at a time', async () => {
    const model = scriptedModel([
      calls('billing', {}),
      calls('tax', {}),
      says('A'),
      says('B'),
      calls('hand_back', {}),
      says('C'),
      says('D'),
    ]);
    await talk(desk([speaker('billing', { uses: ['tax'] })], {}, [speaker('tax')]), model, ['1', '2', '3', '4']);
    expect(askedOf(model)).toEqual(['front', 'billing', 'tax', 'tax', 'tax', 'billing', 'billing']);
  });

  test('to and fro without end is stopped', async () => {
    const model = scriptedModel(({ system }) => calls(system.includes('front') ? 'billing' : 'hand_back', {}));
    expect((await talk(desk([speaker('billing')]), model, ['Help'])).nodes.agent.output.stopReason).toBe(
      'repeated_calls',
    );
  });

  test('fails the turn when its agent fails, and the next turn still goes there', async () => {
    const model = scriptedModel([calls('billing', {}), new Error('down'), says('Back.')]);
    const flow = desk([speaker('billing')]);
    const { error, conversation } = await talk(flow, model, ['Help']);
    expect(error.message).toMatch(/"billing" had the conversation, and failed: .*down/);
    await talk(flow, model, ['Again'], { conversation });
    expect(askedOf(model).at(-1)).toBe('billing');
  });

  test.each([
    ['was removed', [], 'agent.speakerGone'],
    ['is now a plain tool', [speaker('billing', {}, { result: 'model' })], 'agent.speakerGone'],
    [
      'needs other arguments',
      [speaker('billing', { config: { systemPrompt: '{{inputs.topic}}' } })],
      'agent.speakerUnfit',
    ],
  ])('to an agent that %s ends with one warning', async (_name, tools, code) => {
    const model = scriptedModel([calls('billing', {}), says('A'), says('B'), says('C')]);
    const { conversation } = await talk(desk([speaker('billing')]), model, ['1']);
    const next = await talk(desk(tools), model, ['2'], { conversation });
    expect([askedOf(model).at(-1), ...warningsOf(next)]).toEqual(['front', code]);
    expect(warningsOf(await talk(desk(tools), model, ['3'], { conversation: next.conversation }))).toEqual([]);
  });

  test('holds in stored runs, in a test saved from a later turn, and in a fork that edits its answer', async () => {
    const flow = desk([speaker('billing', { config: { systemPrompt: 'You are billing.', historyTokens: 0 } })], {
      memory: false,
    });
    const host = hostWith({ model: scriptedModel([calls('billing', {}), says('A'), says('B')]) });
    const debug = debuggerFor([flow], host);
    const first = await debug.run({ message: '1' });
    const second = await debug.reload(await debug.run({ message: '2', conversation: first.result?.conversation }));
    expect((await debug.replay(second)).result?.output).toEqual({ text: 'B' });

    const program = loadFlow(fileOf(flow));
    const options = { host, ask: async () => undefined, signal: new AbortController().signal };
    const saved = await draftTest(program, [second], { id: 't', name: 'T' }, options);
    expect(await runTest(program, saved, options)).toMatchObject({ verdict: 'passed' });

    const { result } = await debug.fork(first, 'run/agent/1/0-billing', { result: 'Edited' });
    expect(result?.conversation?.turns).toMatchObject([
      { answer: 'Edited', handoffs: { agent: [{ nodeId: 'billing' }] } },
    ]);
  });

  test('is a problem for any other kind, and beside a tool named hand_back', () => {
    const wrong = codeTool('sum', 'return 1;', {}, { tool: tool('sum', {}, { result: 'handoff' }) });
    expect(problemsOf(desk([wrong]))).toMatchObject([{ nodeId: 'sum', at: 'tool.result' }]);
    const clash = desk([speaker('billing', { uses: ['hand_back'] })], {}, [codeTool('hand_back', 'return 1;')]);
    expect(problemsOf(clash)).toMatchObject([{ nodeId: 'hand_back', at: 'tool.name' }]);
  });
});

describe('a nested answer streams', () => {
  const writer = { id: 'writer', kind: 'llm', inputs: { prompt: 'Write' } };
  const inner = subflowOf('inner', [], [writer], { text: '> {{writer.response}}' });
  const caller = (more: object = {}) => ({ id: 'sub', kind: 'subflow', config: { subflowId: 'inner' }, ...more });
  const drafts = async (flows: object[], ...script) =>
    draftsOf(await talk(fileOf(...flows), scriptedModel(script), ['Go']));

  test.each(['handoff', 'answer'])('from an agent whose result is %s, but not from a plain one', async (result) => {
    const script = [calls('billing', { prompt: 'Help' }), says('12345678'), says('OK')];
    expect(await drafts([desk([speaker('billing', {}, { result })])], ...script)).toEqual(['1234', '12345678']);
    expect(await drafts([desk([speaker('billing', {}, { result: 'model' })])], ...script)).toEqual(['OK']);
  });

  test('from a subflow that is a step, after the text before it', async () => {
    const main = chainOf([chat, caller(), answer('So: {{sub.text}}')]);
    expect(await drafts([main, inner], says('12345678'))).toEqual(['So: > 1234', 'So: > 12345678']);
  });

  test("from a subflow that is an agent's answer", async () => {
    const flows = [desk([caller({ tool: tool('write', undefined, { result: 'answer' }) })]), inner];
    const result = await talk(fileOf(...flows), scriptedModel([calls('write', {}), says('12345678')]), ['Go']);
    expect([...draftsOf(result), result.output.text]).toEqual(['> 1234', '> 12345678', '> 12345678']);
  });

  test('from a member of a group', async () => {
    const main = chainOf([
      chat,
      { id: 'both', kind: 'group', uses: ['writer'] },
      writer,
      answer('{{both.writer.response}}'),
    ]);
    expect(await drafts([main], says('12345678'))).toEqual(['1234', '12345678']);
  });

  test('not while a condition in the subflow may hold it back', async () => {
    const gate = { id: 'gate', kind: 'condition', config: { branches: [{ port: 'yes', code: 'return true;' }] } };
    const gated = flowOf([...inner.nodes, gate], ['start > writer > gate:yes > end'], { id: 'inner', published: true });
    const result = await talk(
      fileOf(chainOf([chat, caller(), output({ text: '{{sub.text}}' })]), gated),
      scriptedModel([says('1234')]),
      ['Go'],
    );
    expect([...draftsOf(result), result.output.text]).toEqual(['> 1234']);
  });
});
