import { expect, test, type Page } from '@playwright/test';
import { trustImports } from '../support/connect-model.ts';
import { chainOf, code, fileOf, input } from '../support/flows.ts';
import { button, openInPage } from '../support/page.ts';

const step = (id: string, source: string, timeoutMs = 60_000) =>
  code(id, '', { config: { code: source, timeoutMs }, onError: 'continueRegularOutput' });
const run = (page: Page) => button(page.getByRole('banner'), 'Run').click();

async function openAndRun(page: Page, steps: object[]) {
  await trustImports(page);
  await openInPage(page, fileOf(chainOf([input(), ...steps])));
  await run(page);
}

async function expectDetails(page: Page, id: string, text: string | RegExp) {
  await page.getByRole('treeitem', { name: new RegExp(`^${id}`) }).click();
  await expect(page.getByRole('group', { name: /^Details of/ })).toContainText(text);
}

test('runaway code fails in the browser, under the security policy, and the next call works', async ({ page }) => {
  const runaways: [string, string, number?][] = [
    ['for (;;);', 'timed out', 100],
    ['Array.prototype.indexOf.call({ length: 2 ** 50 }, 1)', 'timed out', 100],
    ['const all = []; for (;;) all.push(new Uint8Array(1e7))', 'out of memory'],
    ['const again = () => again() + 1; again()', 'overflowed the call stack'],
  ];
  const probe = `const depth = (n) => (n ? depth(n - 1) + 1 : 0);
    return [typeof left, typeof fetch, (1234.5).toLocaleString('de'), depth(500)].join(' ')`;
  await openAndRun(
    page,
    runaways.flatMap(([source, , timeoutMs], index) => [
      step(`runaway${index}`, `globalThis.left = 1; ${source}`, timeoutMs),
      step(`next${index}`, probe),
    ]),
  );
  for (const [index, [, cause]] of runaways.entries()) {
    await expectDetails(page, `runaway${index}`, cause);
    await expectDetails(page, `next${index}`, 'undefined undefined 1.234,5 500');
  }
});

test('Stop ends an endless loop', async ({ page }) => {
  await openAndRun(page, [step('spin', 'console.log(6 * 7 + " turns"); for (;;);')]);
  await expectDetails(page, 'spin', '42 turns');
  await button(page.getByRole('banner'), 'Stop').click();
  await expect(button(page.getByRole('banner'), 'Run')).toBeVisible();
});

test.describe('in Sydney', () => {
  test.use({ timezoneId: 'Australia/Sydney' });

  test('local times are right on the night that the clocks change', async ({ page }) => {
    const source = `const moved = new Date(2024, 9, 1); moved.setDate(6);
      return [new Date(2024, 9, 6), new Date('2024-10-06T00:00'), moved].map((date) => date.toJSON() + date.getDate()).join()`;
    await openAndRun(page, [step('dates', source)]);
    await expectDetails(page, 'dates', Array(3).fill('2024-10-05T14:00:00.000Z6').join());
  });
});

test('a sandbox that cannot load says so, and works once it can', async ({ page }) => {
  await page.route('**/*.wasm', (route) => route.abort());
  await openAndRun(page, [step('sum', 'return 1200 + 34')]);
  await expectDetails(page, 'sum', 'The code sandbox could not run');
  await page.unrouteAll();
  await run(page);
  // Until the new run is shown, a click would select a step of the old one.
  await expect(page.getByText('The code sandbox could not run')).toHaveCount(0);
  await expectDetails(page, 'sum', '1234');
});
