import { expect, onTestFinished, test, vi } from 'vitest';
import { loadFlow, runFlow } from '../../src/index.ts';
import { rowBinder } from '../../src/adapters/table/bind-rows.ts';
import { readJsonRows } from '../../src/adapters/table/json-rows.ts';
import { chainOf, code, fileOf, input, subflowOf } from '../support/flows.ts';
import { callTool, withHttpTool } from '../support/http-tool.ts';

const id = '9007199254740993';
const order = `{"id":${id},"code":"${id}","lines":[${id}]}`;
const field = { name: 'order', type: 'object' };
const config = { method: 'POST', url: 'http://shop.invalid/' };
const post = (body: unknown) => ({ id: 'post', kind: 'http', config: { ...config, body } });

/** The bodies that are sent from now on. */
function bodies() {
  const sent: unknown[] = [];
  vi.stubGlobal('fetch', async (_url, { body }) => (sent.push(body), new Response('ok')));
  onTestFinished(() => void vi.unstubAllGlobals());
  return sent;
}

test('an object input is sent as it was written, from text, a program or a table', async () => {
  const sent = bodies();
  const flow = loadFlow(fileOf(chainOf([input(field), post('{{in.order}}')])));
  const table = readJsonRows(`{"order":${order}}`, 'orders.jsonl');
  const row: any = rowBinder(table, flow.main)(table.rows[0]);
  for (const inputs of [{ order }, { order: { id: BigInt(id), code: id, lines: [BigInt(id)] } }, row.inputs])
    await runFlow(flow, { inputs });
  expect(sent).toEqual([order, order, order]);
});

test('its integers stay numbers through a loop and a subflow, and code gets them as text', async () => {
  const sent = bodies();
  const loop = { id: 'loop', kind: 'loop', uses: ['call'], inputs: { items: '{{in.orders}}' } };
  const call = { id: 'call', kind: 'subflow', config: { subflowId: 'send' }, inputs: { order: '{{inputs.item}}' } };
  const type = code('type', 'return typeof inputs.id', { inputs: { id: '{{in.orders[0].id}}' } });
  const main = chainOf([input({ name: 'orders', type: 'array' }), loop, call, type]);
  const flow = loadFlow(fileOf(main, subflowOf('send', [field], [post('{{start.order}}')], {})));
  const { nodes } = await runFlow(flow, { inputs: { orders: `[${order}]` } });
  expect([sent, nodes.type.output]).toEqual([[order], 'string']);
});

test('an argument without a type is sent as the model wrote it', async () => {
  const sent = bodies();
  const flow = withHttpTool(config, { properties: { order: { type: 'object' }, label: { type: 'string' } } });
  await callTool(flow, `{"order":${order},"label":${id}}`);
  expect(sent).toEqual([`{"order":${order},"label":"${id}"}`]);
});
