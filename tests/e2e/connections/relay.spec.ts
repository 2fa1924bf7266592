import { once } from 'node:events';
import { createServer, request, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, test, type Page } from '@playwright/test';
import { saveFile, startEditor } from '../../support/command.ts';
import { connectModel, trustImports } from '../../support/connect-model.ts';
import { agent, chainOf, fileOf, output, tool } from '../../support/flows.ts';
import { everything } from '../../support/mcp/local-servers.ts';
import { startMcpServer } from '../../support/mcp/mcp-server.ts';
import { calls, says, stall, startModelServer } from '../../support/model-server.ts';
import { button, openInPage } from '../../support/page.ts';

const endings: (() => unknown)[] = [];
test.afterEach(() => Promise.all(endings.splice(0).map((end) => end())));

async function listen(answer: RequestListener) {
  const server = createServer(answer);
  endings.push(() => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function openEditor(page: Page, args: string[] = []) {
  const { child, url } = await startEditor(args);
  endings.push(() => child.kill());
  await page.goto(url);
}

const allow = (page: Page, origin: string) => button(page, `Allow ${origin} through the local relay`).first().click();
const shown = (page: Page, text: string) => expect(page.getByText(text).first()).toBeVisible();
const answer = output({ text: '{{agent.response}}' });

test('one button allows an API through the relay, sends nothing itself, and Settings takes it back', async ({
  page,
}) => {
  let orders = 0;
  const api = await listen(({ method }, response) => response.end(method === 'POST' ? `Order ${++orders} taken` : ''));
  const post = { id: 'post', kind: 'http', config: { method: 'POST', url: `${api}/orders` } };
  await trustImports(page);
  await openEditor(page);
  await openInPage(page, fileOf(chainOf([post, output({ text: '{{post.body}}' })])));
  await button(page, 'Run').click();
  await allow(page, api);
  await shown(page, 'the server may have received it');
  expect(orders).toBe(1);
  await button(page, 'Run').click();
  await shown(page, 'Order 2 taken');

  await button(page, 'Settings').first().click();
  await page.getByRole('tab', { name: 'Relays' }).click();
  await button(page, `Delete ${api}`).click();
  await shown(page, 'No relays');
  await button(page, 'Close').click();
  await button(page, 'Run').click();
  await shown(page, 'The likely cause is CORS');
});

test('a chat offers the relay for a tool, although its agent went on', async ({ page }) => {
  const api = await listen((_request, response) => response.end('In stock'));
  const model = await startModelServer([calls('stock'), says('Sorry'), calls('stock'), says('We have it')]);
  endings.push(() => model.close());
  await trustImports(page);
  await openEditor(page);
  await connectModel(page, model);
  const stock = { id: 'stock', kind: 'http', config: { url: api }, tool: tool('stock') };
  await openInPage(page, fileOf(chainOf([{ id: 'chat', kind: 'chat-trigger' }, agent(['stock']), stock, answer])));
  await button(page, 'Chat').click();
  await page.getByRole('textbox', { name: 'Message' }).fill('Any left?');
  await page.keyboard.press('Enter');
  await button(page.getByRole('article', { name: 'Answer' }), `Allow ${api} through the local relay`).click();
  await shown(page, 'Try again');
  await button(page, 'Regenerate').click();
  await shown(page, 'We have it');
  expect(model.requests[3].body.messages.at(-1).content).toContain('In stock');
});

test('a model and an MCP server that refuse browsers work through the relay, and Stop reaches the model', async ({
  page,
}) => {
  const model = await startModelServer([calls('get_sum', { a: 19, b: 23 }), says('Summed'), stall()]);
  const mcp = await startMcpServer({ cors: false });
  endings.push(() => model.close(), mcp.close);
  const closed = await listen((incoming, response) => {
    const { method, headers, url = '' } = incoming;
    const onward = request(new URL(url, model.baseURL), { method, headers }, (reply) =>
      reply
        .on('error', () => {})
        .pipe(response.writeHead(200, { 'content-type': reply.headers['content-type'] ?? '' })),
    );
    response.on('close', () => onward.destroy());
    incoming.pipe(onward.on('error', () => {}));
  });
  await trustImports(page);
  await openEditor(page, ['--relay', new URL(mcp.url).origin]);
  await connectModel(page, { ...model, connection: { ...model.connection, baseURL: `${closed}/v1` } });
  await openInPage(page, fileOf(chainOf([agent(['m']), { id: 'm', kind: 'mcp', config: { url: mcp.url } }, answer])));
  await button(page, 'Run').click();
  await allow(page, closed);
  await shown(page, 'Try again');
  await button(page, 'Run').click();
  await shown(page, 'Summed');
  expect(model.requests[1].body.messages.at(-1).content).toContain('42');
  expect(model.requests[1].headers.authorization).toBe(`Bearer ${model.connection.apiKey}`);
  await button(page, 'Run').click();
  await expect.poll(() => model.requests.length).toBe(3);
  await button(page, 'Stop').first().click();
  await expect.poll(() => model.requests[2].closed).toBe(true);
});

test('a local server is picked from a list, named before it is trusted, and called', async ({ page }) => {
  const model = await startModelServer([calls('get_sum', { a: 19, b: 23 }), says('Summed')]);
  endings.push(() => model.close());
  const mcpServers = { everything, hosted: { url: 'https://mcp.test/' } };
  await openEditor(page, ['--mcp', saveFile(JSON.stringify({ mcpServers }))]);
  await connectModel(page, model);
  await openInPage(page, fileOf(chainOf([agent(['m']), { id: 'm', kind: 'mcp' }, answer])));
  await page.locator('[data-node="m"]').dispatchEvent('click');
  await expect(page.getByText('with a URL are not used: hosted.')).toBeVisible();
  await page.getByRole('combobox', { name: 'Server', exact: true }).selectOption('everything');
  await button(page, 'List tools').click();
  await expect(page.getByRole('checkbox', { name: 'echo' })).toBeVisible();
  await button(page, 'Run').click();
  await expect(page.getByRole('list', { name: 'Local MCP servers' })).toContainText('everything');
  await button(page, 'Trust and run').click();
  await shown(page, 'Summed');
  expect(model.requests[1].body.messages.at(-1).content).toContain('42');
});

test('a local server’s progress shows in the trace, and its question is a form', async ({ page }) => {
  const slow = calls('trigger_long_running_operation', { duration: 3, steps: 6 });
  const model = await startModelServer([slow, calls('trigger_elicitation_request'), says('Noted')]);
  endings.push(() => model.close());
  await openEditor(page, ['--mcp', saveFile(JSON.stringify({ mcpServers: { everything } }))]);
  await connectModel(page, model);
  await openInPage(
    page,
    fileOf(chainOf([agent(['m']), { id: 'm', kind: 'mcp', config: { server: 'everything' } }, answer])),
  );
  await button(page, 'Run').click();
  await button(page, 'Trust and run').click();
  await expect(page.getByRole('treeitem', { name: /long-running.*[1-6]\/6/ })).toBeVisible({ timeout: 20_000 });
  const form = page.getByRole('dialog').filter({ hasText: 'Please provide inputs' });
  await expect(form).toContainText('Default: Monica', { timeout: 20_000 });
  await form.getByRole('textbox', { name: 'name', exact: true }).fill('Ada');
  await form.getByRole('button', { name: 'Green Lantern' }).click();
  await form.getByRole('button', { name: 'Submit' }).click();
  await shown(page, 'Noted');
  expect(model.requests[2].body.messages.at(-1).content).toContain('hero-2');
  expect(model.requests[2].body.messages.at(-1).content).toContain('Name: Ada');
});
