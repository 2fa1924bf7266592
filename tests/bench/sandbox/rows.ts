import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { chromium } from '@playwright/test';
import { build, loadConfigFromFile } from 'vite';
import { chromeArgs, chromePath } from '../../support/browser.ts';
import { hostPage } from '../../support/page-host.ts';
import type { Row } from '../row.ts';

const works = [
  { work: 'A small call, back to back', code: 'return inputs.n * 7.25 * 0.97', calls: 50, target: 10 },
  {
    work: 'Code that sums 10,000 rows',
    code: 'return inputs.rows.filter((row) => row.paid).reduce((sum, row) => sum + row.total, 0)',
    rowCount: 10_000,
    rounds: 31,
    mostSlower: 3,
  },
  {
    work: 'Code that maps and returns 10,000 rows',
    code: 'return inputs.rows.map((row) => ({ ...row, total: row.total * 1.2 }))',
    rowCount: 10_000,
    rounds: 31,
    mostSlower: 3,
  },
  {
    work: 'A tight numeric loop of 5 million turns',
    code: 'let sum = 0; for (let n = 0; n < 5e6; n++) sum = (sum + n * n) % 1000003; return sum',
    rounds: 3,
  },
];

/** With the page's own settings, less its security policy, which forbids the peers' way of making a Worker. */
async function buildPage(outDir: string) {
  const file = resolve(import.meta.dirname, '../../../vite.config.ts');
  const { config } = (await loadConfigFromFile({ command: 'build', mode: 'production' }, file))!;
  const plugins = config.plugins!.filter((plugin: any) => plugin.name === 'thread-scripts');
  await build({
    ...config,
    plugins,
    configFile: false,
    root: import.meta.dirname,
    logLevel: 'error',
    build: { outDir },
  });
}

export async function rows(): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'tabloom-bench-'));
  await buildPage(folder);
  const host = await hostPage(folder);
  const browser = await chromium.launch({ executablePath: chromePath(), args: chromeArgs });
  try {
    const page = await browser.newPage();
    await page.goto(host.url);
    await page.waitForFunction('window.measure');
    const found: Row[] = [];
    for (const { work, target, mostSlower, ...job } of works) {
      const times = await page.evaluate((given) => (window as any).measure(given), job);
      const { ours, 'a new Worker': worker, ...floors } = times;
      const bound = mostSlower && {
        text: `at most ${mostSlower}× the Worker's time`,
        met: ours <= worker * mostSlower,
      };
      found.push({ work, tabloom: ours, peers: { 'a new Worker': worker }, floors, target: target ?? bound });
    }
    return found;
  } finally {
    await browser.close();
    host.close();
    rmSync(folder, { recursive: true });
  }
}
