import { readFileSync } from 'node:fs';
import { expect, test, type Page } from '@playwright/test';
import { dropFile, flowName, libraryEntry, saved } from '../support/page.ts';

/** Both were written by the page at version 1, from one profile with a record in every table. */
const fixture = (name: string) => readFileSync(new URL(`../storage/fixtures/${name}`, import.meta.url), 'utf8');

async function expectEverything(page: Page) {
  const tab = (name: string) => page.getByRole('tab', { name, exact: true }).click();
  await expect(await libraryEntry(page, 'Order validator v1')).toBeVisible();
  await (await libraryEntry(page, 'Order support')).click();
  await expect(flowName(page)).toHaveValue('Order support');
  await page.getByRole('button', { name: 'Chat', exact: true }).first().click();
  await expect(page.getByRole('tabpanel', { name: 'Chat' })).toContainText('ORD-500');
  await tab('History');
  await page
    .getByRole('tabpanel', { name: 'History' })
    .getByText(/ORD-500/)
    .first()
    .click();
  await tab('Trace');
  await expect(page.getByRole('tabpanel', { name: 'Trace' })).toContainText('validate_order');
  await tab('Tests');
  await page.getByRole('button', { name: 'Run tests' }).click();
  await expect(page.getByRole('tabpanel', { name: 'Tests' })).toContainText('1 passed');
  await tab('Batch');
  await expect(page.getByText('1 of 1 done')).toBeVisible();

  await page.getByRole('button', { name: 'Settings', exact: true }).first().click();
  const settings = page.getByRole('dialog', { name: 'Settings' });
  await expect(settings).toContainText('Example');
  await settings.getByRole('tab', { name: 'Knowledge' }).click();
  await expect(settings).toContainText('Sample handbook');
}

test('a database of version 1 opens with everything in it', async ({ page }) => {
  await page.goto('icon.svg');
  await page.evaluate(async (text) => {
    const tables: Record<string, object[]> = JSON.parse(text, (_key, value) =>
      value?.typedArray ? (window as any)[value.typedArray].from(value.values) : value,
    );
    const request = indexedDB.open('tabloom', 1);
    request.onupgradeneeded = () => {
      for (const [name, records] of Object.entries(tables)) {
        const store = request.result.createObjectStore(name, { keyPath: 'id' });
        store.createIndex('ownerId', 'ownerId');
        for (const record of records) store.put(record);
      }
    };
    await new Promise((resolve) => (request.onsuccess = resolve));
    request.result.close();
  }, fixture('database-v1.json'));
  await page.goto('./');
  await expectEverything(page);
});

test('a backup of version 1 restores with everything in it', async ({ page }) => {
  await page.goto('./');
  await saved(page);
  await dropFile(page, fixture('backup-v1.jsonl'));
  await expect(page.getByRole('dialog')).toContainText('https://models.example/v1');
  await page.getByRole('button', { name: 'Restore', exact: true }).click();
  await expect(page.getByText('Backup restored')).toBeVisible();
  await expectEverything(page);
});
