import { expect, type Page } from '@playwright/test';

/** Pastes text on the canvas, whose listener loads after it is first drawn. */
export async function pasteText(page: Page, pasted: string) {
  const taken = () =>
    page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', text);
      const paste = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true });
      return !document.body.dispatchEvent(paste);
    }, pasted);
  await expect.poll(taken).toBe(true);
}

export const pasteFile = (page: Page, file: object) => pasteText(page, JSON.stringify(file));
