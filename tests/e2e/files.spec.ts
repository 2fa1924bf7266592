import { readFileSync } from 'node:fs';
import { expect, test, type Locator, type Page } from '@playwright/test';
import { connectModel, trustImports } from '../support/connect-model.ts';
import { agent, chainOf, code, fileOf, input, output } from '../support/flows.ts';
import { says, startModelServer } from '../support/model-server.ts';
import { button, downloaded, exported, openInPage, runsStored, saved, storedRecords } from '../support/page.ts';

const picture = {
  name: 'scan.png',
  mimeType: 'image/png',
  buffer: readFileSync('public/samples/invoices/invoice.png'),
};
const textFile = (name: string, text: string, mimeType = 'text/plain') => ({
  name,
  mimeType,
  buffer: Buffer.from(text),
});
const chat = { id: 'chat', kind: 'chat-trigger' };
const message = (page: Page) => page.getByRole('textbox', { name: 'Message', exact: true });
const answer = (page: Page) => page.getByRole('article', { name: 'Answer' }).last();
const storedCount = async (page: Page) => (await storedRecords(page, ['files'])).files.length;

async function choose(opener: Locator, ...files: (typeof picture)[]) {
  const [chooser] = await Promise.all([opener.page().waitForEvent('filechooser'), opener.click()]);
  await chooser.setFiles(files);
}

async function openChat(page: Page, nodes: object[]) {
  await trustImports(page);
  await openInPage(page, fileOf(chainOf(nodes)));
  await showChat(page);
}

async function showChat(page: Page) {
  await button(page, 'Run').or(button(page, 'Chat')).first().click();
  await expect(message(page)).toBeVisible();
}

/** Drops or pastes files, each of so many bytes. */
function give(target: Locator, how: 'drop' | 'paste', sizes: Record<string, number>) {
  return target.evaluate(
    (element, [how, sizes]) => {
      const data = new DataTransfer();
      for (const [name, size] of Object.entries(sizes)) data.items.add(new File([new Uint8Array(size)], name));
      const init = { dataTransfer: data, clipboardData: data, bubbles: true, cancelable: true };
      element.dispatchEvent(how === 'drop' ? new DragEvent(how, init) : new ClipboardEvent(how, init));
    },
    [how, sizes] as const,
  );
}

test('an attachment reaches the model after a reload, again when regenerated, and travels with its test', async ({
  page,
  browser,
}) => {
  const model = await startModelServer((_request, index) => says(`Seen ${index}.`));
  await connectModel(page, model);
  const reader = agent([], {}, { inputs: { prompt: '{{chat.message}}' } });
  await openChat(page, [chat, reader, output({ text: '{{agent.response}}' })]);
  await choose(button(page, 'Attach files'), picture);
  await expect(page.getByText('No node reads attached files')).toBeVisible();
  await page.getByRole('button', { name: /^Give them to/ }).click();
  await expect(page.getByText('No node reads attached files')).toBeHidden();
  await saved(page);

  await page.reload();
  await showChat(page);
  await expect(button(page, 'Preview scan.png').locator('img')).toHaveJSProperty('naturalWidth', 642);
  await button(page, 'Send').click();
  await expect(answer(page)).toContainText('Seen 0.');
  await expect(button(page, 'Remove scan.png')).toBeHidden();
  await button(page, 'Regenerate').click();
  await expect(answer(page)).toContainText('Seen 1.');
  await runsStored(page);
  await page.reload();
  await showChat(page);
  await message(page).fill('And now?');
  await button(page, 'Send').click();
  await expect(answer(page)).toContainText('Seen 2.');
  for (const { body } of model.requests) expect(JSON.stringify(body)).toContain(picture.buffer.toString('base64'));
  expect(await storedCount(page)).toBe(1);

  await button(page, 'Conversation menu').click();
  await page.getByRole('menuitem', { name: 'Save as test' }).click();
  await button(page, 'Save test').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  const file = await exported(page);
  await model.close();

  const other = await browser.newPage();
  await trustImports(other);
  await openInPage(other, JSON.parse(file));
  expect(await storedCount(other)).toBe(1);
  expect(await exported(other)).toBe(file);
  await other.close();
});

test('drop and paste keep to the limits, and another tab sweeps only what nothing holds', async ({ page, context }) => {
  await openChat(page, [chat, output({ files: '{{chat.files}}' })]);
  await give(message(page), 'paste', { 'huge.bin': 51 * 2 ** 20, 'kept.bin': 100 });
  await expect(page.getByRole('alert')).toContainText('"huge.bin" is larger than the limit of 50 MB');
  await give(message(page), 'drop', Object.fromEntries(Array.from({ length: 20 }, (_, at) => [`${at}.bin`, 1])));
  await expect(page.getByRole('alert')).toContainText('At most 20 files go together. Not added: 19.bin.');
  expect(await storedCount(page)).toBe(2);

  // Only the first tab's locks now say that the files are in use.
  await page.evaluate(() => {
    for (const key of Object.keys(localStorage)) if (key.startsWith('tabloom.chat.')) localStorage.removeItem(key);
  });
  const second = await context.newPage();
  await second.goto(page.url());
  await showChat(second);
  await choose(button(second, 'Attach files'), textFile('gone.txt', 'gone'));
  await button(second, 'Remove gone.txt').click();
  await expect.poll(() => storedCount(second)).toBe(2);
  await button(page, 'Remove kept.bin').click();
  await expect.poll(() => storedCount(second)).toBe(1);
});

test('a form takes a file, an output gives one, and no address renders HTML or SVG', async ({ page }) => {
  await page.addInitScript(() => {
    const create = URL.createObjectURL.bind(URL);
    const types: string[] = ((window as any).blobTypes = []);
    URL.createObjectURL = (blob: any) => (types.push(blob.type), create(blob));
  });
  const markup = '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>';
  const nodes = [
    input({ name: 'drawing', type: 'file', required: true }),
    code('make', `return new File(['<h1>Hi</h1>'], 'page.html', { type: 'text/html' })`),
    output({ drawing: '{{in.drawing}}', page: '{{make}}' }),
  ];
  await trustImports(page);
  await openInPage(page, fileOf(chainOf(nodes)));
  await button(page, 'Run').click();
  const dialog = page.getByRole('dialog');
  await choose(dialog.getByRole('button', { name: /^Choose a file/ }), textFile('logo.svg', markup, 'image/svg+xml'));
  await expect(button(dialog, 'Remove logo.svg')).toBeVisible();
  await button(dialog, 'Run').click();

  const trace = page.getByRole('tabpanel', { name: 'Trace' });
  expect(await downloaded(button(trace, 'Download page.html'))).toBe('<h1>Hi</h1>');
  await button(trace, 'Preview logo.svg').click();
  await expect(dialog.locator('pre')).toHaveText(markup);
  expect(await downloaded(button(dialog, 'Download'))).toBe(markup);
  const types = await page.evaluate(() => (window as any).blobTypes);
  expect(types).toEqual(['application/octet-stream', 'application/octet-stream']);
});

test('the files of a form and a run go while the tab is open, once nothing refers to them', async ({ page }) => {
  await page.clock.install();
  const countLater = async () => (await page.clock.runFor(4000), storedCount(page));
  const nodes = [
    input({ name: 'note', type: 'file', required: true }),
    code('make', `return new File(['x'], 'x.txt')`),
  ];
  await trustImports(page);
  await openInPage(page, fileOf(chainOf([...nodes, output({ made: '{{make}}' })])));
  await button(page, 'Run').click();
  const dialog = page.getByRole('dialog');
  await choose(dialog.getByRole('button', { name: /^Choose a file/ }), textFile('wrong.txt', 'wrong'));
  await button(dialog, 'Remove wrong.txt').click();
  await choose(dialog.getByRole('button', { name: /^Choose a file/ }), textFile('right.txt', 'right'));
  await expect(button(dialog, 'Remove right.txt')).toBeVisible();
  await expect.poll(countLater).toBe(1);
  await button(dialog, 'Run').click();
  const trace = page.getByRole('tabpanel', { name: 'Trace' });
  await expect(button(trace, 'Download x.txt')).toBeVisible();
  expect([await countLater(), await countLater(), await countLater()]).toEqual([2, 2, 2]);

  await page.getByRole('tab', { name: 'History' }).click();
  await page.getByRole('button', { name: /^Clear/ }).click();
  await dialog.getByRole('button', { name: /^Clear/ }).click();
  // The Trace tab still shows the run.
  expect([await countLater(), await countLater(), await countLater()]).toEqual([2, 2, 2]);
  await button(page, 'Flow menu').click();
  await page.getByRole('menuitem', { name: 'New flow' }).click();
  await expect.poll(countLater).toBe(0);
});

test('a waiting run keeps its files through a reload and a sweep, and a pin outlasts its run', async ({ page }) => {
  const fields = [{ name: 'proof', type: 'file', required: true }];
  const ask = { id: 'ask', kind: 'ask', inputs: { question: 'Any proof?' }, config: { fields } };
  await openChat(page, [chat, ask, output({ first: '{{chat.files[0].base64}}', second: '{{ask.proof.base64}}' })]);
  await choose(button(page, 'Attach files'), textFile('claim.txt', 'my claim'), textFile('slip.txt', 'slip'));
  await button(page, 'Remove slip.txt').click();
  await button(page, 'Send').click();
  await choose(page.getByRole('button', { name: /^Choose a file/ }), textFile('proof.txt', 'proof'));
  await expect(button(page, 'Remove proof.txt')).toBeVisible();

  await page.reload();
  await showChat(page);
  await expect.poll(() => storedCount(page)).toBe(2);
  await button(page.getByRole('group', { name: 'A question for you' }), 'Submit').click();
  await expect(answer(page)).toContainText(btoa('my claim'));
  await expect(answer(page)).toContainText(btoa('proof'));

  await page.locator('[data-node=ask]').click();
  await button(page, 'Pin output').click();
  await button(page, 'Conversation menu').click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await button(page.getByRole('dialog'), 'Delete').click();
  await page.getByRole('tab', { name: 'History' }).click();
  await page.getByRole('button', { name: /^Clear/ }).click();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Clear/ })
    .click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await page.reload();
  await expect.poll(() => storedCount(page)).toBe(1);
  await page.locator('[data-node=ask]').click();
  expect(await downloaded(button(page, 'Download proof.txt').first())).toBe('proof');
});
