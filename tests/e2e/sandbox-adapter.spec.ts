import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from '@playwright/test';
import { build, preview } from 'vite';

const project = resolve(import.meta.dirname, '../..');
let server;

// A page of nothing but the sandbox, built with the real configuration and served from a sub-path.
test.beforeAll(async () => {
  const root = test.info().outputPath('page');
  mkdirSync(root);
  writeFileSync(join(root, 'index.html'), '<head></head><script type="module" src="./main.js"></script>');
  writeFileSync(
    join(root, 'main.js'),
    `import { runCode } from ${JSON.stringify(join(project, 'src/adapters/sandbox/browser.ts'))};
    window.run = (code, timeoutMs = 30000, signal = new AbortController().signal) =>
      runCode({ code, inputs: {}, timeoutMs }, { signal, report() {} })
        .then(({ value }) => value, (error) => error.failure?.code ?? error.name);`,
  );
  const config = { root, logLevel: 'error', build: { outDir: 'built' } };
  await build({ ...config, configFile: join(project, 'vite.config.ts') });
  server = await preview({ ...config, configFile: false, base: '/a/b/', preview: { host: '127.0.0.1', port: 0 } });
});

test.afterAll(() => server.close());

test('runaway code fails in the browser, under the security policy, and the next call works', async ({ page }) => {
  await page.goto(server.resolvedUrls.local[0]);
  const run = (...values) => page.evaluate((given) => window.run(...given), values);
  const runaways = [
    ['for (;;);', 'timeout', 100],
    ['Array.prototype.indexOf.call({ length: 2 ** 50 }, 1)', 'timeout', 100],
    ['const all = []; for (;;) all.push(new Uint8Array(1e7))', 'memory'],
    ['const again = () => again() + 1; again()', 'recursion'],
  ];
  for (const [code, kind, timeoutMs] of runaways) {
    expect(await run(`globalThis.left = 1; ${code}`, timeoutMs)).toBe(`sandbox.${kind}`);
    expect(await run('return [typeof left, typeof fetch, (1234.5).toLocaleString("de")]')).toEqual([
      'undefined',
      'undefined',
      '1.234,5',
    ]);
  }
  expect(await run('const depth = (n) => (n ? depth(n - 1) + 1 : 0); return depth(500)')).toBe(500);
  expect(await page.evaluate(() => window.run('for (;;);', 600_000, AbortSignal.timeout(100)))).toBe('TimeoutError');
});

test.describe('in Sydney', () => {
  test.use({ timezoneId: 'Australia/Sydney' });

  test('local times are right on the night that the clocks change', async ({ page }) => {
    await page.goto(server.resolvedUrls.local[0]);
    const code = `const moved = new Date(2024, 9, 1); moved.setDate(6);
      return [new Date(2024, 9, 6), new Date('2024-10-06T00:00'), moved].map((date) => [date, date.getDate()])`;
    expect(await page.evaluate((given) => window.run(given), code)).toEqual(
      Array(3).fill(['2024-10-05T14:00:00.000Z', 6]),
    );
  });
});

test('a sandbox that cannot load says so, and works once it can', async ({ page }) => {
  await page.route('**/*.wasm', (route) => route.abort(), { times: 1 });
  await page.goto(server.resolvedUrls.local[0]);
  expect(await page.evaluate(() => window.run('return 1'))).toBe('sandbox.crashed');
  expect(await page.evaluate(() => window.run('return 1'))).toBe(1);
});
