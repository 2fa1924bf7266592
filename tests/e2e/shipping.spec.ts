import { appendFileSync, cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test, type Page } from '@playwright/test';
import { scratch } from '../support/command.ts';
import { chainOf, code, fileOf, input } from '../support/flows.ts';
import { hostPage, pageFolder } from '../support/page-host.ts';
import { button, flowName, openInPage, saved } from '../support/page.ts';

const installed = (page: Page) =>
  expect
    .poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state), { timeout: 45_000 })
    .toBe('activated');

for (const locale of ['en-US', 'zh-CN']) {
  test(`a first visit in ${locale} loads at most 350 kB of compressed JavaScript before its canvas`, async ({
    browser,
  }) => {
    const page = await browser.newPage({ locale });
    await page.addInitScript(() => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector('[data-node]')) return;
        observer.disconnect();
        Object.assign(window, {
          loaded: performance.getEntriesByType('resource').map(({ name }) => new URL(name).pathname),
        });
      });
      observer.observe(document, { childList: true, subtree: true });
    });
    await page.goto('./');
    await expect(page.locator('[data-node=agent]')).toBeVisible();
    const paths: string[] = await page.evaluate(() => (window as any).loaded);
    const sizes = paths
      .filter((path) => path.endsWith('.js'))
      .map((path) => gzipSync(readFileSync(join(pageFolder, path))).length);
    const bytes = sizes.reduce((sum, size) => sum + size);
    console.log(`${locale}: ${bytes / 1000} kB before the first canvas`);
    expect(bytes).toBeLessThanOrEqual(350_000);
    await page.close();
  });
}

test.describe('with the service worker', () => {
  test.use({ serviceWorkers: 'allow' });

  test('after one visit to a sub-path, the page is installable, and opens and runs with no server', async ({
    page,
    context,
  }) => {
    const host = await hostPage();
    await page.goto(host.url);
    await installed(page);
    const { installabilityErrors } = await (await context.newCDPSession(page)).send('Page.getInstallabilityErrors');
    expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([]);
    host.close();
    await page.goto('about:blank');
    await page.goto(host.url);
    await button(page, 'Run').click();
    await expect(page.locator('[data-node=output]')).toContainText('3,164.625');
  });

  test('an update waits for the run, and reloads only when asked', async ({ page }) => {
    const folder = scratch('page');
    cpSync(pageFolder, folder, { recursive: true });
    const host = await hostPage(folder);
    await page.goto(host.url);
    await installed(page);
    await openInPage(
      page,
      fileOf(
        chainOf([
          input(),
          code('wait', '', {
            config: { code: 'await new Promise((done) => setTimeout(done, 50_000))', timeoutMs: 60_000 },
          }),
        ]),
      ),
    );
    await button(page, 'Run').click();
    await expect(button(page, 'Stop')).toBeVisible();

    appendFileSync(join(folder, 'sw.js'), '\n// A later release.');
    await page.evaluate(async () => {
      await (await navigator.serviceWorker.ready).update();
    });
    await button(page, 'Reload').click();
    await expect(page.getByText('The update waits')).toBeVisible();
    await button(page, 'Stop').click();
    await saved(page);
    await Promise.all([page.waitForEvent('load'), button(page, 'Reload').click()]);
    await expect(flowName(page)).toHaveValue('Main');
    expect(await page.evaluate(async () => (await navigator.serviceWorker.ready).waiting)).toBeNull();
    host.close();
  });
});
