import AxeBuilder from '@axe-core/playwright';
import { expect, test, type Page } from '@playwright/test';
import { button } from '../../support/page.ts';

const agent = (page: Page) => page.locator('[data-node=agent]');
const violations = async (page: Page) =>
  (await new AxeBuilder({ page }).analyze()).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);

test.beforeEach(async ({ page }) => {
  await page.goto('./');
  await expect(agent(page)).toBeVisible();
});

test('a menu works by keyboard, closes from its own button, and gives the focus back', async ({ page }) => {
  const trigger = page.locator('header [aria-haspopup=menu]').first();
  const menu = page.getByRole('menu');
  await trigger.press('Enter');
  await expect(menu).toBeVisible();
  await expect(page.locator('[role=menu]:focus-within')).toBeVisible();
  await page.keyboard.press('End');
  await expect(page.getByRole('menuitem').last()).toBeFocused();
  expect(await violations(page)).toEqual([]);
  await page.keyboard.press('Escape');
  await expect(menu).toBeHidden();
  await expect(trigger).toBeFocused();

  await trigger.click();
  await expect(page.locator('[role=menu]:focus-within')).toBeVisible();
  await page.keyboard.press('Tab');
  await expect(menu).toBeHidden();
  await expect(page.locator('header:focus-within')).toBeVisible();

  await trigger.click();
  await expect(menu).toBeVisible();
  await trigger.click();
  await expect(menu).toBeHidden();

  await trigger.click();
  await page.getByRole('menuitem', { name: 'Export' }).first().click();
  await expect(page.getByRole('dialog')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(trigger).toBeFocused();

  await agent(page).click({ button: 'right', position: { x: 60, y: 15 } });
  await page.getByRole('menuitem', { name: 'Duplicate' }).hover();
  await page.mouse.move(300, 800);
  await expect(menu).toBeVisible();
  await page.mouse.click(300, 800);
  await expect(menu).toBeHidden();
});

test('a picker leaves Enter and Escape to an input method, and picks by keyboard', async ({ page }) => {
  await agent(page).click({ position: { x: 60, y: 15 } });
  await button(page, 'Add tool').last().click();
  const picker = page.getByRole('dialog');
  const search = picker.getByRole('combobox');
  await expect(search).toBeFocused();
  expect(await violations(page)).toEqual([]);

  const session = await page.context().newCDPSession(page);
  await session.send('Input.imeSetComposition', { text: 'dai', selectionStart: 3, selectionEnd: 3 });
  for (const key of ['Enter', 'Escape'])
    await session.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key, windowsVirtualKeyCode: 229 });
  await session.send('Input.insertText', { text: '代码' });
  await expect(search).toHaveValue('代码');

  await search.fill('http');
  await page.keyboard.press('Enter');
  await expect(picker).toBeHidden();
  await expect(page.getByRole('textbox', { name: 'URL' })).toBeVisible();

  await button(page, 'Command palette').click();
  await picker.getByRole('combobox').fill('nothing is called this');
  await expect(picker).toContainText('Nothing matches');
  await page.keyboard.press('Escape');
  await expect(picker).toBeHidden();
});

test('in a dialog, a menu and a toast take clicks, and Escape closes the menu alone', async ({ page }) => {
  await button(page, 'Run').click();
  await button(page, 'Save as test').click();
  await expect(button(page, 'Add check')).toBeVisible();
  await button(page, 'Add check').click();
  await expect(page.locator('[role=menu]:focus-within')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('menu')).toBeHidden();
  await expect(button(page, 'Add check')).toBeFocused();

  const checks = page.getByRole('dialog').getByRole('listitem');
  const before = await checks.count();
  await button(page, 'Add check').click();
  await page.getByRole('menuitem').last().click();
  await expect(checks).toHaveCount(before + 1);

  await page.evaluate(() => dispatchEvent(Object.assign(new Event('vite:preloadError'), { payload: new Error() })));
  const toast = page.getByRole('alert').filter({ hasText: 'could not be loaded' });
  await expect(toast).toBeVisible();
  expect(await violations(page)).toEqual([]);
  await button(toast, 'Dismiss').click();
  await expect(toast).toBeHidden();
  await expect(page.getByRole('dialog')).toBeVisible();
});
