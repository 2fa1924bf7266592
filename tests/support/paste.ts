import { expect, type Page } from '@playwright/test';

/** Pastes a flow file on the canvas, whose listener loads after it is first drawn. */
export async function pasteFile(page: Page, file: object) {
  const taken = () =>
    page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', text);
      const paste = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true });
      return !document.body.dispatchEvent(paste);
    }, JSON.stringify(file));
  await expect.poll(taken).toBe(true);
}
