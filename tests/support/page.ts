import { readFile } from 'node:fs/promises';
import { expect, type Locator, type Page } from '@playwright/test';

export const button = (scope: Locator | Page, name: string) => scope.getByRole('button', { name, exact: true });
export const flowName = (page: Page) => page.getByRole('textbox', { name: /^(Flow name|工作流名称)$/ });
export const saveState = (page: Page) => page.getByTestId('save-state');

/** Waits until every edit so far is stored. */
export const saved = (page: Page) => expect(saveState(page)).toHaveText(/^(Saved|已保存)$/);

/** A run is stored just after its end is shown, and holds a lock until then. */
export async function runsStored(page: Page) {
  const locks = () => page.evaluate(async () => (await navigator.locks.query()).held!.map(({ name }) => name).join());
  await expect.poll(locks).not.toContain('tabloom-run-');
}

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

/** Waits for a toast and closes it. It may go by itself in between, so the click does not wait. */
export async function dismiss(toast: Locator) {
  await expect(toast).toBeVisible();
  await toast.getByRole('button').evaluateAll((found: HTMLElement[]) => found.forEach((close) => close.click()));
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
  await dismiss(toast);
  await expect(page.getByRole('main')).toBeVisible();
}

export async function fromFlowMenu(page: Page, name: string) {
  await page.getByRole('button', { name: 'Flow menu' }).click();
  await page.getByRole('menuitem', { name }).click();
}

/** The text of the file that pressing a button downloads. */
export async function downloaded(button: Locator) {
  const [download] = await Promise.all([button.page().waitForEvent('download'), button.click()]);
  return readFile(await download.path(), 'utf8');
}

/** The text of the open flow's export. */
export async function exported(page: Page) {
  await fromFlowMenu(page, 'Export');
  return downloaded(button(page, 'Download'));
}

/** A link in the library, which is brought into view. */
export async function libraryEntry(page: Page, name: string | RegExp) {
  await page.getByRole('tab', { name: 'Flows' }).click();
  return page.getByRole('link', { name, exact: true });
}

/** Every record of the page's database, by table. */
export function storedRecords(page: Page, names = ['flows', 'drafts', 'versions']) {
  return page.evaluate(async (names) => {
    const done = (request: IDBRequest) =>
      new Promise<any>((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open('tabloom'));
    const tables: Record<string, any[]> = {};
    for (const name of names) tables[name] = await done(database.transaction(name).objectStore(name).getAll());
    database.close();
    return tables;
  }, names);
}

/** Writes records behind the page's back. */
export function putRecords(page: Page, tables: Record<string, object[]>) {
  return page.evaluate(async (tables) => {
    const request = indexedDB.open('tabloom');
    await new Promise((resolve) => (request.onsuccess = resolve));
    const transaction = request.result.transaction(Object.keys(tables), 'readwrite');
    for (const [name, records] of Object.entries(tables))
      for (const record of records) transaction.objectStore(name).put(record);
    await new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
    request.result.close();
  }, tables);
}

/** Stops the page's timers until `page.clock.resume()`. Needs `page.clock.install()` before the page loads. */
export async function holdTimers(page: Page) {
  const now = Date.now();
  await page.clock.setFixedTime(now);
  await page.clock.pauseAt(now);
}
