import { expect, onTestFinished, test } from 'vitest';
import { evaluate, loadFlow } from '../../../src/index.ts';
import { agent, chainOf, fileOf, input, output } from '../../support/flows.ts';
import { startMcpServer } from '../../support/mcp/mcp-server.ts';
import { calls, says, startModelServer } from '../../support/model-server.ts';

test('an MCP call is stubbed or sent by its tool’s name or by its node’s id', async () => {
  const mcp = await startMcpServer();
  onTestFinished(() => mcp.close());
  const model = await startModelServer(({ body }) => {
    const { role, content } = body.messages.at(-1);
    return role === 'tool' ? says(content) : calls('echo', { message: 'real' });
  });
  onTestFinished(() => model.close());
  const shop = { id: 'shop', kind: 'mcp', config: { url: mcp.url } };
  const nodes = [input({ name: 'q' }), agent(['shop']), shop, output({ text: '{{agent.response}}' })];
  const flow = loadFlow(fileOf(chainOf(nodes)));
  const job = { connection: model.connection, rows: [{ q: 'x' }], checks: [{ type: 'equals', value: 'made up' }] };

  for (const name of ['echo', 'shop'])
    expect((await evaluate(flow, { ...job, stubs: [{ name, result: 'made up' }] })).rows[0].status).toBe('passed');
  expect(mcp.requests.filter(({ rpc }) => rpc === 'tools/call')).toEqual([]);
  expect((await evaluate(flow, { ...job, approve: ['shop'] })).rows[0].output?.text).toContain('real');
});
