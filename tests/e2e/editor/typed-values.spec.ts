// What the user types in the inspector is kept as meant, or marked.
import { expect, test, type Page } from '@playwright/test';
import { chainOf, code, fileOf, input, prompt } from '../../support/flows.ts';
import { button, openInPage, saved, storedRecords } from '../../support/page.ts';

const box = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });

async function inspect(page: Page, node: any, ...others: object[]) {
  await openInPage(page, fileOf(chainOf([input(), node, ...others])));
  await page.locator(`[data-node="${node.id}"]`).dispatchEvent('click');
}

async function storedNode(page: Page, id: string) {
  await saved(page);
  const { drafts } = await storedRecords(page, ['drafts']);
  return drafts.flatMap(({ text }) => JSON.parse(text).flows[0].nodes).find((node) => node.id === id);
}

test('a decimal comma is read, and a number out of range is not applied', async ({ page }) => {
  await inspect(page, { id: 'ask', kind: 'llm', inputs: { prompt: 'Hi' } });
  const temperature = page.getByRole('spinbutton', { name: 'Temperature' });
  await temperature.pressSequentially('0,3');
  await temperature.blur();
  await expect.poll(async () => (await storedNode(page, 'ask')).config.temperature).toBe(0.3);
  await temperature.selectText();
  await temperature.pressSequentially('15');
  await temperature.blur();
  await expect(page.getByRole('alert')).toContainText('At most 2.');
  await expect.poll(async () => (await storedNode(page, 'ask')).config.temperature).toBe(0.3);
});

test('a branch keeps its code while it uses rules', async ({ page }) => {
  await inspect(page, { id: 'if', kind: 'condition', config: { branches: [{ port: 'yes', code: 'return 2 > 1' }] } });
  const mode = page.getByRole('combobox').filter({ has: page.locator('option[value=code]') });
  await mode.selectOption('any');
  await expect(page.getByText('return 2 > 1')).toHaveCount(0);
  await mode.selectOption('code');
  await expect(page.locator('.cm-content')).toHaveText('return 2 > 1');
});

test('mistakes in a script are marked once typing pauses', async ({ page }) => {
  await inspect(page, code('sum', 'return inputs.total', { inputs: { total: 1 } }));
  const script = box(page, 'JavaScript');
  await script.press('End');
  await script.pressSequentially(' + inputs.nope;');
  await expect(script.locator('.cm-mark-error')).toHaveText('inputs.nope');
  await script.pressSequentially(' ]');
  await expect(script.locator('.cm-lintRange-error').last()).toHaveText(']');
});

test('after a click on a card, cut takes the card and leaves the selected text', async ({ page }) => {
  await inspect(page, prompt('note', 'Keep this'));
  await box(page, 'Template').press('ControlOrMeta+a');
  await page.locator('[data-node="note"]').click();
  await page.keyboard.press('ControlOrMeta+x');
  await expect(page.locator('[data-node="note"]')).toHaveCount(0);
  await page.keyboard.press('ControlOrMeta+z');
  await expect.poll(async () => (await storedNode(page, 'note'))?.config.template).toBe('Keep this');
});

test('retrying a change that timed out is a switch', async ({ page }) => {
  await inspect(page, { id: 'post', kind: 'http', config: { method: 'POST' }, retry: { times: 2 } });
  await page.getByText('Advanced', { exact: true }).click();
  await page.getByRole('switch', { name: 'Also retry a change that timed out' }).click();
  await expect.poll(async () => (await storedNode(page, 'post')).retry).toMatchObject({ times: 2, unsafe: true });
});

test('a node sends a chosen credential and a completed one, whose dialogs survive a stray click', async ({
  page,
  baseURL,
}) => {
  const sent: object[] = [];
  await page.route('**/orders?*', (route) => {
    const request = route.request();
    sent.push({ query: new URL(request.url()).search, authorization: request.headers().authorization });
    return route.fulfill({ json: {} });
  });
  await inspect(page, { id: 'get', kind: 'http', config: { url: new URL('orders?key=', baseURL).href } });
  const dialog = page.getByRole('dialog');
  for (const name of ['shop', 'user']) {
    await page.getByRole('combobox', { name: 'Credential' }).selectOption(' new');
    await dialog.getByLabel('Name', { exact: true }).fill(name);
    await dialog.getByLabel('Secret', { exact: true }).fill(`${name}-7f3a91c2`);
    await page.mouse.click(3, 3);
    await button(dialog, 'Save').click();
    await expect(dialog).toHaveCount(0);
  }
  await box(page, 'URL').press('ControlOrMeta+End');
  await box(page, 'URL').pressSequentially('{{cred');
  await page.getByRole('option', { name: 'credentials.shop' }).click();
  await button(page, 'Run').click();
  await button(page, 'Trust and run').click();
  await expect.poll(() => sent).toEqual([{ query: '?key=shop-7f3a91c2', authorization: 'Bearer user-7f3a91c2' }]);
});
