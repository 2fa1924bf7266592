import fc from 'fast-check';
import { expect, test } from 'vitest';
import { afterInterruption } from '../../../src/core/agent/conversation.ts';
import { estimateMessages, estimateTokens, trimHistory } from '../../../src/core/agent/history.ts';
import { agent, chainOf, codeTool, flowOf } from '../../support/flows.ts';
import { run } from '../../support/run.ts';
import { calls, says, scriptedModel, together } from '../../support/scripted-model.ts';

const chat = { id: 'chat', kind: 'chat-trigger' };
const talker = (uses, config = {}) => agent(uses, config, { inputs: { prompt: '{{chat.message}}' } });
const answer = { id: 'answer', kind: 'answer', inputs: { text: '{{agent.response}}' } };
const lines = ({ messages }) => messages.map(({ role, content }) => `${role}: ${content}`);

async function talk(flow, model, messages) {
  let result;
  for (const message of messages) result = await run(flow, { model, message, conversation: result?.conversation });
  return result;
}

test('an agent remembers its calls, and the turns that another branch answered', async () => {
  const route = {
    id: 'route',
    kind: 'condition',
    config: { branches: [{ port: 'hi', rules: [{ left: '{{chat.message}}', right: 'hi' }] }] },
  };
  const nodes = [
    chat,
    route,
    talker(['t']),
    codeTool('t', 'return 42'),
    answer,
    { id: 'hello', kind: 'answer', inputs: { text: 'Hello' } },
  ];
  const model = scriptedModel([calls('t'), says('It is 42'), says('Bye')]);
  const result = await talk(flowOf(nodes, ['chat > route', 'route:hi > hello', 'route:else > agent > answer']), model, [
    'what',
    'hi',
    'bye',
  ]);
  expect(lines(model.requests[2])).toEqual([
    'user: what',
    'assistant: ',
    'tool: 42',
    'assistant: It is 42',
    'user: hi',
    'assistant: Hello',
    'user: bye',
  ]);
  expect(result.nodes.chat.output.conversationHistory.map(({ content }) => content)).toEqual([
    'what',
    'It is 42',
    'hi',
    'Hello',
  ]);
  expect(result.nodes.chat.output.sessionId).toBe(result.conversation.id);
});

test('a sub-agent, and an agent without memory, start fresh', async () => {
  const sub = { id: 'sub', kind: 'agent', tool: { name: 'sub', description: 'Asks' } };
  const model = scriptedModel([says('One'), calls('sub', { prompt: 'Inner' }), says('Inside'), says('Two')]);
  await talk(chainOf([chat, talker(['sub'], { memory: false }), sub, answer]), model, ['a', 'b']);
  expect([lines(model.requests[1]), lines(model.requests[2])]).toEqual([['user: b'], ['user: Inner']]);
});

test('a stopped turn keeps what ran, and leaves no call without a result', async () => {
  const flow = chainOf([chat, talker(['paid', 'hung']), codeTool('paid', 'paid'), codeTool('hung', 'hung'), answer]);
  const model = scriptedModel([together(calls('paid'), calls('hung')), says('Back')]);
  const stop = new AbortController();
  const { conversation } = await run(flow, {
    model,
    message: 'pay',
    signal: stop.signal,
    code: async ({ code }) =>
      code === 'paid' ? { value: 'receipt' } : new Promise(() => setImmediate(() => stop.abort())),
  });
  await run(flow, { model, message: 'again', conversation });
  expect(model.requests[1].messages).toMatchObject([
    { role: 'user' },
    { role: 'assistant' },
    { role: 'tool', callId: 'call_0_0', content: 'receipt' },
    { role: 'tool', callId: 'call_0_1', content: expect.stringContaining('interrupted') },
    { role: 'assistant' },
    { role: 'user' },
  ]);
});

test('a call that was left at its approval had no effect, unless its turn went on and was cut off', async () => {
  const refund = codeTool('refund', 'paid');
  const flow = chainOf([chat, talker(['refund']), { ...refund, tool: { ...refund.tool, approval: true } }, answer]);
  const model = scriptedModel([calls('refund'), says('Back')]);
  const { conversation, status } = await run(flow, { model, message: 'pay', approve: 'wait' });
  expect(status).toBe('waiting');
  await run(flow, { model, message: 'never mind', conversation });
  expect(model.requests[1].messages[2].content).toContain('had no effect');
  expect(afterInterruption(conversation.turns[0].memory).agent[2].content).toContain('may or may not');
});

test('history is trimmed oldest first, and the events say what went', async () => {
  const model = scriptedModel(() => says('好'.repeat(40)));
  const result = await talk(chainOf([chat, talker([], { historyTokens: 60 }), answer]), model, ['1', '2', '3']);
  expect(model.requests[2].messages[0].content).toBe('2');
  expect(result.eventsOf('trimmed')[0].messages[0].content).toBe('1');
});

test('a Chinese character counts as a token, an English word as a little more than one', () => {
  expect([estimateTokens('请帮我查一下订单状态'), estimateTokens('Please look up the order status')]).toEqual([10, 9]);
});

test('trimming keeps to the budget, loses nothing unreported and never parts a call from its result', () => {
  const turn = fc.tuple(fc.string(), fc.array(fc.string(), { maxLength: 3 })).map(([content, results]): any[] => [
    { role: 'user', content },
    ...results.flatMap((result) => [
      { role: 'assistant', content: '', calls: [{ id: 'c', name: 't', arguments: '{}' }] },
      { role: 'tool', callId: 'c', name: 't', content: result },
    ]),
    { role: 'assistant', content },
  ]);
  fc.assert(
    fc.property(fc.array(turn), fc.nat(200), (turns, budget) => {
      const { kept, dropped } = trimHistory(turns, budget);
      expect(estimateMessages(kept)).toBeLessThanOrEqual(budget);
      expect(new Set([...kept, ...dropped]).size).toBe(turns.flat().length);
      expect(kept.map((message: any) => (message.calls ? 'c' : message.role[0])).join('')).toMatch(/^(u(ct)*a)*$/);
    }),
    { seed: 5 },
  );
});
