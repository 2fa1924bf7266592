import { AxeBuilder } from '@axe-core/playwright';
import { expect, test, type Page } from '@playwright/test';
import { chainOf, code, fileOf, input } from '../../support/flows.ts';
import { button, flowName, fromFlowMenu, openInPage } from '../../support/page.ts';

const node = (page: Page, id: string) => page.locator(`[data-node=${id}]`);

async function command(page: Page, text: string) {
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('dialog').getByRole('combobox').fill(text);
  await page.keyboard.press('Enter');
}

test.use({ viewport: { width: 1280, height: 720 } });

test('the palette runs commands and finds nodes, and no shortcut fires while typing', async ({ page }) => {
  await page.goto('./');
  await expect(node(page, 'agent')).toBeVisible();
  await page.keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('Undo');
  await page.keyboard.press('Escape');

  await command(page, 'calculate');
  const name = page.getByRole('textbox', { name: 'Tool name' });
  await name.press('End');
  await name.pressSequentially('n?');
  await name.press('Backspace');
  await name.press('ControlOrMeta+k');
  await expect(name).toHaveValue('calculaten');
  await expect(page.getByRole('dialog')).toBeHidden();

  await name.press('Escape');
  await page.keyboard.press('ControlOrMeta+z');
  await expect(name).toHaveValue('calculate');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(node(page, 'output')).toContainText('3,164.625');
});

test('the language switch translates the page and its errors, and is remembered', async ({ page }) => {
  await openInPage(
    page,
    fileOf(chainOf([input(), code('spin', '', { config: { code: 'for (;;);', timeoutMs: 50 } })])),
  );
  await button(page, 'Run').click();
  await expect(node(page, 'spin')).toContainText('timed out');
  await command(page, '简体中文');
  await expect(node(page, 'spin')).toContainText('超时');
  await page.reload();
  await expect(button(page, '运行')).toBeVisible();
  await expect(page.locator('html')).toHaveAttribute('lang', 'zh-CN');
});

test('a panel that crashes shows its own error, and the rest goes on', async ({ page }) => {
  await page.route('**/history-panel-*.js', (route) =>
    route.fulfill({
      contentType: 'text/javascript',
      body: 'export function HistoryPanel() { throw new Error("Broken panel") }',
    }),
  );
  await page.goto('./');
  await button(page, 'Chat').click();
  await page.getByRole('tab', { name: 'History' }).click();
  await expect(page.getByRole('complementary')).toContainText('Broken panel');
  await button(page, 'Run').click();
  await expect(node(page, 'output')).toContainText('3,164.625');
});

for (const colorScheme of ['light', 'dark'] as const) {
  test(`axe finds no violations on the main screens in the ${colorScheme} theme`, async ({ page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    async function check(screen: string) {
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect
        .soft(
          violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          screen,
        )
        .toEqual([]);
    }
    async function checkDialog(name: string | RegExp) {
      await expect(page.getByRole('dialog', { name })).toBeVisible();
      await check(String(name));
      await page.keyboard.press('Escape');
    }

    await page.goto('./');
    await expect(flowName(page)).toBeVisible();
    await check('first visit');
    await page.getByRole('tab', { name: 'Flows' }).click();
    await button(page, 'Run').click();
    await expect(button(page, 'Replay offline')).toBeVisible();
    await page.getByRole('treeitem', { name: /^Agent/ }).click();
    await node(page, 'agent').click({ position: { x: 60, y: 10 } });
    await expect(page.getByRole('textbox', { name: 'System prompt' })).toBeVisible();
    await button(page, 'Show or hide the sidebar').click();
    await page.getByRole('tab', { name: 'Flows' }).click();
    await check('library, inspector and trace');
    for (const name of ['Chat', 'History', 'Tests', 'Batch']) {
      await page.getByRole('tab', { name }).click();
      await expect(page.getByRole('tabpanel', { name })).not.toBeEmpty();
      await check(name);
    }
    await button(page, 'Settings').click();
    await checkDialog('Settings');
    await button(page, 'Command palette').click();
    await checkDialog('Command palette');
    await fromFlowMenu(page, 'Templates');
    await checkDialog(/template/i);
    await fromFlowMenu(page, 'Export');
    await checkDialog(/^Export/);
  });
}
