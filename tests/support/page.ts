import { expect, type Page } from '@playwright/test';

export const flowName = (page: Page) => page.getByRole('textbox', { name: /^(Flow name|工作流名称)$/ });
export const saveState = (page: Page) => page.getByTestId('save-state');

/** Waits until every edit so far is stored. */
export const saved = (page: Page) => expect(saveState(page)).toHaveText(/^(Saved|已保存)$/);

/** Drops a file on the page, as from the desktop. An object is written as JSON. */
export async function dropFile(page: Page, content: object | string, name = 'flow.tabloom.json') {
  const text = typeof content === 'string' ? content : JSON.stringify(content);
  await page.evaluate(
    ([text, name]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    },
    [text, name],
  );
}

/** Visits the page if need be, imports a flow file and waits for its canvas. Like any import, it is not trusted yet. */
export async function openInPage(page: Page, file: object) {
  if (page.url() === 'about:blank') await page.goto('./');
  await expect(flowName(page)).toBeVisible();
  await dropFile(page, file);
  const keepBoth = page.getByRole('button', { name: /^(Keep both|保留两份)$/ });
  const toast = page.getByRole('status').filter({ hasText: /^(Imported “|已导入“)|already in your library|已在你的/ });
  await expect(toast.or(keepBoth)).toBeVisible();
  if (await keepBoth.isVisible()) await keepBoth.click();
  await toast.getByRole('button').click();
  await expect(page.getByRole('main')).toBeVisible();
}
