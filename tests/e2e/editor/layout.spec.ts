import { AxeBuilder } from '@axe-core/playwright';
import { expect, test, type Locator, type Page } from '@playwright/test';
import { button, flowName, fromFlowMenu } from '../../support/page.ts';

const selectAgent = (page: Page) => page.locator('[data-node=agent]').dispatchEvent('click');
const systemPrompt = (page: Page) => page.getByRole('textbox', { name: 'System prompt' });
const message = (page: Page) => page.getByRole('textbox', { name: 'Message' });
const drawer = (page: Page) => page.getByRole('complementary', { name: 'Chat and debug' });
const hint = (page: Page) => page.getByRole('region', { name: 'First steps' });

async function sizeOf(part: Locator) {
  const { width, height } = (await part.boundingBox())!;
  return { width: Math.round(width), height: Math.round(height) };
}

async function drag(page: Page, name: string, dx: number, dy: number) {
  const { x, y, width, height } = (await page.getByRole('separator', { name }).boundingBox())!;
  const [fromX, fromY] = [x + width / 4, y + height / 4];
  await page.mouse.move(fromX, fromY);
  await page.mouse.down();
  await page.mouse.move(fromX + dx, fromY + dy, { steps: 4 });
  await page.mouse.up();
}

/** The controls and popups that reach past a side of the window. Only cards may. */
function offScreen(page: Page) {
  return page.locator('button, input, select, textarea, a, dialog, [role=menu], [role=status]').evaluateAll((all) =>
    all
      .filter((element) => !element.closest('.react-flow__viewport'))
      .filter((element) => {
        const { left, right, width } = element.getBoundingClientRect();
        return width > 1 && (left < 0 || right > document.documentElement.clientWidth);
      })
      .map((element) => element.ariaLabel ?? element.textContent),
  );
}

test.use({ viewport: { width: 1280, height: 720 } });
test.beforeEach(({ page }) => page.goto('./'));

test('a prompt and the chat leave half the width to the canvas, and keep their sizes over a reload', async ({
  page,
}) => {
  async function openBoth() {
    await selectAgent(page);
    await button(page, 'Chat').click();
    await expect(systemPrompt(page)).toBeInViewport({ ratio: 1 });
    await expect(message(page)).toBeInViewport({ ratio: 1 });
  }
  await openBoth();
  await button(page, 'Nodes').click();
  await expect(page.getByRole('tab', { name: 'Nodes' })).toBeFocused();
  expect((await sizeOf(page.locator('.canvas'))).width).toBeGreaterThanOrEqual(640);

  await button(page, 'Show or hide the sidebar').click();
  const before = await sizeOf(drawer(page));
  await drag(page, 'Resize the panels', -80, 0);
  await drag(page, 'Resize the inspector', 0, -54);
  const chosen = { width: before.width + 80, height: before.height + 54 };
  await expect.poll(() => sizeOf(drawer(page))).toEqual(chosen);
  await page.reload();
  await expect(button(page, 'Nodes')).toBeVisible();
  await openBoth();
  await expect.poll(() => sizeOf(drawer(page))).toEqual(chosen);

  await page.setViewportSize({ width: 1920, height: 1080 });
  await expect.poll(async () => (await sizeOf(drawer(page))).height).toBeGreaterThan(1000);
  await expect(systemPrompt(page)).toBeInViewport();
});

test('the large editor completes references, and shares its undo history with the small one', async ({ page }) => {
  await selectAgent(page);
  await systemPrompt(page).fill('Small.');
  await button(page, 'Open larger view').first().click();
  const large = page.getByRole('dialog', { name: 'System prompt' }).getByRole('textbox');
  await expect(large).toBeFocused();
  await page.keyboard.press('ControlOrMeta+z');
  await expect(large).toContainText('You convert currencies');
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type(' {{quest');
  await page.getByRole('option', { name: /question/ }).click();
  await expect(large.locator('.cm-mark-pill')).toHaveText('{{input.question}}');

  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(systemPrompt(page)).toBeFocused();
  await expect(systemPrompt(page)).toContainText('{{input.question}}');
  await page.keyboard.press('ControlOrMeta+z');
  await expect(systemPrompt(page)).not.toContainText('{{input.question}}');
});

test('a first visit leads from Run to the trace to a model, until the hint is hidden', async ({ page }) => {
  const step = hint(page).locator('[aria-current=step]');
  await expect(step).toContainText('Press Run');
  await button(page, 'Templates').click();
  await expect(page.getByRole('dialog', { name: /template/i })).toBeVisible();
  await page.keyboard.press('Escape');

  await button(page, 'Run').click();
  await expect(step).toContainText('Open a step of the trace');
  await page.getByRole('treeitem', { name: /^get_exchange_rate/ }).waitFor();
  await step.getByRole('button').click();
  await expect(page.getByRole('group', { name: 'Details of get_exchange_rate' })).toBeVisible();
  await expect(systemPrompt(page).or(page.getByRole('textbox', { name: 'Tool name' }))).toBeHidden();
  await step.getByRole('button').click();
  await expect(page.getByRole('dialog', { name: 'Connect a model' })).toBeVisible();

  await page.reload();
  await button(page, 'Hide this hint').click();
  await page.reload();
  await expect(flowName(page)).toBeVisible();
  await expect(hint(page)).toBeHidden();
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true, colorScheme: 'dark' });

  test('a flow is run, opened and chatted with by touch, and nothing is off screen', async ({ page }) => {
    async function expectToFit(shown: Locator) {
      await expect(shown).toBeInViewport();
      expect(await offScreen(page)).toEqual([]);
    }
    async function fromMainMenu(name: string) {
      await button(page, 'Main menu').tap();
      await page.getByRole('menuitem', { name }).tap();
    }
    await button(page, 'Run').tap();
    await expectToFit(drawer(page).getByRole('group', { name: 'Output' }).filter({ hasText: '3,164.625' }));
    await page.locator('[data-node=agent]').tap({ position: { x: 30, y: 5 } });
    await expectToFit(systemPrompt(page));

    await fromMainMenu('Settings');
    await expectToFit(page.getByRole('tabpanel', { name: 'Models' }));
    await button(page.getByRole('dialog'), 'Close').tap();
    await fromFlowMenu(page, 'Export');
    await expectToFit(button(page, 'Download'));
    await button(page.getByRole('dialog'), 'Close').tap();
    await fromMainMenu('Templates');
    const template = page.getByRole('button', { name: /^Order support/ });
    await expectToFit(template);
    await template.tap();
    await expect(flowName(page)).toHaveValue('Order support');

    await button(page, 'Chat').tap();
    await message(page).fill('Can you process order #ORD-500, total 299?');
    await button(page, 'Send').tap();
    await expectToFit(page.locator('[role=article][aria-busy=false]').filter({ hasText: 'ORD-500' }));
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

    await button(page, 'Show or hide the sidebar').tap();
    await page.getByRole('tab', { name: 'Flows' }).tap();
    await page.getByRole('link', { name: 'Currency converter' }).tap();
    await expect(flowName(page)).toHaveValue('Currency converter');
    await expect(page.getByRole('navigation')).toBeHidden();
  });
});
