import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { connectModel, trustImports } from '../support/connect-model.ts';
import { agent, chainOf, fileOf, flowOf, output, tool } from '../support/flows.ts';
import { calls, says, startModelServer, status, together } from '../support/model-server.ts';
import { button, openInPage } from '../support/page.ts';

const servers: { close: () => unknown }[] = [];
test.afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

/** It allows only the header `Content-Type`, and redirects `/old`. */
async function startApi() {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    response.setHeader('access-control-allow-origin', '*').setHeader('access-control-allow-headers', 'content-type');
    if (request.method === 'OPTIONS') return response.writeHead(204).end();
    requests.push(`${request.method} ${request.url} ${Buffer.concat(await request.toArray()).toString()}`);
    return response.writeHead(request.url === '/old' ? 301 : 200, { location: '/new' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  servers.push({ close: () => server.close().closeAllConnections() });
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

test('an approval shows the request, follows an edit, and the API receives just that', async ({ page }) => {
  const api = await startApi();
  const model = await startModelServer([calls('refund', { order: 'B-77', amount: 5 }), says('Refunded')]);
  servers.push(model);
  await connectModel(page, model);
  await trustImports(page);
  const refund = {
    id: 'refund',
    kind: 'http',
    config: { method: 'POST', url: `${api.origin}/refunds`, body: '{"order":"A-1","amount":500}' },
    tool: tool('refund', { order: 'string', amount: 'number' }, { approval: true }),
  };
  await openInPage(page, fileOf(chainOf([agent(['refund']), refund, output({ text: '{{agent.response}}' })])));
  await button(page, 'Run').click();

  const dialog = page.getByRole('dialog', { name: 'Approve refund?' });
  const request = dialog.getByRole('group', { name: 'What will be sent' });
  await expect(request).toContainText(`POST ${api.origin}/refunds`);
  await expect(request).toContainText('{"order":"B-77","amount":5}');
  await dialog.getByLabel('amount').fill('four');
  await expect(dialog.getByLabel('amount')).toHaveAccessibleDescription('Enter a number.');
  await expect(button(dialog, 'Approve with changes')).toBeDisabled();
  await dialog.getByLabel('amount').fill('4');
  await expect(request).toContainText('{"order":"B-77","amount":4}');
  expect(api.requests).toEqual([]);
  await button(dialog, 'Approve with changes').click();
  await expect.poll(() => api.requests).toEqual(['POST /refunds {"order":"B-77","amount":4}']);
});

test('the chat asks for parallel calls in a form of their schema, and sends untouched values as they came', async ({
  page,
}) => {
  const api = await startApi();
  const line = { type: 'object', properties: { sku: { type: 'string', pattern: '^[A-Z]' }, qty: { type: 'integer' } } };
  const properties = {
    id: { type: 'integer' },
    note: { type: 'string' },
    speed: { type: 'string', enum: ['standard', 'express'] },
    gift: { type: 'boolean' },
    lines: { type: 'array', items: line },
    coupon: { type: 'string' },
  };
  const given = { id: '12345678901234567890', note: ' 007\r\n\u202e', speed: 'standard', gift: false };
  const lines = [
    { sku: 'A', qty: 1 },
    { sku: 'B', qty: 2 },
  ];
  const model = await startModelServer([
    together(calls('ship', { ...given, lines }), calls('ship', { ...given, lines })),
    says('Shipped'),
  ]);
  servers.push(model);
  await connectModel(page, model);
  await trustImports(page);
  const ship = {
    id: 'ship',
    kind: 'http',
    config: { method: 'POST', url: `${api.origin}/ship` },
    tool: tool('ship', undefined, { approval: true, parameters: { type: 'object', properties } }),
  };
  const answer = { id: 'answer', kind: 'answer', inputs: { text: '{{agent.response}}' } };
  await openInPage(page, fileOf(chainOf([{ id: 'chat', kind: 'chat-trigger' }, agent(['ship']), ship, answer])));
  await button(page, 'Chat').click();
  await page.getByRole('textbox', { name: 'Message', exact: true }).fill('Ship it');
  await button(page, 'Send').click();

  const card = page.getByRole('region', { name: 'Conversation' }).getByRole('group', { name: 'Approve ship?' });
  await expect(card).toContainText('1 more after this');
  await expect(card.getByLabel('note')).toHaveAccessibleDescription(/invisible characters.*\\u202e/s);
  await card.getByRole('radio', { name: 'express' }).check();
  await card.getByRole('switch', { name: 'gift' }).dblclick();
  await button(card, 'Remove lines 1').dblclick();
  await card.getByLabel('sku').fill('b');
  await expect(card.getByLabel('sku')).toHaveAccessibleDescription(/lines\[0\]\.sku.*pattern/);
  await expect(button(card, 'Approve with changes')).toBeDisabled();
  expect((await new AxeBuilder({ page }).include('[aria-label="Approve ship?"]').analyze()).violations).toEqual([]);
  await card.getByLabel('sku').fill('C');

  // Away from the chat, the same form waits behind a button, with its edits.
  await page.getByRole('tab', { name: 'Trace', exact: true }).click();
  await button(page, 'Answer now').click();
  await expect(page.getByRole('dialog').getByLabel('sku')).toHaveValue('C');
  await page.keyboard.press('Escape');
  await page.getByRole('tab', { name: 'Chat', exact: true }).click();

  const sent = String.raw`{"id":12345678901234567890,"note":" 007\r\n${'\u202e'}","speed":"express","gift":true,"lines":[{"sku":"C","qty":2}]}`;
  await expect(card.getByRole('group', { name: 'What will be sent' })).toContainText('"gift":true,"lines":[{"sku":"C"');
  await button(card, 'Approve with changes').dblclick({ delay: 100 });
  await expect(card.getByLabel('sku')).toHaveCount(2);
  await button(card, 'Decline').click();
  await expect(page.getByRole('article', { name: 'Answer' })).toHaveText('Shipped');
  expect(api.requests).toEqual([`POST /ship ${sent}`]);
});

test("a fork edits an HTTP tool's result in the same form", async ({ page }) => {
  const api = await startModelServer([status(200, { rates: { CNY: 7, EUR: 0.9 } })]);
  const model = await startModelServer([calls('rates'), says('Seven'), says('Eight')]);
  servers.push(api, model);
  await connectModel(page, model);
  await trustImports(page);
  const config = { method: 'POST', url: `${api.baseURL}/responses`, body: {} };
  const rates = { id: 'rates', kind: 'http', config, tool: tool('rates', {}) };
  await openInPage(page, fileOf(chainOf([agent(['rates']), rates, output({ text: '{{agent.response}}' })])));
  await button(page, 'Run').click();
  const outcome = page.getByRole('group', { name: 'Output', exact: true });
  await expect(outcome).toHaveText('Seven');
  await page.getByRole('treeitem', { name: /^rates/ }).click();
  await button(page, 'Edit result and fork').click();
  const rate = page.getByRole('group', { name: 'Result of rates' }).getByLabel('CNY');
  await rate.fill('eight');
  await expect(button(page, 'Run fork')).toBeDisabled();
  await rate.fill('8');
  await button(page, 'Run fork').click();
  await expect(outcome).toHaveText('Eight');
  expect(model.requests[2].body.messages.at(-1).content).toBe('{"status":200,"body":{"rates":{"CNY":8,"EUR":0.9}}}');
});

for (const [name, path, config, message, received] of [
  [
    'a redirected POST',
    '/old',
    { method: 'POST', body: [1] },
    /answered the request with a redirect/,
    ['POST /old [1]'],
  ],
  [
    'a header that the server does not allow',
    '/',
    { headers: { priority: 'u=1' } },
    /-Methods: priority\./,
    ['HEAD / '],
  ],
  ['a Cookie header', '/', { headers: { Cookie: 'a=1' } }, /send a Cookie header/, []],
] as const) {
  test(`${name} fails with its cause`, async ({ page }) => {
    const api = await startApi();
    await trustImports(page);
    await openInPage(page, fileOf(flowOf([{ id: 'h', kind: 'http', config: { url: api.origin + path, ...config } }])));
    await button(page, 'Run').click();
    await expect(page.getByText(message).first()).toBeVisible();
    expect(api.requests).toEqual(received);
  });
}
