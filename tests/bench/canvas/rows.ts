/** The canvas beside stock React Flow, both built for production. Times are the main thread's processor time. */
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { chromium, type Browser, type Page } from '@playwright/test';
import { build, preview, type Plugin } from 'vite';
import pageConfig from '../../../vite.config.ts';
import { chromeArgs, chromePath } from '../../support/browser.ts';
import { saved } from '../../support/page.ts';
import { median, type Row } from '../row.ts';
import type { Edits } from './editing.ts';
import type { Contender } from './graph.ts';

declare const contender: Contender;
declare const prepareEdits: (size: number) => Promise<Edits>;

const root = import.meta.dirname;
const frames = 40;
const rounds = 5;
/** In the middle of the graph, and side by side. */
const watched = ['n499', 'n500', 'n540', 'n460'];

type Times = Record<string, number>;

const nextFrame = (page: Page) => page.evaluate(() => new Promise(requestAnimationFrame));
const transform = (page: Page) => page.locator('.react-flow__viewport').evaluate(({ style }) => style.transform);

async function settle(page: Page) {
  for (let frame = 0; frame < 8; frame++) await nextFrame(page);
}

/** Where a point of the graph is on the screen. */
function onScreen(page: Page, x: number, y: number) {
  return page.locator('.react-flow__viewport').evaluate(
    (viewport, point) => {
      const { left, top } = viewport.getBoundingClientRect();
      const zoom = new DOMMatrix(viewport.style.transform).a;
      return { x: left + point.x * zoom, y: top + point.y * zoom };
    },
    { x, y },
  );
}

async function visit(browser: Browser, url: string) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, serviceWorkers: 'block' });
  const page = await context.newPage();
  const session = await context.newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const clock = async () =>
    1000 * (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')!.value;
  const time = async (work: () => Promise<unknown>) => {
    const start = await clock();
    await work();
    return (await clock()) - start;
  };
  await page.goto(url);
  await page.waitForFunction(() => 'contender' in window);
  await page.waitForLoadState('networkidle');
  return { page, time };
}

/** Each edit until it is drawn, checked for problems and saved. */
async function measureEdits(browser: Browser, url: string, size: number): Promise<Times> {
  const { page, time } = await visit(browser, url);
  const edits = await page.evaluateHandle((size) => prepareEdits(size), size);
  const times: Times = {};
  for (const name of await edits.evaluate((all) => Object.keys(all))) {
    times[name] = await time(async () => {
      assert.ok(await edits.evaluate((all, name) => all[name](), name), name);
      await page.waitForTimeout(600);
      await saved(page);
    });
  }
  await page.context().close();
  return times;
}

async function editRows(browser: Browser, url: string): Promise<Row[]> {
  const [usual, large]: Times[][] = [[], []];
  for (let round = 0; round < rounds; round++) {
    usual.push(await measureEdits(browser, url, 1000));
    large.push(await measureEdits(browser, url, 10_000));
  }
  return Object.keys(usual[0]).map((work) => {
    const [small, tabloom] = [usual, large].map((all) => median(all.map((times) => times[work])));
    return {
      work: `10,000 nodes: ${work.toLowerCase()}`,
      tabloom,
      floors: { '1,000 nodes': small },
      target: { text: `linear (${(tabloom / small).toFixed(1)}× for 10×)`, met: tabloom <= 10 * small },
    };
  });
}

async function measure(browser: Browser, url: string): Promise<Times> {
  const { page, time } = await visit(browser, url);
  const perFrame = async (step: (frame: number) => Promise<unknown>) =>
    (await time(async () => {
      for (let frame = 1; frame <= frames; frame++) await step(frame).then(() => nextFrame(page));
    })) / frames;
  const drag = async ({ x, y }: { x: number; y: number }, dx: number, dy: number) => {
    await page.mouse.move(x, y);
    await settle(page);
    await page.mouse.down();
    const ms = await perFrame((frame) => page.mouse.move(x + dx * frame, y + dy * frame));
    await page.mouse.up();
    await settle(page);
    return ms;
  };

  const times: Times = {};
  times.Opening = await time(async () => {
    await page.evaluate(() => contender.open());
    await page.waitForFunction(() =>
      /scale\(0\.[01]/.test(document.querySelector<HTMLElement>('.react-flow__viewport')?.style.transform ?? ''),
    );
    await settle(page);
  });
  for (const [zoom, id, x] of [
    ['all in view', 'n497', 17 * 288],
    ['full size', 'n501', 21 * 288],
  ] as const) {
    if (zoom === 'full size') await page.evaluate(() => contender.zoomTo('n500'));
    await settle(page);
    times[`One status change, ${zoom}`] = await perFrame((frame) =>
      page.evaluate((id) => contender.toggle(id), watched[frame % watched.length]),
    );
    await settle(page);
    assert.equal(await page.evaluate(() => contender.countDone()), watched.length);

    times[`Dragging, ${zoom}`] = await drag(await onScreen(page, x + 100, 12 * 160 + 24), -6, -8);
    const dropped = await page
      .locator(`.react-flow__node[data-id=${id}]`)
      .evaluate(({ style }) => new DOMMatrix(style.transform).f);
    assert.ok(dropped < 11 * 160, 'The node moved.');

    const before = await transform(page);
    // Between two rows. With all in view the pan is short, so that all stays in view.
    const between = await onScreen(page, 20 * 288 + 100, 14 * 160 - 20);
    times[`Panning, ${zoom}`] = await drag(between, zoom === 'full size' ? -12 : 0, -4);
    assert.notEqual(await transform(page), before);
  }
  await page.context().close();
  return times;
}

export async function rows(): Promise<Row[]> {
  const outDir = mkdtempSync(join(tmpdir(), 'tabloom-canvas-'));
  const input = ['tabloom', 'stock'].map((name) => join(root, `${name}.html`));
  const { plugins, resolve: aliases } = pageConfig({ command: 'build', mode: 'production' });
  // The size limit would count both pages as one, and neither works offline.
  const kept = (plugins!.flat() as Plugin[]).filter(({ name }) => !/budget|pwa/.test(name));
  await build({
    root,
    configFile: false,
    logLevel: 'error',
    plugins: kept,
    resolve: aliases,
    publicDir: resolve(root, '../../../public'),
    worker: { format: 'es' },
    build: { outDir, rolldownOptions: { input, external: /^virtual:/ } },
  });
  const server = await preview({
    root,
    configFile: false,
    logLevel: 'error',
    build: { outDir },
    preview: { host: '127.0.0.1', port: 0 },
  });
  const browser = await chromium.launch({ executablePath: chromePath(), args: chromeArgs });
  try {
    const [ours, stock]: Times[][] = [[], []];
    const folder = server.resolvedUrls!.local[0];
    for (let round = 0; round < rounds; round++) {
      ours.push(await measure(browser, `${folder}tabloom.html`));
      stock.push(await measure(browser, `${folder}stock.html`));
    }
    const sideBySide = Object.keys(ours[0]).map((work) => ({
      work: `1,000 nodes: ${work.toLowerCase()}`,
      unit: work === 'Opening' ? 'ms' : 'ms a frame',
      tabloom: median(ours.map((times) => times[work])),
      peers: { 'stock React Flow': median(stock.map((times) => times[work])) },
      target: work === 'Opening' ? 2 : 3,
    }));
    return [...sideBySide, ...(await editRows(browser, `${folder}tabloom.html`))];
  } finally {
    await browser.close();
    await server.close();
    rmSync(outDir, { recursive: true });
  }
}
