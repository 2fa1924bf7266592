import AxeBuilder from '@axe-core/playwright';
import { expect, test, type Locator, type Page } from '@playwright/test';
import { chainOf, fileOf, input, output, prompt } from '../../support/flows.ts';
import { button, openInPage, saved } from '../../support/page.ts';

const canvas = (page: Page) => page.getByRole('application', { name: 'Canvas' });
const card = (page: Page, name: string) => canvas(page).getByRole('group', { name, exact: true });
const title = (page: Page, name: string) => card(page, name).getByText(name, { exact: true }).first();
const edge = (page: Page, name: string) => canvas(page).getByRole('img', { name: `Edge from ${name}` });

async function drag(page: Page, handle: Locator, to: { x: number; y: number }) {
  await handle.hover();
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 6 });
  await page.mouse.up();
}

test('a group is made, filled, moved, folded, run and left on the canvas', async ({ page }) => {
  const nodes = [
    input(),
    prompt('first', 'One'),
    prompt('second', '{{first.text}} two'),
    output({ text: '{{second.text}}' }),
  ];
  await openInPage(page, fileOf(chainOf(nodes)));
  await title(page, 'first').click();
  await page.keyboard.press('ControlOrMeta+g');
  await expect(edge(page, 'Group to second')).toHaveCount(1);
  await page.keyboard.press('Escape');
  await page.keyboard.press('1');

  await title(page, 'Group').hover();
  const frame = (await card(page, 'Group').boundingBox())!;
  await drag(page, title(page, 'second'), { x: frame.x + frame.width - 8, y: frame.y + frame.height - 8 });
  await expect(edge(page, 'first to second')).toHaveCount(1);
  await expect(edge(page, 'Group to out')).toHaveCount(1);

  // A click that slips by less than a step of the grid moves nothing, in or out.
  await title(page, 'second').hover();
  const name = (await title(page, 'second').boundingBox())!;
  await page.mouse.down();
  await page.mouse.move(name.x + name.width / 2 + 5, name.y + name.height / 2);
  await page.mouse.up();
  await saved(page);
  await expect(edge(page, 'first to second')).toHaveCount(1);

  const member = (await card(page, 'first').boundingBox())!;
  await drag(page, title(page, 'Group'), { x: frame.x + 60, y: frame.y - 150 });
  await expect.poll(async () => (await card(page, 'first').boundingBox())!.y).toBeLessThan(member.y - 100);
  expect((await new AxeBuilder({ page }).include('.canvas').analyze()).violations).toEqual([]);

  await button(page, 'Fold Group').click();
  await expect(card(page, 'first')).toBeHidden();
  await saved(page);
  await page.reload();
  await button(page, 'Unfold Group').click();
  await button(page.getByRole('banner'), 'Run').click();
  await expect(card(page, 'second').getByRole('img', { name: 'Succeeded' })).toBeVisible();
  await expect(card(page, 'out')).toContainText('One two');

  await title(page, 'second').hover();
  const grown = (await card(page, 'Group').boundingBox())!;
  await drag(page, title(page, 'second'), { x: grown.x + grown.width, y: grown.y + grown.height + 80 });
  await expect(edge(page, 'Group to second')).toHaveCount(1);
  await expect(edge(page, 'second to out')).toHaveCount(1);
});
