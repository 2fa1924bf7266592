import { AxeBuilder } from '@axe-core/playwright';
import { expect, test, type Page } from '@playwright/test';
import { connectModel, trustImports } from '../support/connect-model.ts';
import { agent, chainOf, code, fileOf, input, output, prompt, subflowOf } from '../support/flows.ts';
import { says, startModelServer } from '../support/model-server.ts';
import { flowName, openInPage } from '../support/page.ts';

const span = (page: Page, name: RegExp) => page.getByRole('treeitem', { name });
const details = (page: Page) => page.getByRole('group', { name: /^Details of/ });
const outcome = (page: Page) => page.getByRole('tabpanel').getByRole('group', { name: 'Output' });

async function run(page: Page, file: object) {
  await trustImports(page);
  await openInPage(page, file);
  await page.getByRole('button', { name: 'Run', exact: true }).click();
}

test('a span shows the exact request, its tokens and their cost', async ({ page }) => {
  const server = await startModelServer([
    says('Done.', { usage: { prompt_tokens: 1000, completion_tokens: 200, total_tokens: 1200 } }),
  ]);
  await connectModel(page, server);
  await page.getByRole('button', { name: 'Settings', exact: true }).click();
  const settings = page.getByRole('dialog', { name: 'Settings' });
  await settings.getByRole('tab', { name: 'Prices' }).click();
  for (const [label, value] of Object.entries({ Model: 'test-model', Input: '2', Output: '10' }))
    await settings.getByLabel(label, { exact: true }).fill(value);
  await settings.getByRole('button', { name: 'Save' }).click();
  await settings.getByRole('button', { name: 'Close' }).click();

  await run(page, fileOf(chainOf([input(), agent([]), output({ text: '{{agent.response}}' })])));
  await expect(outcome(page)).toHaveText('Done.');
  await expect(span(page, /^agent/)).toContainText('$0.004 · 1,200 tokens');
  await span(page, /^Iteration 1/).click();
  for (const fact of [
    'First token',
    '1,000 in, 200 out',
    `${server.baseURL}/chat/completions`,
    'stream: true',
    'content: "Done."',
  ])
    await expect(details(page)).toContainText(fact);
  expect((await new AxeBuilder({ page }).include('[role=tabpanel]').analyze()).violations).toEqual([]);
  await server.close();
});

test('a failure leads into its subflow and back, and the trace stays', async ({ page }) => {
  const inner = subflowOf('Checker', [], [code('check', 'throw new Error("No stock")')], { ok: true });
  await run(page, fileOf(chainOf([input(), { id: 'call', kind: 'subflow', config: { subflowId: 'Checker' } }]), inner));
  await expect(outcome(page)).toContainText('No stock');
  await page.getByRole('button', { name: 'Show where' }).click();
  await expect(flowName(page)).toHaveValue('Checker');
  await expect(page.getByRole('textbox').filter({ hasText: 'No stock' })).toBeVisible();
  await expect(span(page, /^check/)).toHaveAttribute('aria-selected', 'true');

  await page.getByRole('button', { name: 'Back to “Main”' }).click();
  await expect(flowName(page)).toHaveValue('Main');
  await expect(details(page)).toContainText('No stock');
});

test('a step inside a subflow is re-run from where it is shown', async ({ page }) => {
  const get = { id: 'rates', kind: 'http', config: { url: 'samples/rates/USD.json' } };
  const inner = subflowOf('Rates', [], [get, { ...get, id: 'again' }], { ok: true });
  await run(page, fileOf(chainOf([input(), { id: 'call', kind: 'subflow', config: { subflowId: 'Rates' } }]), inner));
  await span(page, /^again.*Succeeded/).click();
  await expect(flowName(page)).toHaveValue('Rates');
  await expect(details(page)).toContainText('sends 1 HTTP call');

  await details(page).getByRole('button', { name: 'Re-run from here' }).click();
  await expect(flowName(page)).toHaveValue('Main');
  await expect(span(page, /^rates/)).toContainText('Reused');
  await expect(span(page, /^again.*Succeeded/)).not.toContainText('Reused');
});

test('10,000 items are reached by keyboard, with few of them drawn', async ({ page }) => {
  const loop = { id: 'loop', kind: 'loop', uses: ['body'], inputs: { items: '{{list}}' } };
  const list = code('list', 'return Array.from({ length: 10000 }, (_, i) => i * 2)');
  await run(
    page,
    fileOf(
      chainOf([input(), list, loop, prompt('body', 'n={{inputs.item}}'), output({ count: '{{loop.results.length}}' })]),
    ),
  );
  await expect(outcome(page)).toContainText('10000');
  await span(page, /^loop/).click();
  for (const key of ['ArrowRight', 'End', 'ArrowUp']) await page.keyboard.press(key);
  await expect(span(page, /^body #9999/)).toBeInViewport();
  await expect(details(page)).toContainText('n=19998');
  expect(await page.getByRole('treeitem').count()).toBeLessThan(60);
  await page.keyboard.press('ArrowLeft');
  await expect(span(page, /^loop/)).toBeInViewport();
});
