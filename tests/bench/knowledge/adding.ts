/** Adding files to a base in the built page, with its dialog open. */
import { expect, type Page } from '@playwright/test';
import { add, newBase, openKnowledge } from '../../support/knowledge-page.ts';
import { button } from '../../support/page.ts';
import { tasksDuring } from '../in-page.ts';
import type { Row } from '../row.ts';

const dropped = 10;

/** Copies the first stored file until there are this many, which is far quicker than adding each. */
const fill = (page: Page, count: number) =>
  page.evaluate(`(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open('tabloom'));
    const transaction = database.transaction('knowledgeFiles', 'readwrite');
    const store = transaction.objectStore('knowledgeFiles');
    const stored = await done(store.getAll());
    for (let n = stored.length; n < ${count}; n++) {
      const file = { ...stored[0].file, name: 'old-' + n + '.txt' };
      store.put({ ...stored[0], id: JSON.stringify([stored[0].ownerId, file.name]), file });
    }
    await new Promise((resolve) => (transaction.oncomplete = resolve));
    database.close();
  })()`);

/** The main thread's processor time for each file. */
async function among(page: Page, count: number): Promise<number> {
  await fill(page, count);
  await page.reload();
  await openKnowledge(page);
  await button(page, 'Open').click();
  await expect(page.getByRole('button', { name: /^Delete .*\.txt$/ }).first()).toBeVisible({ timeout: 60_000 });
  // Each drop's names sort before all earlier ones, so that its last file is in sight.
  const names = Array.from({ length: dropped }, (_, n) => `${9999 - count}-${dropped - 1 - n}.txt`);
  const tasks = await tasksDuring(page, 1, async () => {
    await page.evaluate(`(async () => {
      const dataTransfer = new DataTransfer();
      for (const name of ${JSON.stringify(names)}) dataTransfer.items.add(new File(['About ' + name], name));
      const drop = new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true });
      [...document.querySelectorAll('[data-autofocus]')].at(-1).dispatchEvent(drop);
      while (!document.querySelector('[aria-label="Delete ${names.at(-1)}"]'))
        await new Promise((resume) => setTimeout(resume, 100));
    })()`);
  });
  return tasks.reduce((sum, ms) => sum + ms) / dropped;
}

export async function adding(page: Page): Promise<Row[]> {
  await page.goto('./');
  await newBase(page);
  await add(page, { 'first.txt': 'A refund takes five days.' });
  await expect(button(page, 'Delete first.txt')).toBeVisible();
  const [few, usual, many] = [await among(page, 20), await among(page, 200), await among(page, 2000)];
  return Object.entries({ '200': usual, '2,000': many }).map(([count, ms]) => ({
    work: `Adding a file among ${count}, with the dialog open`,
    tabloom: ms,
    floors: { 'among 20': few },
    target: { text: 'at most twice that', met: ms <= 2 * few },
  }));
}
