import { chromium, type Page } from '@playwright/test';
import { chromeArgs, chromePath } from '../support/browser.ts';
import { trustImports } from '../support/connect-model.ts';
import { hostPage } from '../support/page-host.ts';
import type { Row } from './row.ts';

/** Plays each scene on the built page, in a profile of its own. */
export async function inPage(...scenes: ((page: Page) => Promise<Row | Row[]>)[]): Promise<Row[]> {
  const host = await hostPage();
  const browser = await chromium.launch({ executablePath: chromePath(), args: chromeArgs });
  try {
    const rows: Row[] = [];
    for (const scene of scenes) {
      const page = await browser.newPage({ baseURL: host.url, locale: 'en-US', serviceWorkers: 'block' });
      // tsx wraps named functions in a call to this, also those that are sent to the page.
      await page.addInitScript('window.__name = (value) => value');
      await trustImports(page);
      rows.push(...[await scene(page)].flat());
      await page.close();
    }
    return rows;
  } finally {
    await browser.close();
    host.close();
  }
}

/**
 * The main thread's tasks during `work`, longest first, in milliseconds of processor time.
 * `work` must use no locator: searching the page by role is a long task itself.
 */
export async function tasksDuring(page: Page, throttle: number, work: () => Promise<unknown>): Promise<number[]> {
  const session = await page.context().newCDPSession(page);
  const browser = page.context().browser()!;
  // Playwright records the network, for which the page decodes each response again in one task. It has no public switch.
  const driver = (page as any)._connection.toImpl(page).delegate._mainFrameSession._client;
  await driver.send('Network.disable');
  await session.send('Emulation.setCPUThrottlingRate', { rate: throttle });
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline', '__metadata'] });
  await work();
  const { traceEvents } = JSON.parse(String(await browser.stopTracing()));
  await session.send('Emulation.setCPUThrottlingRate', { rate: 1 });
  await driver.send('Network.enable');
  const main = traceEvents.filter(({ args }: any) => args?.name === 'CrRendererMain').map(({ tid }: any) => tid);
  const tasks: number[] = traceEvents.flatMap(({ name, tid, tdur }: any) =>
    name === 'RunTask' && main.includes(tid) && tdur ? tdur / 1000 : [],
  );
  return tasks.sort((a, b) => b - a);
}

/** Waits for text without a locator, whose search would be measured too. */
export const shows = (page: Page, selector: string, text: string) =>
  page.waitForFunction(
    ([selector, text]) => [...document.querySelectorAll(selector)].some((found) => found.textContent!.includes(text)),
    [selector, text],
  );

/** Main-thread milliseconds that the page spends during `work`. */
export async function busyTime(page: Page, work: () => Promise<unknown>) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const total = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')!.value * 1000;
  const before = await total();
  await work();
  const time = (await total()) - before;
  await session.detach();
  return time;
}
