import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { chromium, type Page } from '@playwright/test';
import sirv from 'sirv';
import { chromeArgs, chromePath } from '../support/browser.ts';
import { trustImports } from '../support/connect-model.ts';
import type { Row } from './row.ts';

/** Plays each scene on the built page, in a profile of its own. */
export async function inPage(...scenes: ((page: Page) => Promise<Row | Row[]>)[]): Promise<Row[]> {
  const server = createServer(sirv(process.env.TABLOOM_PAGE_DIR ?? 'dist/page')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const baseURL = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const browser = await chromium.launch({ executablePath: chromePath(), args: chromeArgs });
  try {
    const rows: Row[] = [];
    for (const scene of scenes) {
      const page = await browser.newPage({ baseURL, locale: 'en-US', serviceWorkers: 'block' });
      await trustImports(page);
      rows.push(...[await scene(page)].flat());
      await page.close();
    }
    return rows;
  } finally {
    await browser.close();
    server.close();
  }
}
