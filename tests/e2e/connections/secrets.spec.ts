import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { test as base, expect, type Page } from '@playwright/test';
import { expectAccessibleDialog } from '../../support/accessible-dialog.ts';
import { connectModel, trustImports } from '../../support/connect-model.ts';
import { agent, chainOf, code, fileOf, flowOf, input, output, prompt } from '../../support/flows.ts';
import { says, startModelServer } from '../../support/model-server.ts';
import {
  button,
  downloaded,
  exported,
  flowName,
  fromFlowMenu,
  openInPage,
  putRecords,
  saved,
  storedRecords,
} from '../../support/page.ts';

const accessToken = 'at-7c1e90b2f4d8';

type Seen = { url: string; headers: Record<string, unknown>; body: string };

/** An API that notes its requests, and gives a token at /login. */
const test = base.extend<{ api: { origin: string; requests: Seen[] } }>({
  async api({ page: _page }, provide) {
    const requests: Seen[] = [];
    const server = createServer(async (request, response) => {
      const { method, url = '', headers } = request;
      response.setHeader('access-control-allow-origin', '*');
      response.setHeader('access-control-allow-headers', headers['access-control-request-headers'] ?? '');
      if (method === 'OPTIONS') return void response.writeHead(204).end();
      requests.push({ url, headers, body: await text(request) });
      response.setHeader('content-type', 'application/json');
      response.end(JSON.stringify(url === '/login' ? { access_token: accessToken } : { state: 'shipped' }));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    await provide({ origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests });
    server.close().closeAllConnections();
  },
});

const http = (id: string, config: object) => ({ id, kind: 'http', config });
const review = (page: Page) => page.getByRole('dialog', { name: 'Check for secrets' });
const proceed = (page: Page) => review(page).getByRole('button', { name: /^Continue/ });
const inspect = (page: Page, id: string) => page.locator(`[data-node="${id}"]`).dispatchEvent('click');
const storedText = async (page: Page, table: string) => JSON.stringify(await storedRecords(page, [table]));

async function trustAndRun(page: Page) {
  await button(page, 'Run').click();
  await button(page, 'Trust and run').click();
}

const secrets = /AAHdqTcv|cs_1f9|ct-55|ak-7b|sk-proj/;
const leaky = fileOf(
  chainOf([
    http('Send', {
      method: 'POST',
      url: 'https://shop.example/bot123:AAHdqTcv/send?consumer_secret=cs_1f9&key=customer_id',
      headers: { 'Circle-Token': 'ct-55' },
      body: { api_key: 'ak-7b', order: 'A-1' },
    }),
    prompt('Say', 'Reset a password with sk-proj-4fJ8s0Qm2LxV7bN1'),
  ]),
);

test('Export lists each secret, and the file loses just those that are replaced', async ({ page }) => {
  await openInPage(page, leaky);
  await fromFlowMenu(page, 'Export');
  await button(page, 'Download').click();
  await expect(review(page).getByRole('listitem')).toHaveText([
    /Main › Send › URL/,
    /^consumer_secret.*Main › Send › URL/,
    /^Circle-Token.*Headers/,
    /^api_key.*Body/,
    /Main › Say › Prompt.*Choose/,
    /^key.*May be harmless.*Stays readable/,
  ]);
  await expectAccessibleDialog(page);
  await expect(review(page)).not.toContainText(secrets);
  await expect(proceed(page)).toBeDisabled();
  await review(page).getByRole('listitem').nth(4).getByText('Replace', { exact: true }).click();
  const file = await downloaded(proceed(page));
  expect(file).not.toMatch(secrets);
  const [send, say] = JSON.parse(file).flows[0].nodes;
  expect(send.config.url).toMatch(/&key=customer_id$/);
  expect(send.config.body).toEqual({ api_key: '{{credentials.shop_example_api_key}}', order: 'A-1' });
  expect(say.config.template).toBe('Reset a password with [redacted]');
  expect(await storedText(page, 'drafts')).toContain('ak-7b');
  expect(await storedRecords(page, ['secrets'])).toEqual({ secrets: [] });
});

test('a link loses what is replaced, and a backup keeps everything unless told otherwise', async ({
  page,
  browser,
}) => {
  await openInPage(page, leaky);
  await fromFlowMenu(page, 'Share');
  await button(review(page), 'Cancel').click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await fromFlowMenu(page, 'Share');
  await button(page, 'Replace all').click();
  await proceed(page).click();
  const link = await page.getByRole('textbox', { name: 'Link' }).inputValue();
  await page.keyboard.press('Escape');
  const theirs = await browser.newPage({ locale: 'en-US', serviceWorkers: 'block' });
  await theirs.goto(link);
  await expect(flowName(theirs)).toHaveValue('Main');
  await saved(theirs);
  expect(await storedText(theirs, 'drafts')).toContain('{{credentials.shop_example_api_key}}');
  expect(await storedText(theirs, 'drafts')).not.toMatch(secrets);
  await theirs.close();

  await fromFlowMenu(page, 'Storage');
  await button(page, 'Back up everything').click();
  await expect(proceed(page)).toHaveText('Continue with 6 kept');
  expect(await downloaded(proceed(page))).toContain('ak-7b');
  await button(page, 'Back up everything').click();
  await button(page, 'Replace all').click();
  expect(await downloaded(proceed(page))).not.toMatch(secrets);
});

test('a typed secret is saved whole, and becomes a credential only when asked', async ({ page, api }) => {
  await openInPage(page, fileOf(flowOf([http('get', { url: api.origin })])));
  await inspect(page, 'get');
  const url = page.getByRole('textbox', { name: 'URL', exact: true });
  await url.click();
  await url.press('End');
  await url.pressSequentially('/a?token=abc123&x=1');
  await expect.poll(() => storedText(page, 'drafts')).toContain('/a?token=abc123&x=1');
  await page.reload();
  expect(await storedRecords(page, ['secrets'])).toEqual({ secrets: [] });

  await inspect(page, 'get');
  await button(page, 'Make it a credential').click();
  await expect.poll(() => storedText(page, 'drafts')).not.toContain('abc123');
  await trustAndRun(page);
  await expect.poll(() => api.requests.map((request) => request.url)).toEqual(['/a?token=abc123&x=1']);
  expect(await exported(page)).not.toContain('abc123');
});

test('copied nodes go whole, with a warning', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await openInPage(page, leaky);
  await page.getByRole('group', { name: 'Send', exact: true }).click({ position: { x: 60, y: 14 } });
  await page.keyboard.press('ControlOrMeta+c');
  await expect(page.getByText(/seems to hold a secret: .*Send › URL/)).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain('ak-7b');
});

test('a saved test loses a password and a token that a login gave, and still passes', async ({ page, api }) => {
  await trustImports(page);
  const nodes = [
    input({ name: 'password', required: true }),
    http('login', { method: 'POST', url: `${api.origin}/login`, body: { password: '{{in.password}}' } }),
    code('sign', 'return inputs.token.length', { inputs: { token: '{{login.body.access_token}}' } }),
    http('order', {
      url: `${api.origin}/order?n={{sign}}`,
      headers: { Authorization: 'Bearer {{login.body.access_token}}' },
    }),
    output({ state: '{{order.body.state}}' }),
  ];
  await openInPage(page, fileOf(chainOf(nodes)));
  await button(page, 'Run').click();
  await page.getByRole('textbox', { name: /^password/ }).fill('hunter2');
  await button(page.getByRole('dialog'), 'Run').click();
  await button(page, 'Save as test').click();
  await expect(review(page).getByRole('listitem')).toHaveText([/^password/, /^access_token/]);
  await proceed(page).click();
  await button(page, 'Save test').click();
  await page.getByRole('tab', { name: 'Tests' }).click();
  await button(page, 'Run tests').click();
  await expect(page.getByText('1 passed').first()).toBeVisible();
  const file = await exported(page);
  expect(JSON.parse(file).flows[0].tests).toHaveLength(1);
  expect(file).not.toMatch(new RegExp(`hunter2|${accessToken}`));
  expect(api.requests).toHaveLength(2);
});

test('a message reaches the model as typed, and its exports ask first', async ({ page }) => {
  const model = await startModelServer(() => says('Noted'));
  await connectModel(page, model);
  await trustImports(page);
  const nodes = [
    { id: 'chat', kind: 'chat-trigger' },
    agent([], {}, { inputs: { prompt: '{{chat.message}}' } }),
    { id: 'answer', kind: 'answer', inputs: { text: '{{agent.response}}' } },
  ];
  await openInPage(page, fileOf(chainOf(nodes)));
  await button(page, 'Chat').first().click();
  await page.getByRole('textbox', { name: 'Message' }).fill('My password is hunter2');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Noted').first()).toBeVisible();
  expect(model.requests[0].body.messages.at(-1).content).toBe('My password is hunter2');
  for (const format of ['Markdown', 'JSON']) {
    await button(page, 'Conversation menu').click();
    await page.getByRole('menuitem', { name: `Export as ${format}` }).click();
    const file = await downloaded(proceed(page));
    expect(file).toContain('My password is [redacted]');
    expect(file).not.toContain('hunter2');
  }
  await page.getByRole('tab', { name: 'Trace' }).click();
  await button(page, 'More actions for this run').click();
  await page.getByRole('menuitem', { name: 'Export as OpenTelemetry JSON' }).click();
  const trace = await downloaded(proceed(page));
  expect(trace).toContain('My password is [redacted]');
  expect(trace).not.toContain('hunter2');
  await model.close();
});

test('a credential pasted with its scheme is sent once, and a new way reaches its nodes', async ({ page, api }) => {
  await openInPage(page, fileOf(flowOf([http('get', { url: api.origin, credential: { name: 'shop' } })])));
  await inspect(page, 'get');
  await button(page, 'Add it').click();
  await page.getByLabel('Secret').fill('Bearer xyz');
  await page.getByLabel('Allowed origins').fill(api.origin.replace('http://', ''));
  await button(page, 'Save').click();
  await trustAndRun(page);
  await expect.poll(() => api.requests[0]?.headers.authorization).toBe('Bearer xyz');

  await button(page, 'Settings').first().click();
  await page.getByRole('tab', { name: 'Credentials' }).click();
  await button(page, 'Edit shop').click();
  await page.getByLabel('Sent as').selectOption('header');
  await page.getByLabel('Header name').fill('X-Shop-Key');
  await page.getByLabel('Secret').fill('abc');
  await button(page, 'Save').click();
  await expect(page.getByRole('dialog')).toHaveCount(1);
  await button(page, 'Close').click();
  await button(page, 'Run').click();
  await expect.poll(() => api.requests[1]?.headers['x-shop-key']).toBe('abc');
  expect(api.requests[1].headers.authorization).toBeUndefined();
});

test("a click beside a connection's form keeps it, and deleting one names the bases that need it", async ({ page }) => {
  const model = await startModelServer([]);
  await connectModel(page, model);
  await model.close();
  const embeddings = { connection: 'Test', model: 'embedder' };
  await putRecords(page, { knowledgeBases: [{ id: 'base', name: 'Handbook', embeddings, revision: 1 }] });
  await button(page, 'Settings').first().click();
  await button(page, 'Edit Test').click();
  await page.getByLabel('Name', { exact: true }).fill('Work');
  await page.mouse.click(5, 5);
  await expect(page.getByLabel('Name', { exact: true })).toHaveValue('Work');
  await button(page, 'Save').click();
  await button(page, 'Delete Work').click();
  await expect(page.getByText(/knowledge bases embed with it.*Handbook/)).toBeVisible();
});
