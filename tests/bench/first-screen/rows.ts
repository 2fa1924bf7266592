/** From navigation to a canvas that answers a click, beside a bare React Flow page, on a slow processor and network. */
import { mkdtempSync, readdirSync, readFileSync, rmSync, cpSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { chromium, type Browser } from '@playwright/test';
import react from '@vitejs/plugin-react';
import { build } from 'vite';
import { chromeArgs, chromePath } from '../../support/browser.ts';
import { hostPage, pageFolder } from '../../support/page-host.ts';
import { median, type Row } from '../row.ts';

const rounds = 7;
const network = { offline: false, latency: 20, downloadThroughput: 10e6 / 8, uploadThroughput: 10e6 / 8 };

/** Clicks the agent's card in each frame that shows it, and notes the first frame in which it is selected. */
const clickAgent = `window.answered = new Promise((resolve, reject) => {
  setTimeout(() => reject(new Error('The canvas did not answer.')), 30000);
  requestAnimationFrame(function look() {
    const card = document.querySelector('.react-flow__node[data-id=agent]');
    if (card?.matches('.selected, :has([data-marked])')) return resolve(performance.now());
    if (card && card.style.visibility !== 'hidden') card.click();
    requestAnimationFrame(look);
  });
})`;

/** Serves a folder with its text compressed, as any static host does. */
function hostCompressed(folder: string) {
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    const path = join(folder, name);
    if (/\.(?:html|js|css|json)$/.test(name)) writeFileSync(`${path}.gz`, gzipSync(readFileSync(path)));
  }
  return hostPage(folder);
}

/** In a new profile, so that nothing is cached or stored. */
async function firstVisit(browser: Browser, url: string): Promise<number> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: 'block' });
  const session = await page.context().newCDPSession(page);
  await session.send('Network.enable');
  await session.send('Network.emulateNetworkConditions', network);
  await session.send('Emulation.setCPUThrottlingRate', { rate: 4 });
  await page.addInitScript(clickAgent);
  await page.goto(url, { waitUntil: 'commit' });
  const time = await page.evaluate<number>('answered');
  await page.close();
  return time;
}

export async function rows(): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'tabloom-first-screen-'));
  cpSync(pageFolder, join(folder, 'tabloom'), { recursive: true });
  await build({
    root: import.meta.dirname,
    base: './',
    configFile: false,
    logLevel: 'error',
    plugins: [react()],
    build: { outDir: join(folder, 'bare') },
  });
  const host = await hostCompressed(folder);
  const browser = await chromium.launch({ executablePath: chromePath(), args: chromeArgs });
  try {
    const times: Record<string, number[]> = { tabloom: [], bare: [] };
    for (let round = 0; round < rounds; round++) {
      for (const name in times) times[name].push(await firstVisit(browser, `${host.url}${name}/`));
    }
    const [tabloom, bare] = [median(times.tabloom), median(times.bare)];
    return [
      {
        work: 'A first visit, until the canvas answers a click, 4× throttle, 10 Mbit/s',
        tabloom,
        floors: { 'bare React Flow': bare },
        target: { text: `within 1.25× (${(tabloom / bare).toFixed(2)}×)`, met: tabloom <= 1.25 * bare },
      },
    ];
  } finally {
    await browser.close();
    host.close();
    rmSync(folder, { recursive: true });
  }
}
