import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { callMcpTool } from '../../../src/adapters/mcp/tools.ts';
import { createHandler, loadFlow, runFlow } from '../../../src/index.ts';
import { startAskingServer } from '../../support/mcp/asking-mcp-server.ts';
import { agent, chainOf, fileOf, output } from '../../support/flows.ts';
import { startMcpServer } from '../../support/mcp/mcp-server.ts';
import { calls, says, startModelServer } from '../../support/model-server.ts';
import { contextWith, networkWith } from '../http/loopback.ts';

/** An agent that calls one tool of the server, and answers with what the tool said. */
async function calling(server: { url: string; close: () => unknown }, tool: string) {
  const model = await startModelServer(({ body }) => {
    const last = body.messages.at(-1);
    return last.role === 'tool' ? says(last.content) : calls(body.tools[0].function.name);
  });
  onTestFinished(async () => {
    await Promise.all([server.close(), model.close()]);
  });
  const node = { id: 'server', kind: 'mcp', config: { url: server.url, allow: [tool] } };
  const flow = loadFlow(fileOf(chainOf([agent(['server']), node, output({ said: '{{agent.response}}' })])));
  return { flow, connection: { baseURL: model.baseURL, model: 'test-model' } };
}

describe.each(['modern', 'earlier'] as const)('a question from a server of the %s protocol', (protocol) => {
  test('is answered by the program, and a replay asks nobody', async () => {
    const server = await startAskingServer(protocol);
    const { flow, connection } = await calling(server, 'book');
    const elicit = vi.fn(() => ({ seats: '4' }));
    const { output, recording } = await runFlow(flow, { connection, elicit, record: true });
    expect(output.said).toContain('{"action":"accept","content":{"seats":4}}');
    expect(elicit.mock.calls).toMatchObject([[{ question: 'How many seats?', from: new URL(server.url).origin }, {}]]);
    expect(JSON.stringify(recording)).toContain('How many seats?');
    expect((await runFlow(flow, { replay: recording })).output).toEqual(output);
    expect(server.calls).toHaveLength(protocol === 'modern' ? 2 : 1);
  });

  test('may be declined, and an answer that does not fit is never sent', async () => {
    const { flow, connection } = await calling(await startAskingServer(protocol), 'book');
    expect((await runFlow(flow, { connection, elicit: () => 'decline' })).output.said).toContain('"decline"');
    const other = await calling(await startAskingServer(protocol), 'book');
    const { error } = await runFlow(other.flow, { connection, elicit: () => ({ seats: 9 }) });
    expect(error?.message).toMatch(/does not fit.*seats/);
  });
});

test('a question that can outlast its call makes a served run wait, and the first call is not sent again', async () => {
  const server = await startAskingServer('modern');
  const { flow, connection } = await calling(server, 'book');
  const handler = createHandler(flow, { connection, log() {} });
  const post = async (path: string, body: object) => {
    const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
    return (await handler(new Request(`http://localhost/${path}`, init))).json();
  };
  for (const [answer, heard] of [
    [{ seats: 2 }, 'table-7 {"action":"accept","content":{"seats":2}}'],
    ['decline', 'table-7 {"action":"decline"}'],
  ]) {
    const { runId, waiting } = await post('run', {});
    expect(waiting).toMatchObject([{ question: 'How many seats?', fields: [{ name: 'seats', type: 'number' }] }]);
    const give = (given: unknown) => post(`runs/${runId}/answers`, { answers: { [waiting[0].id]: given } });
    expect((await give({ seats: 0 })).waiting[0].problem.message).toContain('seats');
    expect((await give(answer)).output).toEqual({ said: heard });
  }
  expect(server.calls).toHaveLength(4);
});

test('in the library, such a question gives a checkpoint', async () => {
  const server = await startAskingServer('modern');
  const { flow, connection } = await calling(server, 'book');
  const { checkpoint, waiting = [] } = await runFlow(flow, { connection });
  const { output } = await runFlow(flow, { connection, checkpoint, answers: { [waiting[0]!.id]: { seats: 3 } } });
  expect([output.said, server.calls.length]).toEqual([expect.stringContaining('"seats":3'), 2]);
});

test('with nobody there, a question that cannot outlast its call is declined, and the trace says so', async () => {
  const server = await startMcpServer();
  const { flow, connection } = await calling(server, 'trigger-elicitation-request');
  const warnings: string[] = [];
  const onEvent = (event) => event.type === 'warning' && warnings.push(event.warning.message);
  expect((await runFlow(flow, { connection, onEvent })).output.said).toContain('User declined');
  expect(warnings).toEqual([expect.stringContaining('Nobody could answer')]);
  expect(server.requests.filter(({ rpc }) => rpc === 'tools/call')).toHaveLength(1);
});

test('every sort of field of the reference server can be filled in', async () => {
  const { flow, connection } = await calling(await startMcpServer(), 'trigger-elicitation-request');
  const given = { name: 'Ada', check: false, email: 'ada@example.com', titledMultipleSelectEnum: ['fish-2', 'fish-3'] };
  const elicit = vi.fn((_question) => given);
  const { output } = await runFlow(flow, { connection, elicit });
  const { schema, fields } = elicit.mock.calls[0]![0];
  expect(schema.properties.titledSingleSelectEnum.enumNames).toContain('Superman');
  expect(JSON.stringify(fields)).toContain('hero-1: Superman');
  const { content } = JSON.parse((output.said as string).split('Raw result:')[1]!);
  expect(content).toMatchObject({ ...given, integer: 42, titledSingleSelectEnum: 'hero-1' });
  expect(content).not.toHaveProperty('homepage');
});

test('calls that share a session each get their own question, and none times out while it is open', async () => {
  const server = await startMcpServer();
  onTestFinished(server.close);
  const network = networkWith();
  const request = { url: server.url, name: 'trigger-elicitation-request', arguments: {}, timeoutMs: 20_000 };
  const asked: (() => void)[] = [];
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const results = ['Ada', 'Bob'].map((name) => {
    const fillIn = () => new Promise((resolve) => asked.push(() => resolve({ action: 'accept', content: { name } })));
    return callMcpTool(network, request, { ...contextWith(), fillIn } as never);
  });
  while (asked.length < 2) await sleep(5);
  vi.advanceTimersByTime(25_000);
  asked.toReversed().forEach((answer) => answer());
  expect(await Promise.all(results)).toEqual([
    expect.stringContaining('Name: Ada'),
    expect.stringContaining('Name: Bob'),
  ]);
  expect(server.requests.filter(({ rpc }) => rpc === 'initialize')).toHaveLength(1);
  await vi.waitFor(() => expect(server.open()).toBe(0), 10_000);
});

test('each word of progress is reported, and gives the call its time anew', async () => {
  const server = await startMcpServer();
  onTestFinished(server.close);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const heard: unknown[] = [];
  const request = {
    url: server.url,
    name: 'trigger-long-running-operation',
    arguments: { duration: 60, steps: 4 },
    timeoutMs: 20_000,
  };
  const result = callMcpTool(networkWith(), request, {
    ...contextWith(),
    report: ({ advance }: any) => heard.push(advance),
  });
  while (!server.requests.some(({ rpc }) => rpc === 'tools/call')) await sleep(5);
  for (let step = 1; step <= 4; step++) {
    await sleep(50);
    await vi.advanceTimersByTimeAsync(15_000);
    while (heard.length < Math.min(step, 3)) await sleep(5);
  }
  expect(await result).toContain('completed');
  expect(heard.slice(0, 3)).toEqual([1, 2, 3].map((done) => ({ done, total: 4 })));
});

test('progress in the modern protocol reaches the events of a run', async () => {
  const { flow, connection } = await calling(await startAskingServer('modern'), 'count');
  const heard: unknown[] = [];
  await runFlow(flow, { connection, onEvent: (event) => event.type === 'advance' && heard.push(event.advance) });
  expect(heard).toEqual([{ done: 1, total: 2, message: 'Halfway' }]);
});
