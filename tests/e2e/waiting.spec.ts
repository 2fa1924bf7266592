import { AxeBuilder } from '@axe-core/playwright';
import { expect, test, type Page } from '@playwright/test';
import { connectModel, trustImports } from '../support/connect-model.ts';
import { chainOf, fileOf, flowOf, input, output } from '../support/flows.ts';
import { stall, startModelServer, status, type ModelServer } from '../support/model-server.ts';
import {
  button,
  downloaded,
  dropFile,
  flowName,
  fromFlowMenu,
  openInPage,
  saved,
  storedRecords,
} from '../support/page.ts';

let shop: ModelServer;
test.beforeEach(async ({ page }) => {
  shop = await startModelServer(() => status(200, { ok: true }));
  await trustImports(page);
});
test.afterEach(() => shop.close());

const post = (id: string, body: object) => ({
  id,
  kind: 'http',
  config: { method: 'POST', url: `${shop.baseURL}/responses`, body },
});
const ask = (id: string, question: string, ...fields: object[]) => ({
  id,
  kind: 'ask',
  inputs: { question },
  config: fields.length > 0 ? { fields } : {},
});
const colour = { name: 'colour', type: 'text', required: true, options: ['Red', 'Blue'] };
const chat = { id: 'chat', kind: 'chat-trigger' };
const say = (text: string) => ({ id: 'say', kind: 'answer', inputs: { text } });
const sent = () => shop.requests.map(({ body }) => body);

const question = (page: Page) => page.getByRole('group', { name: 'A question for you' });
const dialog = (page: Page) => page.getByRole('dialog', { name: 'A question for you' });
const box = (page: Page) => page.getByRole('textbox', { name: 'Message', exact: true });
const answer = (page: Page) => page.getByRole('article', { name: 'Answer' }).last();
const tab = (page: Page, name: string) => page.getByRole('tab', { name, exact: true }).click();

async function send(page: Page, message: string) {
  await button(page, 'Chat').click();
  await box(page).fill(message);
  await button(page, 'Send').click();
}

test('a turn waits through a reload and an edit of the flow, and goes on once with its data whole', async ({
  page,
  context,
}) => {
  await connectModel(page, shop);
  const count = { name: 'count', type: 'number', required: true };
  const nodes = [chat, post('hold', {}), ask('ask', 'Which one?', colour, count)];
  const order = post('order', { colour: '{{ask.colour}}', count: '{{ask.count}}', note: '{{chat.message}}' });
  await openInPage(page, fileOf(chainOf([...nodes, order, say('{{ask.count}} in {{ask.colour}}')])));
  const message = `My key is ${shop.connection.apiKey}`;
  await send(page, message);
  await question(page).getByLabel('count').fill('two');
  await button(question(page), 'Submit').click();
  await expect(question(page).getByLabel('count')).toHaveAccessibleDescription('Enter a number.');
  await button(question(page), 'Blue').click();
  await question(page).getByLabel('count').fill('2');
  expect((await new AxeBuilder({ page }).include('[data-waiting]').analyze()).violations).toEqual([]);
  await box(page).fill('And another');
  await box(page).press('Enter');
  await page.getByRole('main').getByText('order', { exact: true }).click();
  await page.keyboard.press('Delete');
  await expect(page.getByRole('main').getByText('order', { exact: true })).toBeHidden();
  await saved(page);

  await page.reload();
  const other = await context.newPage();
  await other.goto(page.url());
  for (const each of [page, other]) {
    await button(each, '1 waiting').click();
    await each.getByRole('option', { name: /Which one/ }).click();
    await expect(question(each).getByLabel('count')).toHaveValue('2');
  }
  const submits = await Promise.all([page, other].map((each) => button(question(each), 'Submit').elementHandle()));
  await Promise.all(submits.map((submit) => submit!.evaluate((element: HTMLElement) => element.click())));
  for (const each of [page, other]) {
    await expect(answer(each)).toHaveText('2 in Blue');
    await expect(button(each, '1 waiting')).toBeHidden();
    await tab(each, 'Trace');
    await expect(each.getByRole('status').filter({ hasText: 'Succeeded' })).toBeVisible();
  }
  expect(sent()).toEqual([{}, { colour: 'Blue', count: 2, note: message }]);
  await tab(page, 'Chat');
  await expect(page.getByRole('region', { name: 'Conversation' })).toContainText(/Which one\?.*colour: Blue/s);
  await expect(box(page)).toHaveValue('And another');
  expect(await storedRecords(page, ['runs', 'checkpoints'])).toMatchObject({ runs: [{}], checkpoints: [] });
});

test('a cancelled Regenerate brings the old answer back, and a run that waited replays', async ({ page }) => {
  await openInPage(page, fileOf(chainOf([chat, ask('ask', 'Which one?', colour), say('{{ask.colour}} it is')])));
  await send(page, 'Paint it');
  await button(question(page), 'Red').click();
  await expect(answer(page)).toHaveText('Red it is');
  await button(page, 'Regenerate').click();
  await expect(question(page)).toBeVisible();
  await page.reload();
  await button(page, 'Chat').click();
  await button(question(page), 'Cancel run').click();
  await expect(answer(page)).toHaveText('Red it is');
  await tab(page, 'History');
  const runs = page.getByRole('list', { name: 'Runs' }).getByRole('listitem');
  await expect(runs).toHaveText([/Stopped/, /Succeeded/]);
  await runs.last().getByText('Red it is').click();
  await button(page, 'Replay offline').click();
  await expect(page.getByText('Replay', { exact: true })).toBeVisible();
  await expect(page.getByRole('group', { name: 'Output', exact: true })).toHaveText('Red it is');
  await button(page, 'Save as test').click();
  await button(page.getByRole('dialog'), 'Save test').click();
  await tab(page, 'Tests');
  await button(page, 'Run tests').click();
  await expect(page.getByText(/^1 passed/)).toBeVisible();
});

test('a waiting turn is restored as interrupted, and deleting its conversation in another tab leaves nothing', async ({
  page,
  context,
  browser,
}) => {
  await openInPage(page, fileOf(chainOf([chat, ask('ask', 'Your card?'), post('pay', {}), say('Paid')])));
  await send(page, 'Buy it');
  await expect(question(page)).toBeVisible();
  const other = await context.newPage();
  await other.goto(page.url());
  await button(other, 'Chat').click();
  await expect(question(other)).toBeVisible();
  await question(page).getByLabel('answer').fill('half typed');
  await fromFlowMenu(page, 'Storage and backup');
  const backup = await downloaded(button(page, 'Back up everything'));

  const fresh = await browser.newPage();
  await fresh.goto(page.url().split('#')[0]);
  await saved(fresh);
  await dropFile(fresh, backup);
  await button(fresh, 'Restore').click();
  await expect(fresh.getByText('Backup restored')).toBeVisible();
  await fresh.goto(page.url());
  await expect(flowName(fresh)).toHaveValue('Main');
  await button(fresh, 'Chat').click();
  await button(answer(fresh), 'Resume').click();
  await button(fresh, 'Trust and run').click();
  await expect(question(fresh)).toBeVisible();
  await fresh.close();

  await button(other, 'Conversation menu').click();
  await other.getByRole('menuitem', { name: 'Delete' }).click();
  await button(other.getByRole('dialog'), 'Delete').click();
  await expect(button(page, '1 waiting')).toBeHidden();
  const tables = ['conversations', 'waiting', 'checkpoints'];
  await expect.poll(() => storedRecords(page, tables)).toEqual({ conversations: [], waiting: [], checkpoints: [] });
  await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).not.toContain('half typed');
  expect(sent()).toEqual([]);
});

test('a tab that closes during the change after an answer leaves the run interrupted', async ({ page, context }) => {
  shop.script([stall()]);
  await openInPage(page, fileOf(chainOf([ask('ask', 'How much?'), post('pay', { sum: '{{ask.answer}}' })])));
  await saved(page);
  await button(page, 'Run').click();
  await dialog(page).getByLabel('answer').fill('5');
  await page.keyboard.press('Enter');
  await expect.poll(sent).toEqual([{ sum: '5' }]);
  const [url, other] = [page.url(), await context.newPage()];
  await page.close();
  await other.goto(url);
  await button(other, 'Chat').click();
  await tab(other, 'Trace');
  await expect(other.getByRole('status').filter({ hasText: 'Interrupted' })).toBeVisible();
  await expect(button(other, '1 waiting')).toBeHidden();
  await button(other, 'Resume').click();
  await expect(other.getByRole('dialog')).toContainText('{"sum":"5"}');
  expect(sent()).toHaveLength(1);
});

test('a run and its re-run that both wait do not both send unasked', async ({ page }) => {
  await openInPage(page, fileOf(chainOf([ask('ask', 'Which one?', colour), post('pay', {})])));
  await button(page, 'Run').click();
  await button(dialog(page), 'Close').click();
  await page.getByRole('treeitem', { name: /^ask/ }).click();
  await button(page, 'Re-run from here').click();
  await button(dialog(page), 'Red').click();
  await expect(page.getByRole('status').filter({ hasText: 'Succeeded' })).toBeVisible();
  await button(page, '1 waiting').click();
  await page.getByRole('option').click();
  await button(dialog(page), 'Red').click();
  await expect(page.getByRole('dialog')).toContainText('POST');
  expect(sent()).toHaveLength(1);
});

test('rows wait while the others go on, and are answered after a reload', async ({ page }) => {
  const isBig = { id: 'big', kind: 'condition', config: { branches: [{ port: 'yes', code: 'return inputs.n > 1' }] } };
  const nodes = [
    input({ name: 'n', type: 'number' }),
    post('log', { n: '{{in.n}}' }),
    { ...isBig, inputs: { n: '{{in.n}}' } },
    ask('ask', 'Colour of {{in.n}}?', colour),
    output({ colour: '{{ask.colour}}' }),
    output({ colour: 'None' }, 'small'),
  ];
  await openInPage(page, fileOf(flowOf(nodes, ['in > log > big', 'big:yes > ask > out', 'big:else > small'])));
  await button(page, 'Chat').click();
  await tab(page, 'Batch');
  const file = { name: 'rows.csv', mimeType: 'text/csv', buffer: Buffer.from('n\n2\n3\n1\n') };
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: /^Drop a table/ }).click();
  await (await chooser).setFiles(file);
  await button(page, 'Run 3 rows').click();
  await expect(page.getByText('1 of 3 done')).toBeVisible();
  await expect(button(page, 'Stop batch')).toBeHidden();
  await page.reload();
  await expect(flowName(page)).toBeVisible();
  await button(page, '2 waiting').click();
  await page.getByRole('option', { name: /2 rows of a batch/ }).click();
  await button(dialog(page), 'Blue').click();
  await expect(dialog(page)).toContainText('Colour of 3?');
  await button(dialog(page), 'Cancel row').click();
  await expect(page.getByRole('rowgroup').getByRole('row')).toHaveText([/Blue/, /cancelled/, /None/]);
  expect(sent()).toHaveLength(3);
});
