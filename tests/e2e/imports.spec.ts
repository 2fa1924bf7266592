import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { connectModel, trustImports } from '../support/connect-model.ts';
import { says, startModelServer } from '../support/model-server.ts';
import { button, dropFile, exported } from '../support/page.ts';

const node = (id: string, type: string, data: object) => ({
  id,
  type,
  position: { x: id.length * 100, y: 0 },
  data: { label: id, ...data },
});

test('a PatchCat file opens with a list of what was lost, and its token stays out of the flow', async ({ page }) => {
  const token = 'tok-5f2c9a71d0b34e68';
  const nodes = [
    node('lost', 'http', { config: { url: 'http[LOCAL_PATH_REDACTED]/forecast' } }),
    node('signed_in', 'http', { config: { url: 'http://127.0.0.1:9/x', authType: 'bearer', authConfig: { token } } }),
  ];
  await page.goto('./');
  await expect(button(page, 'Run')).toBeVisible();
  await dropFile(page, { name: 'Weather', nodes, edges: [], globalInputs: {} }, 'weather.patchcat.json');
  await button(page, 'Store as credentials').click();
  await expect(page.getByRole('dialog')).toContainText(/"lost".*destroyed/);
  await button(page, 'Done').click();
  const text = await exported(page);
  expect(text).toContain('"credential"');
  expect(text).not.toContain(token);
});

for (const name of ['agent-tool-calling', 'conditional-customer-routing', 'customer-support-routing']) {
  test(`PatchCat's preset ${name} runs in the page`, async ({ page }) => {
    const path = new URL(`../../../shared/patchcat/${name}.json`, import.meta.url);
    test.skip(!existsSync(path), 'The presets are not beside this checkout.');
    const server = await startModelServer(() => says('{"intent":"billing","urgency":5}'));
    await connectModel(page, server);
    await trustImports(page);
    await page.addLocatorHandler(button(page, 'Done'), (done) => done.click());
    const preset = JSON.parse(readFileSync(path, 'utf8'));
    await dropFile(page, preset);
    await expect(page).toHaveTitle(`${preset.metadata.name} · Tabloom`);
    await button(page, 'Run').click();
    await expect(page.getByRole('tabpanel', { name: 'Trace' })).toContainText('Succeeded');
    await expect(button(page, 'Replay offline')).toBeVisible();
    await server.close();
  });
}
