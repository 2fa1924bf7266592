import { expect, onTestFinished, test, vi } from 'vitest';
import { loadFlow, runFlow } from '../../../src/index.ts';
import { agent, chainOf, fileOf, output } from '../../support/flows.ts';
import { everything } from '../../support/mcp/local-servers.ts';
import { calls, says, startModelServer } from '../../support/model-server.ts';

vi.spyOn(process.stderr, 'write').mockReturnValue(true);

const key = 'zebra-crossing-991';
const mcpServers = { every: { ...everything, env: { SHOP_API_KEY: key, REGION: 'europe' } } };

/** Runs an agent that calls one tool of the reference server, and answers with what the tool said. */
async function calling(tool: string, given: object = {}, options: object = {}) {
  const model = await startModelServer(({ body }) => {
    const last = body.messages.at(-1);
    return last.role === 'tool' ? says(last.content) : calls(body.tools[0].function.name, given);
  });
  onTestFinished(() => model.close());
  const node = { id: 'server', kind: 'mcp', config: { server: 'every', allow: [tool] } };
  const flow = loadFlow(fileOf(chainOf([agent(['server']), node, output({ said: '{{agent.response}}' })])));
  const events: any[] = [];
  const connection = { baseURL: model.baseURL, model: 'test-model' };
  const onEvent = (event: unknown) => void events.push(event);
  const result = await runFlow(flow, { connection, mcpServers, onEvent, record: true, keepSecrets: true, ...options });
  return { flow, result, events, requests: model.requests };
}

test("a local server's question is answered or declined, and a replay needs neither person nor server", async () => {
  const elicit = vi.fn((_question: unknown) => ({ name: 'Ada' }));
  const { flow, result } = await calling('trigger-elicitation-request', {}, { elicit });
  expect(result.output.said).toContain('Name: Ada');
  expect(elicit.mock.calls).toMatchObject([[{ from: 'every', question: expect.stringContaining('provide') }, {}]]);
  expect((await runFlow(flow, { replay: result.recording })).output).toEqual(result.output);
  expect((await calling('trigger-elicitation-request')).result.output.said).toContain('User declined');
}, 30_000);

test('two runs on one local server each hear their own progress', async () => {
  const runs = await Promise.all(
    [2, 3].map((steps) => calling('trigger-long-running-operation', { duration: 0.2, steps })),
  );
  const heard = runs.map(({ events }) => events.flatMap(({ advance }) => advance ?? []));
  expect(heard).toEqual([2, 3].map((total) => Array.from({ length: total }, (_, at) => ({ done: at + 1, total }))));
}, 30_000);

test("a secret in a local server's env reaches no model, event or recording", async () => {
  const { result, events, requests } = await calling('get-env');
  expect(JSON.parse(result.output.said as string)).toMatchObject({ SHOP_API_KEY: '[redacted]', REGION: 'europe' });
  for (const each of [result.recording, events, requests.map(({ body }) => body)]) {
    expect(JSON.stringify(each)).toContain('europe');
    expect(JSON.stringify(each)).not.toContain(key);
  }
}, 30_000);
