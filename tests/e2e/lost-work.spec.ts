import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test, type Page } from '@playwright/test';
import { node, patchCat } from '../adapters/patchcat/files.ts';
import { connectModel, trustImports } from '../support/connect-model.ts';
import { agent, chainOf, fileOf, input, prompt, subflowOf, tool } from '../support/flows.ts';
import { calls, says, stall, startModelServer, status, type ModelServer } from '../support/model-server.ts';
import {
  button,
  dropFile,
  exported,
  flowName,
  fromFlowMenu,
  openInPage,
  putRecords,
  saved,
  storedRecords,
} from '../support/page.ts';

let model: ModelServer;
let shop: ModelServer;
test.beforeEach(async ({ page }) => {
  [model, shop] = await Promise.all([startModelServer(), startModelServer()]);
  await trustImports(page);
});
test.afterEach(() => Promise.all([model.close(), shop.close()]));

const request = (id: string, config: object = {}, more: object = {}) => ({
  id,
  kind: 'http',
  config: { url: `${shop.baseURL}/responses`, ...config },
  ...more,
});
const outcome = (page: Page) => page.getByRole('tabpanel').getByRole('group', { name: 'Output' });
const statuses = async (page: Page) => (await storedRecords(page, ['runs'])).runs.map((run) => run.status);
const chatFlow = fileOf(
  chainOf([
    { id: 'chat', kind: 'chat-trigger' },
    agent([], {}, { inputs: { prompt: '{{chat.message}}' } }),
    { id: 'answer', kind: 'answer', inputs: { text: '{{agent.response}}' } },
  ]),
);
const messageBox = (page: Page) => page.getByRole('textbox', { name: 'Message', exact: true });

/** Whether the page would have the browser ask before leaving. */
const warnsOnLeaving = (page: Page) =>
  page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));

async function resumeAfterReload(page: Page) {
  await expect(page.getByRole('tabpanel', { name: /Trace|Chat/ })).toContainText(/503|Out of luck/);
  await expect.poll(() => statuses(page)).toEqual(['failed']);
  await page.reload();
  await button(page, 'More ways to start').click();
  await page.getByRole('menuitem', { name: 'Show run history' }).click();
  await page.getByRole('list', { name: 'Runs' }).getByRole('button', { name: 'Failed' }).click();
  await button(page, 'Resume').click();
}

test('after a reload, Resume sends the token that came in a response header', async ({ page }) => {
  const headers = { 'x-auth-token': 'token-for-this-visit', 'access-control-expose-headers': '*' };
  shop.script([status(200, {}, headers), status(503), status(200, {})]);
  const use = request('use', { query: { visit: '{{login.headers["x-auth-token"]}}' } });
  await openInPage(page, fileOf(chainOf([request('login'), use])));
  await button(page, 'Run').click();
  await resumeAfterReload(page);
  await expect.poll(() => shop.requests.length).toBe(3);
  expect(shop.requests[2].path).toContain('visit=token-for-this-visit');
});

test('a stored key that was typed as an input is not sent as its mark, by Resume or by the form', async ({ page }) => {
  shop.script([status(503)]);
  await connectModel(page, model);
  const nodes = [
    input({ name: 'pass', type: 'text', required: true }),
    request('use', { query: { p: '{{in.pass}}' } }),
  ];
  await openInPage(page, fileOf(chainOf(nodes)));
  await button(page, 'Run').click();
  await page.getByRole('textbox', { name: 'pass' }).fill(model.connection.apiKey);
  await page.keyboard.press('Enter');
  await resumeAfterReload(page);
  await expect(outcome(page)).toContainText('where a secret was removed');
  expect(shop.requests).toHaveLength(1);
  await button(page, 'Run').click();
  await expect(page.getByRole('textbox', { name: 'pass' })).toHaveValue('');
});

test('a turn that is resumed after a reload sends its message as it was typed', async ({ page }) => {
  model.script([status(400, 'Out of luck'), says('Yes.')]);
  await connectModel(page, model);
  await openInPage(page, chatFlow);
  await button(page, 'Chat').click();
  const message = `Is ${model.connection.apiKey} a key?`;
  await messageBox(page).fill(message);
  await button(page, 'Send').click();
  await resumeAfterReload(page);
  await expect.poll(() => model.requests.length).toBe(2);
  expect(model.requests[1].body.messages.at(-1).content).toBe(message);
});

test('a Regenerate that fails keeps the good answer, and deleting the flow takes its draft message', async ({
  page,
}) => {
  model.script([says('The good answer.'), status(400, 'Out of luck')]);
  await connectModel(page, model);
  await openInPage(page, chatFlow);
  await button(page, 'Chat').click();
  await messageBox(page).fill('Hello');
  await button(page, 'Send').click();
  await button(page, 'Regenerate').click();
  await expect(page.getByRole('alert')).toContainText(/the earlier one stays.*Out of luck/);
  await expect(page.getByRole('article', { name: 'Answer' })).toHaveText(['The good answer.']);
  expect(JSON.stringify(await storedRecords(page, ['conversations']))).toContain('The good answer.');

  const inLocalStorage = () => page.evaluate(() => JSON.stringify(localStorage));
  await messageBox(page).fill('Never sent');
  await expect.poll(inLocalStorage).toContain('Never sent');
  await page.getByRole('tab', { name: 'Flows' }).click();
  await fromFlowMenu(page, 'Move to trash');
  await button(page, 'Actions for Trash').click();
  await page.getByRole('menuitem', { name: 'Empty the trash' }).click();
  await button(page, 'Delete forever').click();
  await expect.poll(inLocalStorage).not.toContain('Never sent');
});

test('leaving warns during a POST, but not while the run waits or once it is stored', async ({ page }) => {
  model.script([calls('pay')]);
  shop.script([stall()]);
  await connectModel(page, model);
  const pay = request('pay', { method: 'POST' }, { tool: tool('pay', {}, { approval: true }) });
  await openInPage(page, fileOf(chainOf([agent(['pay']), pay])));
  await saved(page);
  expect(await warnsOnLeaving(page)).toBe(false);
  await button(page, 'Run').click();
  await expect(button(page, 'Approve')).toBeVisible();
  await expect.poll(() => warnsOnLeaving(page)).toBe(false);
  await button(page, 'Approve').click();
  await expect.poll(() => shop.requests.length).toBe(1);
  expect(await warnsOnLeaving(page)).toBe(true);
  await button(page, 'Stop').click();
  await expect.poll(() => warnsOnLeaving(page)).toBe(false);
  expect(await statuses(page)).toEqual(['cancelled']);
});

test('leaving warns during a restore', async ({ page }) => {
  await page.goto('./');
  await saved(page);
  await dropFile(page, readFileSync('tests/storage/fixtures/backup-v1.jsonl', 'utf8'));
  await expect(button(page, 'Restore')).toBeVisible();
  // Another connection holds a table, so the restore cannot end.
  await page.evaluate(async () => {
    const opening = indexedDB.open('tabloom');
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const store = opening.result.transaction('pins', 'readwrite').objectStore('pins');
    (function hold() {
      if (!('released' in window)) store.get('').onsuccess = hold;
    })();
  });
  await button(page, 'Restore').click();
  await expect.poll(() => warnsOnLeaving(page)).toBe(true);
  await page.evaluate('window.released = true');
  await expect(page.getByText('Backup restored')).toBeVisible();
  expect(await warnsOnLeaving(page)).toBe(false);
});

test('an edit of a saved test is kept though another tab saved the flow meanwhile', async ({ page }) => {
  const tests = [{ id: 't', name: 'Before', turns: [{ inputs: {}, checks: [], entries: [] }] }];
  await openInPage(page, fileOf(chainOf([prompt('a')], { tests })));
  await button(page, 'Chat').click();
  await page.getByRole('tab', { name: 'Tests' }).click();
  await page.getByRole('listitem', { name: 'Before' }).getByRole('button').last().click();
  await page.getByRole('menuitem', { name: 'Edit' }).click();
  await page.getByRole('dialog').getByLabel('Name').fill('After');
  const other = await page.context().newPage();
  await other.goto(page.url());
  await flowName(other).fill('Renamed');
  await expect(page).toHaveTitle(/^Renamed/);
  await button(page, 'Save test').click();
  await saved(page);
  await other.bringToFront();
  await other.reload();
  expect(JSON.parse(await exported(other)).flows[0]).toMatchObject({ name: 'Renamed', tests: [{ name: 'After' }] });
});

test('Saved means that a URL with a token in it is stored as typed', async ({ page }) => {
  await openInPage(page, fileOf(chainOf([request('get')])));
  await page.locator('[data-node="get"]').click();
  const url = `${shop.baseURL}/responses?token=abc&x=1`;
  await page.getByRole('textbox', { name: 'URL' }).fill(url);
  await expect.poll(async () => JSON.stringify(await storedRecords(page, ['drafts']))).toContain(url);
  await saved(page);
});

test('with storage full, a refused import deletes no run, and a new run takes the place of an old one', async ({
  page,
  baseURL,
}) => {
  const megabyte = 2 ** 20;
  const session = await page.context().newCDPSession(page);
  await session.send('Storage.overrideQuotaForOrigin', { origin: new URL(baseURL!).origin, quotaSize: 4 * megabyte });
  await openInPage(page, fileOf(chainOf([request('get')])));
  // Random, since the browser compresses what it stores.
  const noise = (megabytes: number) => randomBytes(megabytes * megabyte * 0.75).toString('base64');
  const run = { id: 'old', ownerId: 'main', status: 'failed', startedAt: 1, bytes: 3 * megabyte };
  await putRecords(page, { runs: [run], traces: [{ id: 'old', ownerId: 'main', text: noise(3) }] });

  await dropFile(page, fileOf(chainOf([prompt('a', noise(2))], { id: 'large' })));
  await expect(page.getByRole('alert')).toContainText('storage is full');
  expect(await statuses(page)).toEqual(['failed']);

  shop.script([status(200, { text: noise(1.5) })]);
  await button(page, 'Run').click();
  await expect(page.getByText('old runs were deleted: 1 × Main')).toBeVisible();
  await expect.poll(() => statuses(page)).toEqual(['succeeded']);
});

test('an updated file can be taken as an update, and is known from then on', async ({ page }) => {
  const call = { id: 'call', kind: 'subflow', config: { subflowId: 'sub' } };
  const fileWith = (text: string) => fileOf(chainOf([call]), subflowOf('sub', [], [prompt('a', text)], {}));
  await openInPage(page, fileWith('old'));
  await dropFile(page, fileWith('new'));
  await button(page, 'Update all').click();
  await expect(page.getByText('Imported “Main”')).toBeVisible();
  expect(JSON.parse(await exported(page)).flows[1]).toMatchObject({
    version: 2,
    nodes: [{}, { config: { template: 'new' } }, {}],
  });
  await dropFile(page, fileWith('new'));
  await expect(page.getByText('already in your library')).toBeVisible();
  expect((await storedRecords(page)).flows).toHaveLength(3);
});

test('an import stores no token that the user leaves out', async ({ page }) => {
  await page.goto('./');
  await saved(page);
  const config = { url: shop.baseURL, authType: 'bearer', authConfig: { token: 'a-token-of-someone-else' } };
  await dropFile(page, patchCat([node('h', 'http', {}, config)]));
  await button(page, 'Leave them out').click();
  await expect(flowName(page)).toHaveValue('Flow');
  expect(JSON.stringify(await storedRecords(page, ['drafts', 'settings', 'secrets']))).not.toContain('someone-else');
});
