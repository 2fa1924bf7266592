import { readFileSync } from 'node:fs';
import { expect, test, type Page } from '@playwright/test';
import { button, dropFile, flowName, libraryEntry, saved } from '../support/page.ts';

/** Each version's database and backup were written by the page of that version, from one profile. */
const fixture = (name: string) => readFileSync(new URL(`../storage/fixtures/${name}`, import.meta.url), 'utf8');
const showTab = (page: Page, name: string) => page.getByRole('tab', { name, exact: true }).click();

async function expectVersionOne(page: Page) {
  await expect(await libraryEntry(page, 'Order validator v1')).toBeVisible();
  await (await libraryEntry(page, 'Order support')).click();
  await expect(flowName(page)).toHaveValue('Order support');
  await page.getByRole('button', { name: 'Chat', exact: true }).first().click();
  await expect(page.getByRole('tabpanel', { name: 'Chat' })).toContainText('ORD-500');
  await showTab(page, 'History');
  await page
    .getByRole('tabpanel', { name: 'History' })
    .getByText(/ORD-500/)
    .first()
    .click();
  await showTab(page, 'Trace');
  await expect(page.getByRole('tabpanel', { name: 'Trace' })).toContainText('validate_order');
  await showTab(page, 'Tests');
  await page.getByRole('button', { name: 'Run tests' }).click();
  await expect(page.getByRole('tabpanel', { name: 'Tests' })).toContainText('1 passed');
  await showTab(page, 'Batch');
  await expect(page.getByText('1 of 1 done')).toBeVisible();

  await page.getByRole('button', { name: 'Settings', exact: true }).first().click();
  const settings = page.getByRole('dialog', { name: 'Settings' });
  await expect(settings).toContainText('Example');
  await settings.getByRole('tab', { name: 'Knowledge' }).click();
  await expect(settings).toContainText('Sample handbook');
}

async function expectVersionTwo(page: Page) {
  const chat = page.getByRole('tabpanel', { name: 'Chat' });
  await expect(await libraryEntry(page, 'Tax v1')).toBeVisible();
  await (await libraryEntry(page, 'Claims v1')).click();
  await expect(flowName(page)).toHaveValue('Claims');
  await button(page, 'Evaluate').click();
  await showTab(page, 'Result');
  await expect(page.getByRole('tabpanel', { name: 'Result' })).toContainText(/1 of 2 passed.*Claim 42\. Tax is 4\.2/s);
  await button(page, 'Back to the canvas').click();

  await page.getByRole('button', { name: 'Settings', exact: true }).first().click();
  await showTab(page, 'Knowledge');
  await expect(page.getByRole('dialog', { name: 'Settings' })).toContainText(/Policies.*embedder/s);
  await page.keyboard.press('Escape');

  await button(page, 'Chat').click();
  await showTab(page, 'State');
  await expect(page.getByRole('list', { name: 'User “ada”' })).toContainText('march.csv');
  await showTab(page, 'Tests');
  await button(page, 'Run tests').click();
  await expect(page.getByRole('tabpanel', { name: 'Tests' })).toContainText('1 passed');
  await showTab(page, 'Chat');
  await expect(chat).toContainText(/march\.csv.*Claim 7\. Tax is 0\.7/s);
  return chat;
}

async function openDatabase(page: Page, version: number) {
  await page.goto('icon.svg');
  const write = async ({ text, version }: { text: string; version: number }) => {
    const tables: Record<string, object[]> = JSON.parse(text, (_key, value) =>
      value?.typedArray ? (window as any)[value.typedArray].from(value.values) : value,
    );
    const request = indexedDB.open('tabloom', version);
    request.onupgradeneeded = () => {
      for (const [name, records] of Object.entries(tables)) {
        const store = request.result.createObjectStore(name, { keyPath: 'id' });
        store.createIndex('ownerId', 'ownerId');
        for (const record of records) store.put(record);
      }
    };
    await new Promise((resolve) => (request.onsuccess = resolve));
    request.result.close();
  };
  await page.evaluate(write, { text: fixture(`database-v${version}.json`), version });
  await page.goto('./');
}

async function restoreBackup(page: Page, version: number) {
  await page.goto('./');
  await saved(page);
  await dropFile(page, fixture(`backup-v${version}.jsonl`));
  await expect(page.getByRole('dialog')).toContainText('https://models.example/v1');
  await button(page, 'Restore').click();
  await expect(page.getByText('Backup restored')).toBeVisible();
}

test('a database of version 1 opens with everything in it', async ({ page }) => {
  await openDatabase(page, 1);
  await expectVersionOne(page);
});

test('a backup of version 1 restores with everything in it', async ({ page }) => {
  await restoreBackup(page, 1);
  await expectVersionOne(page);
});

test('a database of version 2 opens with everything in it, and its waiting run goes on', async ({ page }) => {
  await openDatabase(page, 2);
  const chat = await expectVersionTwo(page);
  await button(chat, 'Drop').click();
  await expect(chat).toContainText('Drop 42. Tax is 4.2. Last time: Tea,3');
});

test('a backup of version 2 restores with everything in it, and its waiting run as interrupted', async ({ page }) => {
  await restoreBackup(page, 2);
  await expect(button(await expectVersionTwo(page), 'Resume')).toBeVisible();
});
