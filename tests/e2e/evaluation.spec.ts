import { AxeBuilder } from '@axe-core/playwright';
import { expect, test, type Page } from '@playwright/test';
import { connectModel, trustImports } from '../support/connect-model.ts';
import { chainOf, fileOf, input, output } from '../support/flows.ts';
import { says, stall, startModelServer, type Responder } from '../support/model-server.ts';
import { button, flowName, openInPage, saved, storedRecords } from '../support/page.ts';

const nodes = [
  input({ name: 'word', required: true }),
  { id: 'ask', name: 'Ask', kind: 'llm', inputs: { prompt: '{{in.word}}' }, config: { systemPrompt: 'Shout it.' } },
  output({ answer: '{{ask.response}}' }),
];
const checks = [{ type: 'equals', field: 'answer', value: '{{row.expected}}' }];
const cases = ['a', 'b', 'c'].map((word) => ({ word, expected: word.toUpperCase() }));

const shout: Responder = ({ body }) => {
  const word: string = body.messages.at(-1).content;
  if (body.model === 'judge') return says('{"pass":false,"reason":"Too loud."}');
  return says(body.model === 'lazy' && word === 'b' ? word : word.toUpperCase());
};

async function begin(page: Page, respond: Responder, flow: object) {
  const server = await startModelServer(respond);
  page.on('close', () => void server.close());
  await connectModel(page, server);
  await trustImports(page);
  await openInPage(page, fileOf(flow));
  await button(page, 'Evaluate').click();
  return server;
}

async function chooseTable(page: Page, text: string) {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: /^Drop a table/ }).click(),
  ]);
  await chooser.setFiles({ name: 'rows.csv', mimeType: 'text/csv', buffer: Buffer.from(text) });
}

const tab = (page: Page, name: string) => page.getByRole('tab', { name, exact: true }).click();
const grid = (page: Page) => page.getByRole('table', { name: 'Cases by variants' });
const violations = async (page: Page) =>
  (await new AxeBuilder({ page }).analyze()).violations.map(({ id, nodes }) => [id, nodes[0].html]);

test('pasted cases compare two models, and a judge added later pays only for itself', async ({ page }) => {
  const server = await begin(page, shout, chainOf(nodes));
  await page.getByLabel('word of case 1').evaluate((box) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', 'Word\texpected\r\na\tA\r\nb\tB\r\nc\tC\r\n');
    box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  });
  await button(page, 'Check that answer equals the column expected').click();
  await button(page, 'Another model').click();
  await page.getByLabel('Model', { exact: true }).fill('lazy');
  await expect(page.getByText('6 runs', { exact: true })).toBeVisible();
  expect(await violations(page)).toEqual([]);
  await button(page, 'Start the evaluation').click();
  await expect(page.getByText('lazy and Draft differ, but it could be chance')).toBeVisible();
  await expect(page.getByText('Paid this time: unknown')).toBeVisible();
  await page.getByLabel('Got worse 1').check();
  await expect(grid(page).getByRole('button')).toHaveText(['B', 'b']);
  expect(await violations(page)).toEqual([]);

  await tab(page, 'Set up');
  await button(page, 'Remove lazy').click();
  await button(page, 'Let a model judge').click();
  await page.getByLabel('What a good answer does').fill('It is calm.');
  await page.getByLabel('Model', { exact: true }).fill('judge');
  await expect(page.getByText('3 answered already')).toBeVisible();
  await button(page, 'Start the evaluation').click();
  await expect(page.getByText('0 of 3 passed')).toBeVisible();
  expect(server.requests.slice(6).map(({ body }) => body.model)).toEqual(['judge', 'judge', 'judge']);
  await grid(page).getByRole('button').first().click();
  await expect(page.getByText('The judge failed it: Too loud.')).toBeVisible();
  await button(page, 'Overrule: pass it').click();
  await expect(page.getByText('1 of 3 passed')).toBeVisible();

  await saved(page);
  await page.reload();
  await button(page, 'Evaluate').click();
  await expect(page.getByText('1 of 3 passed')).toBeVisible();
  await grid(page).getByRole('button').first().click();
  await page.getByRole('treeitem', { name: /Ask/ }).click();
  await button(page, 'Edit prompt and fork').click();
  await page.getByRole('dialog').getByLabel('System prompt').fill('Whisper it.');
  await button(page, 'Run fork').click();
  await expect(page.getByRole('tabpanel', { name: 'Trace' }).getByRole('status').first()).toHaveText('Succeeded');
  expect(server.requests.at(-1)?.body.messages.map(({ content }: any) => content)).toEqual(['Whisper it.', 'a']);
  await tab(page, 'Over time');
  await expect(page.getByRole('list', { name: 'Over time' }).getByRole('listitem')).toHaveCount(2);
});

test('an evaluation goes on after a reload and after Stop, and asks nothing twice', async ({ page }) => {
  const respond: Responder = (request, index) => (index === 1 || index === 3 ? stall() : shout(request, index));
  const server = await begin(page, respond, chainOf(nodes, { evaluation: { checks, cases } }));
  await page.getByLabel('At a time').fill('1');
  await button(page, 'Start the evaluation').click();
  await expect(page.getByText('1 of 3 done')).toBeVisible();
  await expect.poll(async () => (await storedRecords(page, ['answers'])).answers).toHaveLength(1);
  await page.reload();
  await expect.poll(() => server.requests).toHaveLength(4);
  await button(page.getByRole('region', { name: 'Evaluation' }), 'Stop').click();
  await button(page, 'Go on').click();
  await expect(page.getByText('3 of 3 passed')).toBeVisible();
  expect(server.requests.map(({ body }) => body.messages.at(-1).content).join('')).toBe('abbcc');
  await expect(page.getByText('Requests reused')).toBeHidden();
});

test('a change is held back until it has a stub, and is sent only when the user agrees', async ({ page }) => {
  let sent = 0;
  await page.route('https://shop.test/**', (route) => (sent++, route.fulfill({ json: { id: 'A' } })));
  const post = { id: 'post', kind: 'http', config: { method: 'POST', url: 'https://shop.test/{{in.word}}' } };
  const flow = [nodes[0], post, output({ answer: '{{post.body.id}}' })];
  await begin(page, shout, chainOf(flow, { evaluation: { checks, cases } }));
  await button(page, 'Start the evaluation').click();
  await expect(page.getByText('3 errors')).toBeVisible();
  await grid(page).getByRole('button').first().click();
  await button(page, 'Write a stub').click();
  await page.getByLabel('Stub for post').fill('{"id": "{{row.expected}}"}');
  await button(page, 'Start the evaluation').click();
  await expect(page.getByText('3 of 3 passed')).toBeVisible();
  await grid(page).getByRole('button').first().click();
  await page.getByRole('treeitem', { name: /post/ }).click();
  await button(page, 'Re-run from here').click();
  await button(page.getByRole('dialog'), 'Cancel').click();
  await tab(page, 'Set up');
  await page.getByLabel('Really send').check();
  await button(page, 'Start the evaluation').click();
  await expect(page.getByRole('dialog')).toContainText('post will change real data, in up to 3 runs');
  expect(sent).toBe(0);
  await button(page.getByRole('dialog'), 'Really send').click();
  await expect(page.getByText('1 of 3 passed')).toBeVisible();
  await tab(page, 'Set up');
  await page.getByLabel('Ask everything anew').check();
  await button(page, 'Start the evaluation').click();
  await button(page.getByRole('dialog'), 'Really send').click();
  await expect(page.getByText('Requests reused: 3')).toBeVisible();
  expect(sent).toBe(3);
});

test('a run and a table become cases, and publishing offers to compare', async ({ page }) => {
  const word = input({ name: 'word', default: 'x' });
  await begin(page, shout, chainOf([word, ...nodes.slice(1)], { evaluation: { checks } }));
  await button(page, 'Run').click();
  await button(page, 'Add to the evaluation’s cases').click();
  await expect(page.getByLabel('expected of case 1')).toHaveValue('X');
  await button(page, 'Import a table').click();
  await chooseTable(page, 'text,expected\ny,Y\nz,Z');
  await page.getByRole('dialog').getByLabel('word').selectOption({ label: 'text' });
  await button(page, 'Add 2 cases').click();
  await expect(page.getByLabel('word of case 3')).toHaveValue('z');

  await page.getByRole('button', { name: /^Publish/ }).click();
  await button(page.getByRole('dialog'), 'Close').first().click();
  await flowName(page).fill('Changed');
  await flowName(page).press('Enter');
  await button(page, 'Publish').click();
  await button(page.getByRole('dialog'), 'Compare').click();
  await button(page, 'Start the evaluation').click();
  await expect(page.getByText('Draft and Version 1 pass the same cases')).toBeVisible();
});

test('a chat turn becomes a case, and so does a table in Batch, which shows what it spent', async ({ page }) => {
  const chat = [
    { id: 'chat', kind: 'chat-trigger' },
    { ...nodes[1], inputs: { prompt: '{{chat.message}}' } },
    nodes[2],
  ];
  await begin(page, shout, chainOf(chat));
  await button(page, 'Chat').click();
  await page.getByRole('textbox', { name: 'Message', exact: true }).fill('hi');
  await page.keyboard.press('Enter');
  await button(page, 'Add to the evaluation’s cases').click();
  await expect(page.getByLabel('message of case 1')).toHaveValue('hi');
  await expect(page.getByLabel('expected of case 1')).toHaveValue('HI');

  await tab(page, 'Batch');
  await chooseTable(page, 'message,expected\ny,Y\nz,Z');
  await button(page, 'Run 2 rows').click();
  await expect(page.getByText('30 tokens · cost unknown')).toBeVisible();
  await button(page, 'New batch').click();
  await chooseTable(page, 'message,expected\ny,Y');
  await button(page, 'Use as cases, and check the answers').click();
  await expect(page.getByLabel('expected of case 2')).toHaveValue('Y');
});
