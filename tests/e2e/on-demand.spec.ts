import { expect, test } from '@playwright/test';
import { button, flowName, holdTimers } from '../support/page.ts';

const palette = '**/dialogs-*.js';

test('a dialog, the inspector and its editors show as soon as they have loaded, without a timer', async ({ page }) => {
  await page.clock.install();
  await page.goto('./');
  await expect(page.locator('[data-node="agent"]')).toBeVisible();
  await holdTimers(page);
  await page.locator('[data-node="agent"]').dispatchEvent('click');
  await expect(page.getByRole('textbox', { name: 'System prompt' })).toBeVisible();
  await page.keyboard.press('ControlOrMeta+k');
  await expect(page.getByRole('dialog')).toBeVisible();
});

test('a dialog asked for twice while it loads opens once', async ({ page }) => {
  let arrive!: () => void;
  const arrived = new Promise<void>((resolve) => (arrive = resolve));
  await page.route(palette, (route) => arrived.then(() => route.continue()));
  await page.goto('./');
  await expect(flowName(page)).toBeVisible();
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.press('ControlOrMeta+k');
  arrive();
  await expect(page.locator('dialog')).toHaveCount(1);
});

test('a dialog that cannot load says so, and leaves the editor working', async ({ page }) => {
  await page.route(palette, (route) => route.abort());
  await page.goto('./');
  await expect(flowName(page)).toBeVisible();
  await page.keyboard.press('ControlOrMeta+k');
  await expect(page.getByRole('alert')).toContainText('could not be loaded');
  await expect(button(page, 'Run')).toBeEnabled();
});

test('a panel whose file a deploy has removed says so, and offers the reload that mends it', async ({ page }) => {
  await page.route('**/history-panel-*.js', (route) => route.fulfill({ status: 404 }), { times: 1 });
  await page.goto('./');
  await button(page, 'Chat').click();
  await page.getByRole('tab', { name: 'History' }).click();
  await expect(page.getByRole('tabpanel', { name: 'History' })).toContainText('the site was updated');
  await expect(page.getByText('dynamically imported')).toHaveCount(0);
  await Promise.all([page.waitForEvent('load'), button(page.getByRole('tabpanel'), 'Reload').click()]);
  await button(page, 'More ways to start').click();
  await page.getByRole('menuitem', { name: 'Show run history' }).click();
  await expect(page.getByRole('tabpanel', { name: 'History' })).toContainText('No runs');
});
