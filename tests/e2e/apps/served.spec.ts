import { exec, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, test, type Page } from '@playwright/test';
import { answers, attach, expectAccessible, helpDesk, publish, say, shownFor } from '../../support/app-page.ts';
import { scratch, script } from '../../support/command.ts';
import { trustImports, connectModel } from '../../support/connect-model.ts';
import { chainOf, input, output } from '../../support/flows.ts';
import { calls, says, stall, startModelServer, status, type ModelServer } from '../../support/model-server.ts';
import { button, downloaded, dropFile } from '../../support/page.ts';

const started: ChildProcess[] = [];
test.afterEach(() => started.splice(0).forEach(({ pid }) => process.kill(-pid!, 'SIGKILL')));

/** Does what the Publish dialog says, in a folder with the downloaded file and the command on the path. */
async function followDialog(page: Page, { connection }: ModelServer) {
  const folder = scratch('app');
  mkdirSync(folder);
  writeFileSync(join(folder, 'tabloom'), `#!/bin/sh\nexec '${process.execPath}' '${script}' "$@"\n`, { mode: 0o755 });
  symlinkSync(resolve(import.meta.dirname, '../../../node_modules'), join(folder, 'node_modules'));
  const download = page.getByRole('button', { name: /^Download / });
  writeFileSync(join(folder, (await download.innerText()).split(' ')[1]), await downloaded(download));
  const env = { PATH: `${folder}:${dirname(process.execPath)}:/usr/bin:/bin`, XDG_STATE_HOME: join(folder, 'state') };
  const filledIn = (text: string) =>
    text
      .replace(/^npm install.*/m, '')
      .replace('https://api.openai.com/v1', connection.baseURL)
      .replace(/\bKEY\b/, connection.apiKey)
      .replace(/\bMODEL\b/, connection.model)
      .replace('/path/to', folder);
  return {
    folder,
    env,
    filledIn,
    run: async (command: string) => (await promisify(exec)(command, { cwd: folder, env })).stdout,
    /** On a free port. Gives its address, and all that it had printed by then. */
    serve: async (lines: string) => {
      const child = spawn('sh', ['-c', `${filledIn(lines)} --port 0`], { cwd: folder, env, detached: true });
      started.push(child);
      let printed = '';
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (printed += text));
      await expect.poll(() => printed).toMatch(/http:\/\/127\.0\.0\.1:\d+/);
      return { printed, url: /http:\/\/127\.0\.0\.1:\d+/.exec(printed)![0] };
    },
  };
}

const at = (url: string, text: string) => text.replace('http://127.0.0.1:4738', url);

async function startSite(body: () => string) {
  const server = createServer((_request, response) => {
    response.setHeader('content-type', 'text/html');
    response.end(`<!doctype html><html lang="en"><title>Shop</title><h1>Shop</h1>${body()}`);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://localhost:${(server.address() as AddressInfo).port}`;
}

test('the server, cURL, the OpenAI client and MCP work as the Publish dialog shows them', async ({ page }) => {
  const model = await startModelServer(({ body }) => says(`Heard: ${body.messages.at(-1).content}`));
  const fields = input({ name: 'topic', default: "it's $HOME" }, { name: 'count', type: 'number', required: true });
  const llm = { id: 'llm', kind: 'llm', inputs: { prompt: '{{in.topic}} x{{in.count}}' } };
  await publish(page, chainOf([fields, llm, output({ text: '{{llm.response}}' })], { name: 'My “best” poem' }));
  const { folder, env, filledIn, run, serve } = await followDialog(page, model);
  const heard = "Heard: it's $HOME x1";

  const { url } = await serve(await shownFor(page, 'Server'));
  expect(JSON.parse(await run(at(url, await shownFor(page, 'cURL')))).output).toEqual({ text: heard });
  writeFileSync(join(folder, 'client.mjs'), at(url, await shownFor(page, 'OpenAI client')));
  expect(await run('node client.mjs')).toBe(`${heard}\n`);

  const [server] = Object.values<any>(JSON.parse(filledIn(await shownFor(page, 'Claude Desktop'))).mcpServers);
  const client = new Client({ name: 'desktop', version: '1' });
  await client.connect(new StdioClientTransport({ ...server, stderr: 'ignore', env: { ...env, ...server.env } }));
  const [{ name }] = (await client.listTools()).tools;
  expect(JSON.stringify(await client.callTool({ name, arguments: { count: 1 } }))).toContain(heard);

  await page.goto(url);
  await page.getByRole('textbox', { name: 'count' }).fill('2');
  const loaded = await page.evaluate(() =>
    performance
      .getEntries()
      .reduce((sum, entry) => sum + ((entry as PerformanceResourceTiming).encodedBodySize ?? 0), 0),
  );
  expect(loaded).toBeGreaterThan(0);
  expect(loaded).toBeLessThan(150_000);
  await button(page, 'Run').click();
  await expect(answers(page)).toHaveText("Heard: it's $HOME x2");
  await Promise.all([client.close(), model.close()]);
});

test('a visitor chats in a bubble on the named site, and the owner approves and looks into the run', async ({
  page: editor,
  context,
  browser,
}) => {
  const shop = await startModelServer(() => status(200, { ok: true }));
  const model = await startModelServer([
    calls('colour'),
    calls('refund', { amount: 5 }),
    says('Refunded.'),
    stall(says('Let me think')),
    says('Forked.'),
  ]);
  await publish(
    editor,
    helpDesk(shop, [
      { name: 'nickname', public: true },
      { name: 'tier', default: 'gold' },
    ]),
  );
  const { serve } = await followDialog(editor, model);
  let tag = '';
  const [site, stranger] = await Promise.all([startSite(() => tag), startSite(() => tag)]);
  const { url, printed } = await serve((await shownFor(editor, 'Website')).replace('https://YOUR-SITE', site));
  tag = at(url, await shownFor(editor, 'Website', 'Script tag'));
  await button(editor, 'Done').click();

  const page = await browser.newPage({ locale: 'en-US' });
  const chat = page.frameLocator('iframe');
  const press = (name: string) => chat.getByRole('button', { name, exact: true }).click();
  await page.goto(stranger);
  await Promise.all([
    page.waitForEvent('console', (message) => message.text().includes('frame-ancestors')),
    button(page, 'Open chat').click(),
  ]);
  await page.goto(site);
  await button(page, 'Open chat').click();
  await chat.getByRole('button', { name: /^Details/ }).click();
  await expect(chat.getByRole('textbox')).toHaveCount(2);
  await expect(chat.getByRole('main')).not.toContainText(/tier|gold/);
  await attach(page, 'receipt.txt', 'Paid 5 euros', chat);
  await press('Refund me');
  await press('Blue');
  await expect(chat.getByText('Waiting for approval')).toBeVisible();
  expect(JSON.stringify(model.requests[0].body)).toContain('Paid 5 euros');
  await page.reload();
  await button(page, 'Open chat').click();
  await expect(chat.getByText('Waiting for approval')).toBeVisible();
  await expect(chat.getByText('You can leave')).toBeVisible();
  await expect(chat.getByRole('main')).not.toContainText('amount');
  await expect(chat.getByText('Blue', { exact: true })).toBeVisible();
  expect(String(await downloaded(chat.getByRole('button', { name: 'Download receipt.txt' })))).toBe('Paid 5 euros');

  const owner = await context.newPage();
  await owner.goto(`${url}/approvals`);
  await owner.getByLabel('Token').fill('wrong');
  await button(owner, 'Sign in').click();
  await expect(owner.getByRole('alert')).toContainText('does not accept');
  await owner.getByLabel('Token').fill(/Your token: (\S+)/.exec(printed)![1]);
  await button(owner, 'Sign in').click();
  await owner.getByRole('textbox', { name: 'amount' }).fill('4');
  await expectAccessible(owner);
  await button(owner, 'Approve with changes').click();
  await expect(answers(chat)).toHaveText('Refunded.');
  expect(shop.requests.map(({ body }) => body)).toEqual([{ amount: 4 }]);
  await expect(owner.getByRole('listitem')).toContainText('Succeeded');
  const run = await downloaded(owner.getByRole('button', { name: /^Download the run/ }));

  await say(chat, 'More');
  await expect(answers(chat).last()).toContainText('Let');
  // The run outlives the page.
  await page.reload();
  await button(page, 'Open chat').click();
  await press('Stop');
  await expect(answers(chat).last()).toContainText('Stopped.');
  await press('New conversation');
  await press('Earlier conversations');
  await chat
    .getByRole('dialog')
    .getByRole('button', { name: /^Refund me/ })
    .click();
  await expect(answers(chat)).toHaveText(['Refunded.', /^Let.*Stopped\.$/s]);
  await press('Close');
  await expect(button(page, 'Open chat')).toBeFocused();

  await Promise.all([connectModel(editor, model), trustImports(editor)]);
  await dropFile(editor, run, 'run.tabloom-run.jsonl');
  await expect(editor.getByRole('tabpanel', { name: 'Trace' })).toContainText('Refunded.');
  await button(editor, 'Save as test').click();
  await button(editor, 'Save test').click();
  await expect(editor.getByRole('dialog')).toBeHidden();
  await editor.getByRole('tab', { name: 'Trace' }).click();
  await editor.getByRole('treeitem', { name: /^colour/ }).click();
  await button(editor, 'Edit result and fork').click();
  await button(editor, 'Run fork').click();
  await expect(editor.getByRole('tabpanel', { name: 'Trace' })).toContainText('Forked.');
  expect(JSON.stringify(model.requests.at(-1)!.body)).toContain('Paid 5 euros');
  await Promise.all([page.close(), shop.close(), model.close()]);
});
