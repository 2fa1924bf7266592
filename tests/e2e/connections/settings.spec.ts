import { test as base, expect, type Page } from '@playwright/test';
import { connectInSettings, trustImports } from '../../support/connect-model.ts';
import { chainOf, fileOf, output } from '../../support/flows.ts';
import { says, startModelServer, type ModelServer } from '../../support/model-server.ts';
import { button, dropFile, openInPage, storedRecords } from '../../support/page.ts';
import { expectAccessibleDialog } from '../../support/accessible-dialog.ts';

const key = 'sk-live-5f3a9c1e7b2d';

const test = base.extend<{ server: ModelServer }>({
  async server({ page: _page }, provide) {
    const server = await startModelServer(() => says('Hello from the server'), {
      apiKey: key,
      models: ['small', 'large'],
    });
    await provide(server);
    await server.close();
  },
});

const asking = (config: object = {}) =>
  fileOf(chainOf([{ id: 'ask', kind: 'llm', inputs: { prompt: 'Hi' }, config }, output({ text: '{{ask.response}}' })]));

async function inSettings(page: Page, work: () => Promise<void>) {
  await button(page, 'Settings').first().click();
  await work();
  await expect(page.getByRole('dialog')).toHaveCount(1);
  await button(page, 'Close').click();
}

test('the first connection is tested, becomes the default in every tab, and answers', async ({
  page,
  context,
  server,
}) => {
  await openInPage(page, asking());
  const other = await context.newPage();
  await other.goto('./');
  // A tab behind another gets about one frame a second, and every click waits for two.
  await page.bringToFront();
  await button(page, 'Demo model').click();
  await page.getByLabel('Provider').selectOption('custom');
  await page.getByLabel('Base URL').fill(server.baseURL);
  await page.getByLabel('API key').fill('sk-wrong-0123456789');
  await page.getByLabel('Model', { exact: true }).fill('large');
  await button(page, 'Test').click();
  await expect(page.getByRole('alert')).toContainText('refused the API key');
  await expect(page.getByRole('alert')).not.toContainText('sk-wrong');

  await page.getByLabel('API key').fill(key);
  await page.getByLabel('Model', { exact: true }).click();
  await expect(page.getByText('2 models to choose from.')).toBeVisible();
  await button(page, 'Test').click();
  await expect(page.getByText('It works: large answered')).toBeVisible();
  await expectAccessibleDialog(page);
  await button(page, 'Save').click();
  await expect(button(other, 'large')).toBeVisible();

  await page.reload();
  await page.bringToFront();
  await trustImports(page);
  await button(page, 'Run').click();
  await expect(page.getByText('Hello from the server').first()).toBeVisible();

  await button(page, 'Settings').first().click();
  await expect(button(page, 'Add connection')).toBeVisible();
  await expectAccessibleDialog(page);
  await page.getByRole('tab', { name: 'General' }).click();
  await page.getByText('Dark', { exact: true }).click();
  await page.getByLabel('Language').selectOption('zh');
  await expect(page.getByRole('tab', { name: '通用', selected: true })).toBeVisible();
  await expect(other.locator('html')).toHaveAttribute('data-theme', 'dark');
  await expect(button(other, '设置')).toBeVisible();
});

test('a key does not follow a changed address until the user says so', async ({ page, server }) => {
  const elsewhere = await startModelServer([says('OK')]);
  await connectInSettings(page, server);
  await button(page, 'small').click();
  await button(page, 'Edit Test').click();
  await page.getByLabel('Base URL').fill(elsewhere.baseURL);
  await page.getByLabel('Model', { exact: true }).click();
  for (const name of ['Fetch models', 'Test', 'Save']) await button(page, name).click();
  await expect(page.getByText(`It is not sent to ${new URL(elsewhere.baseURL).origin} unless`)).toBeVisible();
  await button(page, 'Remove the key').click();
  await button(page, 'Test').click();
  await expect(page.getByText('It works')).toBeVisible();
  expect(elsewhere.allRequests.map(({ headers }) => headers.authorization)).toEqual([undefined]);

  await button(page, 'Cancel').click();
  await button(page, 'Edit Test').click();
  await page.getByLabel('Base URL').fill(elsewhere.baseURL);
  await button(page, 'Use the key here').click();
  await button(page, 'Fetch models').click();
  await expect.poll(() => elsewhere.allRequests[1]?.headers.authorization).toBe(`Bearer ${key}`);
  await elsewhere.close();
});

test('a key kept for one tab survives its reload and reaches no other', async ({ page, context, server }) => {
  await openInPage(page, asking());
  await connectInSettings(page, server, { tabOnly: true });
  await page.reload();
  await trustImports(page);
  await button(page, 'Run').click();
  await expect(page.getByText('Hello from the server').first()).toBeVisible();
  expect(JSON.stringify(await context.storageState({ indexedDB: true }))).not.toContain(key);

  const other = await context.newPage();
  await other.goto(page.url());
  await button(other, 'Run').click();
  await expect(other.getByText('This tab has no key for the connection "Test"').first()).toBeVisible();
  expect(server.requests).toHaveLength(1);
});

test('a mapped connection outlives a rename, and once deleted fails instead of using the demo model', async ({
  page,
  server,
}) => {
  await connectInSettings(page, server);
  await dropFile(page, asking({ connection: 'Theirs', model: 'their-model' }));
  await page.getByLabel('Theirs').selectOption('Test');
  await button(page, 'Continue').click();
  await expect(page.getByRole('group', { name: 'ask', exact: true })).toBeVisible();
  await inSettings(page, async () => {
    await button(page, 'Edit Test').click();
    await page.getByLabel('Name', { exact: true }).fill('Work');
    await button(page, 'Save').click();
  });
  await trustImports(page);
  await button(page, 'Run').click();
  await expect(page.getByText('Hello from the server').first()).toBeVisible();
  expect(server.requests.map(({ body }) => body.model)).toEqual(['small']);

  await inSettings(page, async () => {
    await button(page, 'Delete Work').click();
    await expect(page.getByText('will fail until you choose another: Main')).toBeVisible();
    await button(page, 'Delete').click();
    await expect(button(page, 'Delete Work')).toBeHidden();
  });
  await button(page, 'Run').click();
  await expect(page.getByText('There is no connection named "Test"').first()).toBeVisible();
});

test('editing a credential changes only what was typed', async ({ page, context }) => {
  const values = async () => (await storedRecords(page, ['secrets'])).secrets.map(({ value }) => value);
  const other = await context.newPage();
  for (const tab of [other, page]) {
    await tab.bringToFront();
    await tab.goto('./');
    await button(tab, 'Settings').first().click();
    await tab.getByRole('tab', { name: 'Credentials' }).click();
  }
  await button(page, 'Add credential').click();
  await page.getByLabel('Name', { exact: true }).fill('crm');
  await page.getByLabel('Sent as').selectOption('basic');
  await page.getByLabel('User', { exact: true }).fill('ada');
  await page.getByLabel('Password').fill('first:one');
  await page.getByLabel('Allowed origins').fill('crm.example');
  await button(page, 'Save').click();

  await other.bringToFront();
  await button(other, 'Edit crm').click();
  await other.getByLabel('User', { exact: true }).fill('grace');
  await page.bringToFront();
  await button(page, 'Edit crm').click();
  await page.getByLabel('Password').fill('second:one');
  await page.getByLabel('Allowed origins').fill('moved.example');
  await button(page, 'Save').click();
  await other.bringToFront();
  await expect(other.getByLabel('Allowed origins')).toHaveValue('https://moved.example');
  expect(await values()).toEqual(['ada:second:one']);
  await button(other, 'Save').click();
  await expect.poll(values).toEqual(['grace:second:one']);
  expect((await storedRecords(page, ['secrets'])).secrets[0].origins).toEqual(['https://moved.example']);
});

test('the advanced options open on a fault, and stay open while it is mended', async ({ page }) => {
  await page.goto('./');
  await button(page, 'Demo model').click();
  const [advanced, headers] = [page.getByRole('dialog').locator('summary'), page.getByLabel('Headers')];
  await advanced.click();
  await headers.fill('X-Team');
  await advanced.click();
  await button(page, 'Save').click();
  await headers.fill('X-Team: b');
  await expect(page.getByText('Write each line as')).toBeHidden();
  await expect(headers).toBeVisible();
});

test("a connection's extra fields and a node's effort reach the server after a reload", async ({ page, server }) => {
  await openInPage(page, asking({ reasoningEffort: 'low' }));
  await connectInSettings(page, server);
  await inSettings(page, async () => {
    await button(page, 'Edit Test').click();
    await page.getByRole('dialog').locator('summary').click();
    await page.getByLabel('Extra fields').fill('{top_p: 0.5}');
    await button(page, 'Save').click();
    await expect(page.getByText('Write a JSON object')).toBeVisible();
    await page.getByLabel('Extra fields').fill('{"top_p": 0.5}');
    await button(page, 'Save').click();
  });
  await page.reload();
  await trustImports(page);
  await button(page, 'Run').click();
  await expect(page.getByText('Hello from the server').first()).toBeVisible();
  expect(server.requests.map(({ body }) => body)).toMatchObject([{ top_p: 0.5, reasoning_effort: 'low' }]);
});
