import type { Page } from '@playwright/test';
import { button } from './page.ts';

export async function openKnowledge(page: Page) {
  await button(page, 'Settings').first().click();
  await page.getByRole('tab', { name: 'Knowledge' }).click();
}

export async function newBase(page: Page) {
  await openKnowledge(page);
  await button(page, 'New knowledge base').click();
  await button(page, 'Create').click();
}

type Content = string | Uint8Array;

/** Adds files to the open base. Pairs allow one name twice. */
export async function add(page: Page, files: Record<string, Content> | [string, Content][]) {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: /^Drop a file/ }).click(),
  ]);
  await chooser.setFiles(
    (Array.isArray(files) ? files : Object.entries(files)).map(([name, content]) => ({
      name,
      mimeType: 'application/octet-stream',
      buffer: Buffer.from(content),
    })),
  );
}
