import { expect, type Page } from '@playwright/test';
import type { ModelServer } from './model-server.ts';
import { flowName, putRecords } from './page.ts';

/** Stores a connection to a test server as the default, and tells the page as another tab would. */
export async function connectModel(
  page: Page,
  { connection: { baseURL, apiKey, model } }: ModelServer,
  preset = 'custom',
) {
  if (page.url() === 'about:blank') await page.goto('./');
  await expect(flowName(page)).toBeVisible();
  const stored = { id: 'connection Test', revision: 1 };
  await putRecords(page, {
    settings: [
      { ...stored, kind: 'connection', name: 'Test', formerNames: [], preset, baseURL, model },
      { id: 'default model', revision: 1, kind: 'default', name: 'model', connection: 'Test' },
    ],
    secrets: [{ ...stored, value: apiKey, origins: [new URL(baseURL).origin] }],
  });
  await page.evaluate(
    (id) =>
      new Promise((heard) => {
        // Channels hear a message in the order they were opened, so the page's own has it first.
        new BroadcastChannel('tabloom').onmessage = () => heard(undefined);
        new BroadcastChannel('tabloom').postMessage({ table: 'settings', ids: [id] });
      }),
    stored.id,
  );
}

/** Adds a connection to a test server through the settings, in English. The first one added becomes the default. */
export async function connectInSettings(page: Page, server: ModelServer, { tabOnly = false } = {}) {
  const { baseURL, apiKey, model } = server.connection;
  if (page.url() === 'about:blank') await page.goto('./');
  await page.getByRole('button', { name: 'Settings', exact: true }).first().click();
  const settings = page.getByRole('dialog', { name: 'Settings' });
  await settings.getByRole('button', { name: 'Add connection' }).click();
  const form = page.getByRole('dialog', { name: 'Connect a model' });
  await form.getByLabel('Provider').selectOption('custom');
  await form.getByLabel('Name', { exact: true }).fill('Test');
  await form.getByLabel('Base URL').fill(baseURL);
  await form.getByLabel('API key').fill(apiKey);
  await form.getByLabel('Keep for this tab only').setChecked(tabOnly);
  await form.getByLabel('Model', { exact: true }).fill(model);
  await form.getByRole('button', { name: 'Save' }).click();
  await expect(form).toBeHidden();
  await settings.getByRole('button', { name: 'Close' }).click();
}

/** From now on, agrees whenever the page asks whether to run an imported flow. */
export async function trustImports(page: Page) {
  await page.addLocatorHandler(page.getByRole('button', { name: /^(Trust and run|信任并运行)$/ }), (button) =>
    button.click(),
  );
}
