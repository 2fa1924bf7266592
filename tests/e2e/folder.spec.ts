import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type Page } from '@playwright/test';
import { scratch, startEditor } from '../support/command.ts';
import { button, downloaded, dropFile, flowName, fromFlowMenu, saved } from '../support/page.ts';

const [, triage] = /```yaml triage\S+\n(.*?)```/s.exec(readFileSync('docs/writing-flows.md', 'utf8'))!;
const notices = (page: Page) => page.getByRole('region', { name: 'Linked folder' });

test('the command’s folder and the canvas follow each other', async ({ page, context }) => {
  const root = scratch('flows');
  mkdirSync(root);
  const path = join(root, 'tickets.tabloom.yaml');
  const read = () => readFileSync(path, 'utf8');
  writeFileSync(path, triage);
  const { child, url, origin, token } = await startEditor(['--folder', root]);
  try {
    await page.goto(url);
    await expect(flowName(page)).toHaveValue('Triage');
    expect(page.url()).not.toContain(token);
    expect([readdirSync(root), read()]).toEqual([['tickets.tabloom.yaml'], triage]);

    const second = await context.newPage();
    await second.goto(`${origin}/#flow=triage`);
    await page.close();
    await flowName(second).fill('Sorting');
    await expect.poll(read).toBe(triage.replace('name: Triage', 'name: Sorting'));
    await second.reload();
    writeFileSync(path, read().replace('five days', 'nine days'));
    await expect(second.getByText('Refunds take nine days.')).toBeVisible();

    const whole = read();
    writeFileSync(path, whole.replace('kind: prompt', 'kind: 7'));
    await expect(notices(second)).toContainText('tickets.tabloom.yaml: Line 21');
    await flowName(second).fill('Mine');
    await saved(second);
    writeFileSync(path, whole.replace('Sorting', 'Theirs'));
    await button(notices(second), 'Compare').click();
    await expect(second.locator('del')).toContainText('name: Theirs');
    await button(second, 'Keep mine').click();
    await expect.poll(read).toBe(whole.replace('Sorting', 'Mine'));
    child.kill();
    await expect(notices(second)).toContainText('does not answer');
  } finally {
    child.kill();
  }
});

test('a picked folder gets an imported flow, and Export offers YAML', async ({ page }) => {
  // The picker cannot be driven, so it gives the origin's private folder, which has the same API.
  await page.addInitScript('window.showDirectoryPicker = () => navigator.storage.getDirectory()');
  const handle = "(await (await navigator.storage.getDirectory()).getFileHandle('triage.tabloom.yaml'))";
  const read = () => page.evaluate<string>(`(async () => (await ${handle}.getFile()).text())().catch(() => '')`);
  await page.goto('./');
  await fromFlowMenu(page, 'Linked folder');
  await button(page, 'Choose a folder…').click();
  await expect(page.getByText('In sync')).toBeVisible();
  await button(page, 'Close').click();
  await dropFile(page, triage, 'triage.tabloom.yaml');
  await expect.poll(read).toContain('five days');
  const edited = JSON.stringify((await read()).replace('five days', 'nine days'));
  await page.evaluate(`(async () => new Blob([${edited}]).stream().pipeTo(await ${handle}.createWritable()))()`);
  await expect(page.getByText('Refunds take nine days.')).toBeVisible();
  await fromFlowMenu(page, 'Export');
  await page.getByRole('radio', { name: 'YAML' }).click();
  expect(await downloaded(button(page, 'Download'))).toMatch(
    /^# yaml-language-server[^]*template: \|-\n +Refunds take nine/,
  );
});
