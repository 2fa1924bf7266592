import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import AxeBuilder from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import { connectModel, trustImports } from '../../support/connect-model.ts';
import { agent, chainOf, fileOf } from '../../support/flows.ts';
import { calls, says, startModelServer, type ModelServer } from '../../support/model-server.ts';
import { button, exported, fromFlowMenu, openInPage, saved, storedRecords } from '../../support/page.ts';
import { pasteFile, pasteText } from '../../support/paste.ts';

type Api = { origin: string; requests: object[] };

const test = base.extend<{ api: Api; model: ModelServer }>({
  async api({ page: _page }, provide) {
    const requests: object[] = [];
    const server = createServer(async (request, response) => {
      const { method, url, headers } = request;
      if (method !== 'OPTIONS') requests.push({ method, url, headers, body: await text(request) });
      response.setHeader('access-control-allow-origin', '*').setHeader('access-control-allow-methods', '*');
      response.setHeader('access-control-allow-headers', headers['access-control-request-headers'] ?? '*').end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    await provide({ origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests });
    server.close().closeAllConnections();
  },
  async model({ page }, provide) {
    const model = await startModelServer(() => says('Done'));
    await connectModel(page, model);
    await provide(model);
    await model.close();
  },
});

const curlDialog = (page: Page) => page.getByRole('dialog', { name: 'Paste cURL' });
const toggle = (page: Page, name: string) => curlDialog(page).getByRole('switch', { name });
const card = (page: Page, name: string) => page.getByRole('application').getByRole('group', { name, exact: true });
const answer = (page: Page) => page.getByRole('article', { name: 'Answer' }).last();

async function newChatAgent(page: Page) {
  await fromFlowMenu(page, 'New flow');
  await button(page, 'Start with a chat agent').click();
  await expect(card(page, 'Agent')).toBeVisible();
}

async function accept(page: Page) {
  await button(curlDialog(page), 'Import').click();
  await expect(curlDialog(page)).toBeHidden();
}

async function send(page: Page, message: string) {
  const box = page.getByRole('textbox', { name: 'Message', exact: true });
  if (!(await box.isVisible())) await button(page, 'Chat').click();
  await box.fill(message);
  await button(page, 'Send').click();
}

test('a pasted refund becomes a tool, and the API receives just the refund that was approved', async ({
  page,
  api,
  model,
}) => {
  model.script([calls('post_refunds', { order: 'B-77', amount: 5 }), says('Refunded')]);
  await newChatAgent(page);
  await pasteText(
    page,
    `curl -X POST ${api.origin}/refunds -H 'Content-Type: application/json' -d '{"order":"A-1","amount":500}'`,
  );
  for (const name of ['order is a parameter', 'amount is a parameter', 'Ask me before each call'])
    await expect(toggle(page, name)).toBeChecked();
  await accept(page);

  await send(page, 'Refund 5 for B-77');
  const approval = page.getByRole('group', { name: 'Approve post_refunds?' });
  await expect(approval).toContainText(`${api.origin}/refunds`);
  await expect(approval).toContainText(/"order": ?"B-77",\s*"amount": ?5\b/);
  expect(api.requests).toEqual([]);
  await button(approval, 'Approve').click();
  await expect(answer(page)).toContainText('Refunded');
  expect(api.requests).toMatchObject([{ method: 'POST', url: '/refunds', body: '{"order":"B-77","amount":5}' }]);
  expect(JSON.stringify(model.requests[0].body)).not.toContain('A-1');
});

test('the switches decide what is stored, and a cancelled paste stores nothing', async ({ page, api, model }) => {
  model.script([calls('get_issue', { key: 'PROJ-7' }), says('Found')]);
  await newChatAgent(page);
  const command = `curl '${api.origin}/issue?key=PROJ-1234&team=blue&sig=s3cret-one' -H "Authorization: Bearer $API_TOKEN" -H 'X-Api-Key: public-demo'`;
  await pasteText(page, command);
  await expect(toggle(page, 'X-Api-Key is a credential')).toBeChecked();
  await button(curlDialog(page), 'Cancel').click();

  await pasteText(page, command);
  await expect(toggle(page, 'key is a credential').first()).not.toBeChecked();
  await toggle(page, 'team is a parameter').uncheck();
  await toggle(page, 'sig is a credential').check();
  await toggle(page, 'X-Api-Key is a credential').uncheck();
  await curlDialog(page).getByLabel('Value of Authorization').fill('s3cret-two');
  expect((await new AxeBuilder({ page }).include('dialog').analyze()).violations).toEqual([]);
  await accept(page);
  await send(page, 'Look up PROJ-7');
  await expect(answer(page)).toContainText('Found');
  const headers = { authorization: 'Bearer s3cret-two', 'x-api-key': 'public-demo' };
  expect(api.requests).toMatchObject([{ url: '/issue?key=PROJ-7&team=blue&sig=s3cret-one', headers }]);
  await saved(page);
  const { flows, drafts, ...others } = await storedRecords(page, ['flows', 'drafts', 'settings', 'secrets']);
  expect(JSON.stringify([flows, drafts])).not.toContain('s3cret');
  expect(JSON.stringify(others)).toContain('s3cret-two');
  expect(JSON.stringify(others)).not.toMatch(/public-demo|PROJ|API_TOKEN/);
});

test('a pasted DELETE is not sent until it is called', async ({ page, api, model }) => {
  await newChatAgent(page);
  await pasteText(page, `curl -X DELETE ${api.origin}/orders/42`);
  await curlDialog(page).getByLabel('Add as').selectOption('A node that is not connected yet');
  await accept(page);
  await pasteFile(page, fileOf(chainOf([{ id: 'copy', kind: 'http', config: { method: 'DELETE', url: api.origin } }])));
  await expect(card(page, 'copy')).toBeVisible();
  await trustImports(page);
  await send(page, 'Hello');
  await expect(answer(page)).toContainText('Done');
  await expect(button(page, 'Regenerate')).toBeVisible();
  expect(api.requests).toEqual([]);

  await card(page, 'Agent').getByText('Agent', { exact: true }).click();
  await button(page.getByRole('region', { name: 'Inspector' }), 'Add tool').click();
  await page.getByRole('option', { name: /^HTTP.*canvas/i }).click();
  model.script([calls('delete_orders', { order_id: '7' }), says('Deleted')]);
  await send(page, 'Delete order 7');
  await button(page, 'Approve').click();
  await expect(answer(page)).toContainText('Deleted');
  expect(api.requests).toMatchObject([{ method: 'DELETE', url: '/orders/7' }]);
});

test('a step that changes data leaves the path when it becomes a tool', async ({ page, api, model }) => {
  await newChatAgent(page);
  await pasteText(page, `curl -X DELETE ${api.origin}/orders/42`);
  await curlDialog(page).getByLabel('Add as').selectOption('A step after Agent');
  await expect(curlDialog(page)).toContainText('sent on every run');
  await accept(page);
  await card(page, 'Agent').getByText('Agent', { exact: true }).click();
  await button(page.getByRole('region', { name: 'Inspector' }), 'Add tool').click();
  await page.getByRole('option', { name: /^HTTP.*canvas/i }).click();
  await button(page, 'Run only when called').click();
  await page.getByRole('textbox', { name: 'Tool description' }).fill('Deletes an order.');
  await send(page, 'Hello');
  await expect(answer(page)).toContainText('Done');
  await expect(button(page, 'Regenerate')).toBeVisible();
  expect(api.requests).toEqual([]);
  expect(model.requests[0].body.tools[0].function.parameters.required).toEqual(['order_id']);
  expect(await exported(page)).not.toContain('"42"');
});

test("an OpenAPI import asks before changes, and does not take over its host's credential", async ({ page, api }) => {
  await openInPage(page, fileOf(chainOf([agent([])])));
  await pasteText(page, `curl ${api.origin}/me -H 'Authorization: Bearer s3cret-token'`);
  await accept(page);
  await card(page, 'agent').getByText('agent', { exact: true }).click();
  await button(page, 'From OpenAPI').click();
  const document = {
    openapi: '3.0.0',
    servers: [{ url: api.origin }],
    components: { securitySchemes: { shop: { type: 'apiKey', in: 'header', name: 'X-Shop-Key' } } },
    paths: { '/items': { get: { security: [{ shop: [] }] }, delete: {} } },
  };
  await page.getByRole('dialog').getByRole('textbox').fill(JSON.stringify(document));
  await button(page, 'List operations').click();
  await page.getByRole('checkbox', { name: 'All 2' }).check();
  await button(page, 'Add 2 tools').click();
  const { nodes } = JSON.parse(await exported(page)).flows[0];
  expect(nodes.filter(({ tool }) => tool?.approval).map(({ config }) => config.method)).toEqual(['DELETE']);
  const [token, key] = nodes.flatMap(({ config }) => config?.credential ?? []);
  expect([token.type, key.type]).toEqual(['bearer', 'header']);
  expect(key.name).not.toBe(token.name);
});
