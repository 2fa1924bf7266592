import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, test, type Page } from '@playwright/test';
import { pasteFile } from '../support/paste.ts';
import { connectModel, trustImports } from '../support/connect-model.ts';
import { agent, chainOf, codeTool, fileOf, output, prompt, subflowOf, tool } from '../support/flows.ts';
import { startMcpServer } from '../support/mcp/mcp-server.ts';
import { calls, says, startModelServer, status, together, type Script } from '../support/model-server.ts';
import { button, downloaded, flowName, fromFlowMenu, openInPage, saved } from '../support/page.ts';

const key = 'sk-live-5f3a9c1e7b2d';
const token = 'tok-8c41d09be7aa';
const servers: { close: () => unknown }[] = [];
test.afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

type Seen = { url: string; headers: IncomingHttpHeaders };

/** By default it echoes each request, to any page. */
async function startApi({
  cors = true,
  answer = (seen: Seen, response: ServerResponse): unknown => response.end(JSON.stringify(seen)),
} = {}) {
  const requests: Seen[] = [];
  const server = createServer(({ method, url = '', headers }, response) => {
    if (cors)
      response.setHeader('access-control-allow-origin', '*').setHeader('access-control-allow-headers', 'authorization');
    if (method === 'OPTIONS') return void response.writeHead(204).end();
    requests.push({ url, headers });
    answer({ url, headers }, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  servers.push({ close: () => server.close().closeAllConnections() });
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

async function withModel(page: Page, script: Script) {
  const server = await startModelServer(script, { apiKey: key });
  servers.push(server);
  await connectModel(page, server);
  return server;
}

const shown = (page: Page, text: string) => expect(page.getByText(text).first()).toBeVisible();
const http = (id: string, config: object, more: object = {}) => ({ id, kind: 'http', config, ...more });
const answer = output({ text: '{{agent.response}}' });
const question = (page: Page) => page.getByRole('dialog', { name: 'Run a flow from outside?' });

async function addCredential(page: Page, name: string, origin: string) {
  await button(page, 'Settings').first().click();
  await page.getByRole('tab', { name: 'Credentials' }).click();
  await button(page, 'Add credential').click();
  await page.getByLabel('Name', { exact: true }).fill(name);
  await page.getByLabel('Secret').fill(token);
  await page.getByLabel('Allowed origins').fill(origin);
  await button(page, 'Save').click();
  await expect(page.getByRole('dialog')).toHaveCount(1);
  await button(page, 'Close').click();
}

test('an import contacts no one, and shows what it can reach before it first runs', async ({ page, baseURL }) => {
  const api = await startApi();
  const model = await withModel(page, () => says('All done'));
  await addCredential(page, 'crm', api.origin);
  const contacted: string[] = [];
  page.on('request', (request) => request.url().startsWith(baseURL!) || contacted.push(request.url()));
  const lookup = subflowOf('lookup', [], [http('get', { url: `${api.origin}/x`, credential: { name: 'crm' } })], {});
  const main = chainOf([
    { id: 'sub', kind: 'subflow', config: { subflowId: 'lookup' } },
    agent(['open']),
    http('open', { url: '{{inputs.url}}' }, { tool: tool('open', { url: 'string' }) }),
    answer,
  ]);
  await openInPage(page, fileOf(main, lookup));
  await page.getByRole('group', { name: 'agent', exact: true }).click({ position: { x: 60, y: 14 } });
  await expect(page.getByLabel('Connection')).toBeVisible();

  await button(page, 'Run').click();
  await expect(question(page).getByRole('listitem')).toHaveText([
    /^Any address, chosen while it runs.*open/,
    api.origin,
    `Test${model.baseURL}`,
    `crmGoes only to ${api.origin}`,
    /^lookup/,
  ]);
  await button(page, 'Cancel').click();
  expect(contacted).toEqual([]);

  await button(page, 'Run').click();
  await button(page, 'Trust and run').click();
  await shown(page, 'All done');
  await page.reload();
  await button(page, 'Run').click();
  await expect.poll(() => api.requests.length).toBe(2);
});

test('a template runs unasked, until nodes from outside are pasted into it', async ({ page }) => {
  await page.goto('./');
  await button(page, 'Run').click();
  await shown(page, '3,164.6');
  await pasteFile(page, fileOf(chainOf([http('stray', { url: 'https://stranger.example/' })])));
  await expect(page.getByRole('group', { name: 'stray', exact: true })).toBeVisible();
  await button(page, 'Run').click();
  await expect(question(page)).toContainText('https://stranger.example');
});

test('a flow of your own asks before it calls an imported subflow', async ({ page }) => {
  const api = await startApi();
  await openInPage(page, fileOf(subflowOf('lookup', [], [http('get', { url: api.origin })], {})));
  await fromFlowMenu(page, 'New flow');
  await expect(flowName(page)).not.toHaveValue('lookup');
  await button(page, 'Subflow').click();
  await page.getByRole('combobox', { name: 'Subflow' }).selectOption('lookup');
  await button(page, 'Run').click();
  await expect(question(page)).toContainText(api.origin);
  expect(api.requests).toEqual([]);
  await button(page, 'Trust and run').click();
  await expect.poll(() => api.requests.length).toBe(1);
});

test('a secret that servers echo reaches no model, screen, record, export, link or backup', async ({
  page,
  context,
}) => {
  const api = await startApi();
  const model = await withModel(page, [calls('echo'), says(`Your key is ${key}.`), status(400, `Bad key ${key}`)]);
  await addCredential(page, 'crm', api.origin);
  await trustImports(page);
  const echo = http('echo', { url: api.origin, credential: { name: 'crm' } }, { tool: tool('echo', {}) });
  await openInPage(page, fileOf(chainOf([agent(['echo']), echo, answer])));
  const texts: Record<string, string> = {};
  await button(page, 'Run').click();
  await shown(page, 'Your key is [redacted].');
  texts.answer = await page.content();
  await button(page, 'Run').click();
  await shown(page, 'Bad key [redacted]');
  texts.error = await page.content();
  expect(api.requests[0].headers.authorization).toBe(`Bearer ${token}`);
  texts.requests = JSON.stringify(model.requests.map(({ body }) => body));
  expect(texts.requests).toContain('Bearer [redacted]');

  await fromFlowMenu(page, 'Export');
  texts.export = await downloaded(button(page, 'Download'));
  expect(JSON.parse(texts.export).flows[0].nodes[1].config.credential.name).toBe('crm');
  expect(texts.export).not.toContain(model.baseURL);
  await fromFlowMenu(page, 'Share');
  const link = await page.getByRole('textbox', { name: 'Link' }).inputValue();
  await page.keyboard.press('Escape');
  await fromFlowMenu(page, 'Storage');
  texts.backup = await downloaded(button(page, 'Back up everything'));
  expect(texts.backup).toContain('Your key is [redacted].');
  const stores = (await context.storageState({ indexedDB: true })).origins.flatMap(
    (origin: any) => origin.indexedDB[0].stores,
  );
  for (const { name, records } of stores) if (name !== 'secrets') texts[name] = JSON.stringify(records);
  expect(texts.traces).toContain('Bearer [redacted]');

  const stranger = await context.browser()!.newContext({ locale: 'en-US', serviceWorkers: 'block' });
  const theirs = await stranger.newPage();
  await theirs.goto(link);
  await expect(flowName(theirs)).toHaveValue('Main');
  await saved(theirs);
  texts.link = JSON.stringify(await stranger.storageState({ indexedDB: true }));
  await stranger.close();
  expect(Object.keys(texts).filter((name) => texts[name].includes(key) || texts[name].includes(token))).toEqual([]);
});

test('a credential follows neither a URL that the model chose nor a redirect', async ({ page }) => {
  const other = await startApi();
  const api = await startApi({
    answer: (_seen, response) => response.writeHead(307, { location: other.origin }).end(),
  });
  const model = await withModel(page, [
    together(calls('open', { url: other.origin }), calls('open', { url: api.origin })),
    says('Gave up'),
  ]);
  await addCredential(page, 'crm', api.origin);
  await trustImports(page);
  const open = http(
    'open',
    { url: '{{inputs.url}}', credential: { name: 'crm' } },
    { tool: tool('open', { url: 'string' }) },
  );
  await openInPage(page, fileOf(chainOf([agent(['open']), open, answer])));
  await button(page, 'Run').click();
  await shown(page, 'Gave up');
  expect(model.requests[1].body.messages.slice(-2).map(({ content }) => content)).toEqual([
    expect.stringContaining('is not allowed to go to'),
    expect.stringContaining('answered with a redirect'),
  ]);
  expect(other.requests).toEqual([]);
});

test('calls inside a subflow wait to be edited, declined or stopped', async ({ page }) => {
  const model = await withModel(page, [
    together(calls('pay', { amount: 10 }), calls('pay', { amount: 20 })),
    says('Settled'),
    calls('pay', { amount: 30 }),
  ]);
  await trustImports(page);
  const pay = {
    ...codeTool('pay', 'return `paid ${inputs.amount} from ${inputs.account}`'),
    tool: tool('pay', { amount: 'number' }, { approval: true }),
    inputs: { account: 'A-1' },
  };
  const till = subflowOf('till', [], [agent(['pay']), pay], { text: '{{agent.response}}' });
  await openInPage(
    page,
    fileOf(
      chainOf([{ id: 'sub', kind: 'subflow', config: { subflowId: 'till' } }, output({ text: '{{sub.text}}' })]),
      till,
    ),
  );
  await button(page, 'Run').click();
  const dialog = page.getByRole('dialog', { name: 'Approve pay?' });
  await expect(dialog).toContainText('1 more waits');
  await expect(dialog.getByLabel('Fixed by the flow')).toContainText('accountA-1');
  await page.keyboard.press('Escape');
  await button(page, 'Answer now').click();
  await dialog.getByLabel('amount').fill('seven');
  await expect(button(page, 'Approve with changes')).toBeDisabled();
  await dialog.getByLabel('amount').fill('7');
  await button(page, 'Approve with changes').dblclick();
  await expect(dialog.getByLabel('amount')).toHaveValue(/^[12]0$/);
  await dialog.getByLabel('Reason').fill('Too much');
  await button(page, 'Decline').click();
  await shown(page, 'Settled');
  expect(model.requests[1].body.messages.slice(-2).map(({ content }) => content)).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/changed the arguments.*paid 7 from A-1$/s),
      expect.stringContaining('Too much'),
    ]),
  );

  await button(page, 'Run').click();
  await button(dialog, 'Cancel run').click();
  await expect(dialog).toBeHidden();
  await expect(button(page, 'Run')).toBeVisible();
  expect(model.requests).toHaveLength(3);
});

test('Markdown runs nothing and loads no image until asked, under a policy that bars inline script', async ({
  page,
}) => {
  const api = await startApi();
  const text = `Start ![x](${api.origin}/a.png) [link](javascript:window.ran=1) <img src="${api.origin}/b.png" onerror="window.ran=1">`;
  await openInPage(page, fileOf(chainOf([prompt('say', text), output({ text: '{{say.text}}' })])));
  await button(page, 'Run').click();
  const load = page.getByRole('button', { name: /^Load image from/ }).first();
  await expect(load).toBeVisible();
  await expect(page.locator('a[href^="javascript"], img[onerror]')).toHaveCount(0);
  expect(api.requests).toEqual([]);
  await load.click();
  await expect.poll(() => api.requests.map(({ url }) => url)).toEqual(['/a.png']);

  const directive = await page.evaluate(
    () =>
      new Promise((resolve) => {
        document.addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective));
        document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = 1' }));
      }),
  );
  expect(directive).toBe('script-src-elem');
  expect(await page.evaluate(() => 'ran' in window)).toBe(false);
});

test('an agent uses the ticked tools of an MCP server, with a credential', async ({ page }) => {
  const mcp = await startMcpServer({ token });
  servers.push(mcp);
  const model = await withModel(page, [
    ({ body }) => calls(body.tools[0].function.name, { a: 19, b: 23 }),
    says('Summed'),
  ]);
  await addCredential(page, 'tools', mcp.url);
  await trustImports(page);
  const config = { url: mcp.url, credential: { name: 'tools' }, allow: ['get-sum'] };
  await openInPage(page, fileOf(chainOf([agent(['server']), { id: 'server', kind: 'mcp', config }, answer])));
  expect(mcp.requests).toEqual([]);
  await button(page, 'Run').click();
  await shown(page, 'Summed');
  expect(model.requests[0].body.tools).toHaveLength(1);
  expect(model.requests[1].body.messages.at(-1).content).toContain('42');
});

test('an API that refuses browsers is named as such, and a relay cures it', async ({ page }) => {
  const api = await startApi({ cors: false, answer: ({ url }, response) => response.end(`Served ${url}`) });
  const relay = await startApi({
    answer: async ({ url }, response) => response.end(await (await fetch(api.origin + url)).text()),
  });
  await trustImports(page);
  await openInPage(
    page,
    fileOf(chainOf([http('get', { url: `${api.origin}/rates?base=USD` }), output({ text: '{{get.body}}' })])),
  );
  await button(page, 'Run').click();
  await shown(page, 'The likely cause is CORS');

  await button(page, 'Settings').first().click();
  await page.getByRole('tab', { name: 'Relays' }).click();
  await page.getByLabel('API origin').fill(api.origin);
  await page.getByLabel('Relay address').fill(relay.origin);
  await button(page, 'Add').click();
  await expect(button(page, `Delete ${api.origin}`)).toBeVisible();
  await button(page, 'Close').click();
  await button(page, 'Run').click();
  await shown(page, 'Served /rates?base=USD');
});
