import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { createNodeHost } from '../../src/adapters/host/node-host.ts';
import { loadFlow } from '../../src/index.ts';
import { packTurns } from '../../src/runtime/tests/format.ts';
import { saveFile, saveFlows, tabloom } from '../support/command.ts';
import { chainOf, fileOf, input, output } from '../support/flows.ts';
import { recorded } from '../support/recorded.ts';

/** A flow that posts to a server, which hangs up on the first `dropped` requests. */
async function shop(dropped = 0) {
  const posts: string[] = [];
  const server = createServer((request, response) => {
    if (posts.push(request.url!) <= dropped) request.socket.destroy();
    else response.end('Refunded');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/{{in.order}}`;
  const nodes = [
    input({ name: 'order', default: 'a' }),
    { id: 'refund', kind: 'http', config: { method: 'POST', url } },
    output({ text: '{{refund.body}}' }),
  ];
  const checks = [{ type: 'equals', field: 'text', value: 'Refunded' }];
  return { posts, flow: chainOf(nodes, { evaluation: { checks, cases: [{ order: 'a' }] } }) };
}

test('a change that may have taken effect is sent again only with --resend', async () => {
  const { posts, flow } = await shop(1);
  const args = ['eval', saveFlows(flow), '--approve', 'refund'];
  expect((await tabloom(args)).code).toBe(1);
  expect(await tabloom(args)).toMatchObject({ code: 1, stderr: expect.stringContaining('--resume --resend') });
  expect(posts).toEqual(['/a']);
  expect((await tabloom([...args, '--resume', '--resend'])).code).toBe(0);
  expect(posts).toEqual(['/a', '/a']);
});

test('a saved test answers the same change in every repeat, and no other', async () => {
  const { posts, flow } = await shop();
  const { entries } = await recorded(flow, createNodeHost(loadFlow(fileOf(flow)).file, {}));
  const tests = [{ id: 't', name: 'Refunds', turns: packTurns([{ inputs: {}, checks: [], entries }]) }];
  const table = saveFile('order\na\nb\n', 'cases.csv');
  const run = await tabloom(['eval', saveFlows({ ...flow, tests }), '--rows', table, '--repeat', '2', '--json']);
  expect(run.lines()[0].rows.map(({ status }) => status)).toEqual(['passed', 'passed', 'error', 'error']);
  expect(run.stderr).toContain('Add a stub for "refund"');
  expect(posts).toEqual(['/a']);
});
