import { resolve } from 'node:path';
import { defineConfig } from '@playwright/test';
import { chromeArgs, headlessPath } from '../support/browser.ts';

// With TABLOOM_PAGE_DIR and TABLOOM_RESULTS_DIR set, several runs can share one checkout.
const root = resolve(import.meta.dirname, '../..');

/** Whole jobs, and what guards keys and stored work. A browser test takes seconds, so `npm test` runs only these. */
const main = '{scenes,trust,storage,frozen-storage,sandbox-adapter,guide}.spec.ts';

export default defineConfig({
  projects: [
    { name: 'main', testMatch: main },
    { name: 'details', testMatch: '*.spec.ts', testIgnore: main },
  ],
  outputDir: resolve(root, process.env.TABLOOM_RESULTS_DIR ?? 'test-results'),
  workers: 2,
  retries: 0,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  use: {
    baseURL: process.env.TABLOOM_URL,
    locale: 'en-US',
    viewport: { width: 1440, height: 900 },
    screenshot: 'only-on-failure',
    // Each test would otherwise download the whole page into a cache of its own.
    serviceWorkers: 'block',
    launchOptions: { executablePath: headlessPath(), args: chromeArgs },
  },
  // Playwright hands the named group to its workers as TABLOOM_URL.
  webServer: { command: 'node tests/support/static-host.js', cwd: root, wait: { stdout: /(?<tabloom_url>http:\S+)/ } },
});
