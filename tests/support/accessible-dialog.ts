import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

/** Once colours have stopped changing. An animation that is cut short rejects, and counts as over. */
export async function expectAccessibleDialog(page: Page) {
  await page.evaluate(() => Promise.allSettled(document.getAnimations().map(({ finished }) => finished)));
  expect((await new AxeBuilder({ page }).include('dialog[open]').analyze()).violations).toEqual([]);
}
