import { randomBytes } from 'node:crypto';
import { expect, test, type Page } from '@playwright/test';
import { pasteFile } from '../support/paste.ts';
import { chainOf, fileOf, output, prompt, subflowOf } from '../support/flows.ts';
import {
  downloaded,
  dropFile,
  exported,
  flowName,
  fromFlowMenu,
  libraryEntry,
  openInPage,
  putRecords,
  saved,
  saveState,
  storedRecords,
} from '../support/page.ts';

const simple = fileOf(chainOf([prompt('a'), output({ text: '{{a.text}}' })]));
const banner = (page: Page) => page.getByRole('region', { name: 'Storage and backup' });

/** Holds back autosave's timer, so that an edit stays unsaved for as long as the test needs. */
async function stopTimers(page: Page) {
  await page.evaluate(() => void (window.setTimeout = (() => 0) as never));
}

async function secondTab(page: Page) {
  const other = await page.context().newPage();
  await other.goto(page.url());
  await expect(flowName(other)).toHaveValue(await flowName(page).inputValue());
  return other;
}

async function exportFromBanner(page: Page) {
  await banner(page).getByRole('button', { name: 'Export', exact: true }).click();
  return JSON.parse(await downloaded(page.getByRole('button', { name: 'Download' })));
}

test('an edit survives a reload, and leaving before it is saved warns and still keeps it', async ({ page }) => {
  await page.goto('./');
  const warnings: string[] = [];
  page.on('dialog', (dialog) => (warnings.push(dialog.type()), void dialog.accept()));
  await flowName(page).click();
  await flowName(page).fill('Saved in time');
  await saved(page);
  await page.reload();
  await expect(flowName(page)).toHaveValue('Saved in time');
  expect(warnings).toEqual([]);

  // Another connection holds the table, so the save cannot finish before the tab is gone.
  await page.evaluate(async () => {
    const request = indexedDB.open('tabloom');
    await new Promise((resolve) => (request.onsuccess = resolve));
    const store = request.result.transaction('drafts', 'readwrite').objectStore('drafts');
    (function hold() {
      store.get('').onsuccess = hold;
    })();
  });
  await flowName(page).click();
  await flowName(page).fill('Typed at the last moment');
  await expect(saveState(page)).toHaveText('Saving…');
  await Promise.all([page.waitForEvent('close'), page.close({ runBeforeUnload: true })]);
  expect(warnings).toEqual(['beforeunload']);
  const next = await page.context().newPage();
  await next.goto('./');
  await expect(flowName(next)).toHaveValue('Typed at the last moment');
  expect((await storedRecords(next)).flows).toHaveLength(1);
});

test('a change shows in the other tab, and a conflict keeps both', async ({ page }) => {
  await openInPage(page, simple);
  const other = await secondTab(page);
  await flowName(page).fill('From the first');
  await expect(flowName(other)).toHaveValue('From the first');

  await stopTimers(other);
  await flowName(other).fill('Theirs');
  await flowName(page).fill('Mine');
  await saved(page);
  await flowName(other).blur();
  await other.keyboard.press('ControlOrMeta+s');
  await expect(other.getByText('Both are kept')).toBeVisible();
  await expect(flowName(other)).toHaveValue('Theirs (conflicting copy)');
  await expect(flowName(page)).toHaveValue('Mine');
  await expect(await libraryEntry(page, 'Theirs (conflicting copy)')).toBeVisible();
  await other.reload();
  await expect(flowName(other)).toHaveValue('Theirs (conflicting copy)');
});

test('publishing from two tabs at once gives two versions', async ({ page }) => {
  await openInPage(page, simple);
  const tabs = [page, await secondTab(page)];
  const buttons = await Promise.all(
    tabs.map((tab) => tab.getByRole('button', { name: 'Publish', exact: true }).elementHandle()),
  );
  // Neither tab gets the code that publishes until both have asked for it.
  const held: (() => Promise<void>)[] = [];
  await page.context().route('**/assets/publish-*.js', async (route) => {
    if (held.push(() => route.continue()) === 2) await Promise.all(held.map((release) => release()));
  });
  for (const button of buttons) await button!.click();
  const notices = await Promise.all(tabs.map((tab) => tab.getByText(/as version \d/).textContent()));
  expect(notices.map(String).sort()).toEqual(['“Main” is published as version 1', '“Main” is published as version 2']);
  expect((await storedRecords(page)).versions.map(({ flow }) => flow.version)).toEqual([1, 2]);
});

test('with storage full, history is evicted first; then work stays in memory, exportable, until there is room', async ({
  page,
  baseURL,
}) => {
  const megabyte = 2 ** 20;
  const origin = new URL(baseURL!).origin;
  const session = await page.context().newCDPSession(page);
  await session.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 4 * megabyte });
  await openInPage(page, simple);
  // Random, since the browser compresses what it stores.
  const noise = (megabytes: number) => randomBytes(megabytes * megabyte * 0.75).toString('base64');
  const run = { id: 'old', ownerId: 'main', status: 'succeeded', startedAt: 1, bytes: 3 * megabyte };
  await putRecords(page, { runs: [run], traces: [{ id: 'old', ownerId: 'main', text: noise(3) }] });
  const pasteNode = (megabytes: number) =>
    pasteFile(page, fileOf(chainOf([{ id: 'large', kind: 'think', config: { text: noise(megabytes) } }])));

  await pasteNode(1.5);
  await expect.poll(async () => (await storedRecords(page, ['runs'])).runs).toEqual([]);
  await saved(page);

  await pasteNode(4);
  await expect(saveState(page)).toHaveText('Not saved');
  await expect(banner(page)).toContainText('storage is full');
  const { flows } = await exportFromBanner(page);
  expect(flows[0].nodes).toHaveLength(4);

  await session.send('Storage.overrideQuotaForOrigin', { origin });
  await saved(page);
  await page.reload();
  expect(JSON.parse(await exported(page)).flows[0].nodes).toHaveLength(4);
});

test('with IndexedDB and localStorage blocked, the page works in memory and says so', async ({ page }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException('Access is denied.', 'SecurityError');
    };
    for (const name of ['indexedDB', 'localStorage', 'sessionStorage']) Object.defineProperty(window, name, { get });
  });
  await openInPage(
    page,
    fileOf(chainOf([{ id: 'call', kind: 'subflow', config: { subflowId: 'sub' } }]), subflowOf('sub', [], [], {})),
  );
  await flowName(page).fill('Only in memory');
  await expect(saveState(page)).toHaveText('Not saved');
  await expect(banner(page)).toContainText('does not let this page store data');
  expect((await exportFromBanner(page)).flows.map(({ name }: any) => name)).toEqual(['Only in memory', 'sub']);
});

test('when site data is cleared under the page, the open flow and its subflows can be exported or saved again', async ({
  page,
  baseURL,
}) => {
  await openInPage(
    page,
    fileOf(chainOf([{ id: 'call', kind: 'subflow', config: { subflowId: 'sub' } }]), subflowOf('sub', [], [], {})),
  );
  const session = await page.context().newCDPSession(page);
  await session.send('Storage.clearDataForOrigin', { origin: new URL(baseURL!).origin, storageTypes: 'indexeddb' });
  await expect(saveState(page)).toHaveText('Not saved');
  await expect(banner(page)).toContainText('closed this page’s storage');
  expect((await exportFromBanner(page)).flows.map(({ name }: any) => name)).toEqual(['Main', 'sub']);
  await banner(page).getByRole('button', { name: 'Try again' }).click();
  await saved(page);
  await page.reload();
  await expect(flowName(page)).toHaveValue('Main');
});

test('a tab saves its last edit, then yields to an upgrade', async ({ page }) => {
  await openInPage(page, simple);
  const newer = await page.context().newPage();
  await newer.goto('icon.svg');
  await stopTimers(page);
  await flowName(page).fill('Just before the upgrade');
  await newer.evaluate(() => new Promise((resolve) => (indexedDB.open('tabloom', 1000).onsuccess = () => resolve(0))));
  expect((await storedRecords(newer)).flows.map(({ name }) => name)).toContain('Just before the upgrade');
  await expect(banner(page)).toContainText('A newer Tabloom has taken over');
  await flowName(page).fill('After it');
  await expect(saveState(page)).toHaveText('Not saved');
});

test('a corrupt record hides nothing else and can be downloaded', async ({ page }) => {
  await openInPage(page, simple);
  const text = '{"format":"tabloom","version":1,"flows":[{"id":"main","nod';
  await putRecords(page, { drafts: [{ id: 'main', text }], flows: [{ id: 'garbled', name: 7, versions: 'x' }] });
  await page.goto('icon.svg');
  await page.goto('./');
  await expect(flowName(page)).toHaveValue('Currency converter');
  await expect(await libraryEntry(page, 'Main')).toBeVisible();
  await expect(page.getByRole('alert')).toContainText('“Main” is damaged');
  expect(await downloaded(page.getByRole('button', { name: 'Download it' }))).toBe(text);
});

test('persistent storage is asked for at the first edit, and the dialog shows usage and the risk', async ({ page }) => {
  await page.addInitScript(() => {
    let asked = 0;
    navigator.storage.persist = async () => ++asked > 1;
  });
  await page.goto('./');
  await flowName(page).fill('Worth keeping');
  await fromFlowMenu(page, 'Storage and backup');
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText(/[\d.]+ \w?B used of about/);
  await expect(dialog).toContainText('The browser may delete this data');
  await dialog.getByRole('button', { name: 'Ask the browser to keep it' }).click();
  await expect(dialog).toContainText('keeps this data until you clear it');
});

test('a backup restores into another profile, and beside later work in its own', async ({ page, browser }) => {
  await openInPage(page, simple);
  const file = await exported(page);
  await fromFlowMenu(page, 'Storage and backup');
  const backup = await downloaded(page.getByRole('button', { name: 'Back up everything' }));
  await page.keyboard.press('Escape');
  await flowName(page).fill('Later work');

  const fresh = await browser.newPage();
  await fresh.goto(page.url().split('#')[0]);
  await saved(fresh);
  for (const tab of [fresh, page]) {
    await dropFile(tab, backup);
    await tab.getByRole('button', { name: 'Restore', exact: true }).click();
    await expect(tab.getByText('Backup restored')).toBeVisible();
  }
  await (await libraryEntry(fresh, 'Main')).click();
  await expect(flowName(fresh)).toHaveValue('Main');
  expect(await exported(fresh)).toBe(file);
  await expect(await libraryEntry(page, 'Main (from backup)')).toBeVisible();
  await expect(flowName(page)).toHaveValue('Later work');
  await fresh.close();
});
