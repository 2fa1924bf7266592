import { expect, type Page } from '@playwright/test';
import type { ModelServer } from './model-server.ts';

/** Adds a connection to a test server through the settings, in English. The first one added becomes the default. */
export async function connectModel(page: Page, server: ModelServer, { name = 'Test', tabOnly = false } = {}) {
  const { baseURL, apiKey, model } = server.connection;
  if (page.url() === 'about:blank') await page.goto('./');
  await page.getByRole('button', { name: 'Settings', exact: true }).first().click();
  const settings = page.getByRole('dialog', { name: 'Settings' });
  await settings.getByRole('button', { name: 'Add connection' }).click();
  const form = page.getByRole('dialog', { name: 'Connect a model' });
  await form.getByLabel('Provider').selectOption('custom');
  await form.getByLabel('Name', { exact: true }).fill(name);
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
