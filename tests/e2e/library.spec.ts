import { randomBytes } from 'node:crypto';
import { expect, test, type Page } from '@playwright/test';
import { chainOf, fileOf, flowOf, prompt, subflowOf } from '../support/flows.ts';
import {
  button,
  dismiss,
  dropFile,
  exported,
  flowName,
  fromFlowMenu,
  libraryEntry,
  openInPage,
  saved,
  storedRecords,
} from '../support/page.ts';
import { expectAccessibleDialog } from '../support/accessible-dialog.ts';

const call = (id: string, config: object) => ({ id, kind: 'subflow', config });
const caller = chainOf([call('call', { subflowId: 'sub' })], { id: 'caller', name: 'Caller' });
const sub = subflowOf('sub', [], [prompt('text', 'one')], { text: '{{text.text}}' });

async function replaceDraft(page: Page, flow: object) {
  await dropFile(page, fileOf({ ...flow, published: undefined }));
  await button(page, 'Replace my draft').click();
  await dismiss(page.getByRole('status').filter({ hasText: /^Imported/ }));
}

test.describe('in Chinese', () => {
  test.use({ locale: 'zh-CN' });
  test('the first visit opens the currency template in the browser’s language, once', async ({ page }) => {
    await page.goto('./');
    await expect(flowName(page)).toHaveValue('汇率换算');
    await page.goto('./');
    await saved(page);
    expect((await storedRecords(page)).flows).toHaveLength(1);
  });
});

test('templates, the address, search, folders, duplicate and the trash', async ({ page }) => {
  await page.goto('./');
  await fromFlowMenu(page, 'Templates');
  await expect(page.getByRole('dialog').locator('li svg rect').first()).toBeVisible();
  await expectAccessibleDialog(page);
  await page.getByRole('button', { name: /^Order support/ }).click();
  await expect(flowName(page)).toHaveValue('Order support');
  await (await libraryEntry(page, 'Order validator v1')).click();
  await expect(button(page, 'Published v1')).toBeVisible();
  await page.reload();
  await expect(flowName(page)).toHaveValue('Order validator');
  await page.goBack();
  await expect(flowName(page)).toHaveValue('Order support');

  await fromFlowMenu(page, 'Duplicate flow');
  await expect(flowName(page)).toHaveValue('Order support (copy)');
  const copy = await libraryEntry(page, 'Order support (copy)');
  await copy.click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'New folder…' }).click();
  await page.getByRole('textbox', { name: 'Folder name' }).fill('Shop');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: /^Shop/ }).click();
  await expect(copy).toBeHidden();
  await page.getByRole('searchbox', { name: 'Search flows' }).fill('COPY order');
  await expect(page.getByRole('list', { name: 'Flows' }).getByRole('link')).toHaveText(['Order support (copy)']);

  await fromFlowMenu(page, 'Move to trash');
  await expect(flowName(page)).toHaveValue('Order support');
  await copy.click();
  await expect(page.getByText('This flow is in the trash')).toBeVisible();
  await button(page, 'Restore').click();
  await expect(page.getByRole('button', { name: /^Shop/ })).toBeVisible();

  await fromFlowMenu(page, 'Move to trash');
  await expect(flowName(page)).toHaveValue('Order support');
  await button(page, 'Actions for Trash').click();
  await page.getByRole('menuitem', { name: 'Empty the trash' }).click();
  await button(page, 'Delete forever').click();
  await expect(page.getByText('No flow matches')).toBeVisible();
  expect((await storedRecords(page)).drafts).toHaveLength(3);
});

test('publishing refuses problems, names callers before breaking them, compares and restores', async ({ page }) => {
  await openInPage(page, fileOf(caller, sub));
  await (await libraryEntry(page, 'sub v1')).click();
  await expect(flowName(page)).toHaveValue('sub');
  await replaceDraft(page, subflowOf('sub', [], [], { text: '{{gone.text}}' }));
  await expect(button(page, 'Changed since v1')).toBeVisible();
  await button(page, 'Publish').click();
  await expect(page.getByRole('dialog', { name: '“sub” cannot be published yet' })).toContainText('gone');
  await page.keyboard.press('Escape');

  await replaceDraft(
    page,
    subflowOf('sub', [{ name: 'n', type: 'number' }], [prompt('text', 'two')], { text: '{{text.text}}' }),
  );
  await button(page, 'Publish').click();
  await expect(page.getByRole('dialog')).toContainText('Fields change: n.');
  await expect(page.getByRole('list', { name: 'Used by' })).toHaveText('Caller draft');
  await button(page, 'Publish anyway').click();
  await button(page, 'Done').click();
  await button(page, 'Published v2').click();
  await page.getByRole('button', { name: /^Version 2/ }).click();
  await expect(page.locator('del').last()).toContainText('one');
  await expect(page.locator('ins').last()).toContainText('two');
  await expectAccessibleDialog(page);

  await page.getByRole('button', { name: /^Version 1/ }).click();
  await button(page, 'Restore as draft').click();
  await button(page, 'Changed since v2').click();
  await page.getByRole('combobox', { name: 'Compared with' }).selectOption('Version 1');
  await expect(page.getByText('No differences')).toBeVisible();

  await button(page, 'Unpublish').click();
  const question = page.getByRole('dialog', { name: 'Unpublish “sub”?' });
  await expect(question).toContainText('Caller');
  await question.getByRole('button', { name: 'Unpublish' }).click();
  await expect(page.getByText('Unpublished')).toBeVisible();
  await page.keyboard.press('Escape');
  await (await libraryEntry(page, 'Caller')).click();
  await expect(flowName(page)).toHaveValue('Caller');
  expect(JSON.parse(await exported(page)).flows).toHaveLength(1);
});

test('a version is not restored into the flow that Back has opened meanwhile', async ({ page }) => {
  await openInPage(page, fileOf(caller, sub));
  await (await libraryEntry(page, 'sub v1')).click();
  await expect(flowName(page)).toHaveValue('sub');
  await flowName(page).fill('Changed');
  await button(page, 'Changed since v1').click();
  await page.getByRole('button', { name: /^Version 1/ }).click();
  await button(page, 'Restore as draft').click();
  const question = page.getByRole('dialog', { name: /^Replace the draft/ });
  await expect(question).toBeVisible();
  await page.goBack();
  await expect(page).toHaveTitle(/^Caller/);
  await button(question, 'Restore as draft').click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expect(flowName(page)).toHaveValue('Caller');
});

test('export then import is the identity, with a byte-order mark, CRLF and a wrong extension', async ({
  page,
  browser,
}) => {
  const main = chainOf([
    call('pinned', { subflowId: 'sub', version: 2 }),
    call('latest', { subflowId: 'sub' }),
    { id: 'odd', kind: 'future', later: [1] },
  ]);
  await openInPage(page, fileOf(main, { ...sub, version: 2 }, { ...sub, version: 5, description: '五' }));
  await fromFlowMenu(page, 'Export');
  await expect(page.getByRole('tabpanel', { name: 'Shell' })).toContainText('tabloom run main.tabloom.json');
  await expectAccessibleDialog(page);
  await page.keyboard.press('Escape');
  const text = await exported(page);
  expect(JSON.parse(text).flows.map(({ version }: any) => version)).toEqual([undefined, 2, 5]);

  const other = await browser.newPage();
  await other.goto(page.url().split('#')[0]);
  const [picker] = await Promise.all([other.waitForEvent('filechooser'), fromFlowMenu(other, 'Import')]);
  await picker.setFiles({
    name: 'flow.txt',
    mimeType: 'text/plain',
    buffer: Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  });
  await expect(flowName(other)).toHaveValue('Main');
  expect(await exported(other)).toBe(text);
  await other.close();
});

test('a bad file gets its cause and place, and changes nothing', async ({ page }) => {
  await page.goto('./');
  await saved(page);
  const before = await storedRecords(page);
  const files: [object | string, RegExp][] = [
    ['', /is empty/],
    [JSON.stringify(fileOf(caller), null, 2).slice(0, 90), /cut off.*line \d/],
    [{ nodes: [], connections: {} }, /from n8n/],
    ['app:\n  mode: workflow\nkind: app\n', /from Dify/],
    [{ ...fileOf(caller), version: 99 }, /newer/],
    [fileOf(caller, flowOf([prompt('twin'), prompt('twin')])), /Main.*twin|twin.*Main/],
    [fileOf(caller, flowOf([prompt('a')], ['a > nowhere'])), /Main.*nowhere|nowhere.*Main/],
  ];
  for (const [index, [content, cause]] of files.entries()) {
    await dropFile(page, content, `${index}.json`);
    await expect(page.getByRole('alert').filter({ hasText: `“${index}.json” was not imported` })).toContainText(cause);
  }
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(51 * 2 ** 20)], 'huge.json'));
    dispatchEvent(new DragEvent('drop', { dataTransfer }));
  });
  await expect(page.getByText('the limit is 50 MB')).toBeVisible();
  expect(await storedRecords(page)).toEqual(before);
});

test('a share link opens as an untrusted import that contacts no one, and a large flow says it is too large', async ({
  page,
  browser,
  baseURL,
}) => {
  const request = { id: 'get', kind: 'http', config: { url: `${baseURL}never-asked` } };
  await openInPage(page, fileOf(chainOf([request, call('call', { subflowId: 'sub' })]), sub));
  await fromFlowMenu(page, 'Share link');
  const link = await page.getByRole('textbox', { name: 'Link' }).inputValue();
  await page.keyboard.press('Escape');

  const other = await browser.newPage();
  const asked: string[] = [];
  other.on('request', (sent) => asked.push(sent.url()));
  await other.goto(link);
  await expect(flowName(other)).toHaveValue('Main');
  await expect(other).toHaveURL(`${baseURL}#flow=main`);
  expect(await exported(other)).toBe(await exported(page));
  expect((await storedRecords(other)).flows.filter(({ untrusted }) => untrusted).map(({ id }) => id)).toEqual([
    'main',
    'sub',
  ]);
  expect(asked.filter((url) => !url.startsWith(baseURL!) || url.includes('never-asked'))).toEqual([]);
  await other.goto(link.slice(0, -9));
  await expect(other.getByRole('alert')).toContainText('cut off or damaged');
  await other.close();

  await openInPage(page, fileOf(chainOf([prompt('a', randomBytes(60_000).toString('hex'))], { id: 'large' })));
  await fromFlowMenu(page, 'Share link');
  await expect(page.getByRole('dialog')).toContainText('too large for a link');
});

test('publishing offers to run the saved tests first', async ({ page }) => {
  await page.goto('./');
  await button(page, 'Run').click();
  await button(page, 'Save as test').click();
  await page.getByRole('dialog').getByRole('button', { name: /^Save/ }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await button(page, 'Publish').click();
  await page
    .getByRole('dialog', { name: 'Run the tests before publishing?' })
    .getByRole('button', { name: 'Run tests' })
    .click();
  await button(page, 'Done').click();
  await expect(button(page, 'Published v1')).toBeVisible();
});
