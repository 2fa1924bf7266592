/** Typing in the inspector of the built page, with the processor throttled four times. Times are processor time. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { chromium, expect, type Page } from '@playwright/test';
import sirv from 'sirv';
import { chromeArgs, chromePath } from '../../support/browser.ts';
import { chainOf, fileOf, input, prompt } from '../../support/flows.ts';
import { openInPage, saved } from '../../support/page.ts';
import { median, type Row } from '../row.ts';

const size = 1000;
const longestTaskMs = 50;

/** Each node quotes the one before it, and one in ten also the trigger, by name. */
const flow = chainOf([
  { ...input({ name: 'city', default: 'Oslo' }), name: 'Start' },
  ...Array.from({ length: size - 1 }, (_node, n) =>
    prompt(`n${n}`, (n ? `{{n${n - 1}.text}}` : '') + (n % 10 ? '' : " {{$('Start').city}}")),
  ),
]);

/** The main thread's tasks, from the first key until the edit is saved. */
async function type(page: Page, node: string, field: string, text: string): Promise<number[]> {
  await page.keyboard.press('Escape');
  await page.keyboard.press('Escape');
  await page.keyboard.press('g');
  await page
    .getByRole('option')
    .filter({ has: page.getByText(node, { exact: true }) })
    .click();
  const box = page.getByRole('textbox', { name: field, exact: true });
  await box.press('End');
  const session = await page.context().newCDPSession(page);
  await session.send('Emulation.setCPUThrottlingRate', { rate: 4 });
  const browser = page.context().browser()!;
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline', '__metadata'] });
  await page.keyboard.type(text, { delay: 120 });
  await saved(page);
  const { traceEvents } = JSON.parse(String(await browser.stopTracing()));
  await session.send('Emulation.setCPUThrottlingRate', { rate: 1 });
  await expect(page.getByRole('main')).toContainText(text.slice(0, 6).trim());
  const main = traceEvents.filter(({ args }: any) => args?.name === 'CrRendererMain').map(({ tid }: any) => tid);
  return traceEvents.flatMap(({ name, tid, tdur }: any) =>
    name === 'RunTask' && main.includes(tid) && tdur ? tdur / 1000 : [],
  );
}

export async function rows(): Promise<Row[]> {
  const server = createServer(sirv(process.env.TABLOOM_PAGE_DIR ?? 'dist/page')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const browser = await chromium.launch({ executablePath: chromePath(), args: chromeArgs });
  try {
    const baseURL = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    const page = await browser.newPage({ baseURL, locale: 'en-US', serviceWorkers: 'block' });
    await openInPage(page, fileOf(flow));
    await saved(page);
    const result: Row[] = [];
    for (const [work, node, field, text] of [
      ['a template', 'n0', 'Template', ' travel plan for {{city'],
      ['the name of a node with 100 references', 'Start', 'Node name', ' of the long journey'],
    ]) {
      const tasks = (await type(page, node, field, text)).sort((a, b) => b - a);
      result.push({
        work: `Longest task while typing ${work}, 1,000 nodes, 4× throttle`,
        tabloom: tasks[0],
        floors: { 'a typical key': median(tasks.slice(0, text.length)) },
        target: { text: `${longestTaskMs} ms`, met: tasks[0] <= longestTaskMs },
      });
    }
    return result;
  } finally {
    await browser.close();
    server.close();
  }
}
