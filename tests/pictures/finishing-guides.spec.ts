import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type Locator, type Page } from '@playwright/test';
import { publish } from '../support/app-page.ts';
import { scratch, startEditor } from '../support/command.ts';
import { trustImports } from '../support/connect-model.ts';
import { exampleIn } from '../support/guide-example.ts';
import { button, flowName, fromFlowMenu, saved } from '../support/page.ts';

const take = (part: Locator, name: string) =>
  part.screenshot({ path: `docs/pictures/${name}.png`, animations: 'disabled' });

async function openTemplate(page: Page, name: RegExp) {
  await page.goto('./');
  await fromFlowMenu(page, 'Templates');
  await page.getByRole('dialog').getByRole('button', { name }).click();
  await expect(flowName(page)).toHaveValue(name);
}

test('debug and test', async ({ page }) => {
  await page.setViewportSize({ width: 1440, height: 1300 });
  await page.goto('./');
  await page.locator('[data-node=calculate]').click();
  const code = page.getByRole('textbox', { name: 'JavaScript' });
  await code.fill((await code.innerText()).replace(/return Number.*/, exampleIn('debug-and-test', 'js').trim()));
  await button(page, 'Run').click();
  const trace = page.getByRole('tabpanel', { name: 'Trace' });
  const call = page.getByRole('treeitem').filter({ hasText: 'calculate' });
  await expect(trace).toContainText('3,164 CNY');
  await call.click();
  await button(page, 'Edit result and fork').click();
  await page.getByRole('textbox', { name: 'Result of calculate' }).fill('3164.625');
  await button(page, 'Run fork').click();
  await expect(trace).toContainText('3,164.625 CNY');
  await expect(trace.getByRole('status').first()).toHaveText('Succeeded');
  await take(trace, 'debug-and-test');
});

test('evaluate', async ({ page }) => {
  await page.setViewportSize({ width: 1100, height: 640 });
  await openTemplate(page, /^Ticket routing/);
  await button(page, 'Evaluate').click();
  await button(page, 'Start the evaluation').click();
  await expect(page.getByText(/\d+ of 20 passed/)).toBeVisible();
  await take(page.getByRole('tabpanel', { name: 'Result' }), 'evaluate');
});

test('ship', async ({ page }) => {
  await openTemplate(page, /^Order support/);
  const dialog = await publish(page);
  await expect(dialog.locator('pre').first()).toBeVisible();
  await take(dialog, 'ship');
});

test('work in git', async ({ page }) => {
  const root = scratch('flows');
  mkdirSync(root);
  const path = join(root, 'hello.tabloom.yaml');
  const written = exampleIn('work-in-git', 'yaml');
  const { child, url } = await startEditor(['--folder', root]);
  try {
    writeFileSync(path, written);
    await trustImports(page);
    await page.goto(url);
    await expect(flowName(page)).toHaveValue('Hello');
    await page.locator('.react-flow__node').filter({ hasText: 'Good morning' }).click();
    const template = page.getByRole('textbox', { name: 'Template' });
    await template.fill('Good day');
    await expect.poll(() => readFileSync(path, 'utf8')).toBe(written.replace('morning', 'day'));

    // While the file is broken the page writes nothing, so both sides can change.
    const notices = page.getByRole('region', { name: 'Linked folder' });
    writeFileSync(path, written.replace('kind: prompt', 'kind: 7'));
    await expect(notices).toContainText('hello.tabloom.yaml');
    await template.fill('Good afternoon');
    await saved(page);
    writeFileSync(path, written.replace('morning', 'evening'));
    await button(notices, 'Compare').click();
    await expect(page.locator('del')).toContainText('evening');
    await take(page.getByRole('dialog'), 'work-in-git');
  } finally {
    child.kill();
  }
});
