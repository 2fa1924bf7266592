import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, test, type Page } from '@playwright/test';
import { faults, planted } from '../../support/faults.ts';
import { chainOf, fileOf, flowOf, input, output, prompt } from '../../support/flows.ts';
import { button, dropFile, fromFlowMenu, openInPage } from '../../support/page.ts';

const problems = (page: Page) => page.getByRole('button', { name: /^\d+ (problem|warning)s?$/ });

test('each problem leads to its own box', async ({ page }) => {
  const places = faults.filter(
    (fault, index) => faults.findIndex(({ id, at }) => id === fault.id && at === fault.at) === index,
  );
  await openInPage(page, fileOf(planted([], places)));
  const listed = page.getByRole('dialog', { name: 'Problems' }).getByRole('button');
  const reached: string[] = [];
  for (const index of places.keys()) {
    await problems(page).click();
    await expect(listed).toHaveCount(places.length);
    const id = await listed.nth(index).locator('.font-medium').textContent();
    await listed.nth(index).click();
    const focused = page.getByRole('region', { name: 'Inspector' }).locator(':focus');
    await expect(focused).toBeVisible();
    const name = await focused.evaluate(
      (box) => box.ariaLabel ?? document.getElementById(box.getAttribute('aria-labelledby')!)?.textContent,
    );
    const at = await focused.evaluate((box) => JSON.parse(box.closest<HTMLElement>('[data-at]')!.dataset.at!));
    const fault = places.find((each) => each.id === id && each.at.startsWith(at.join('.')));
    reached.push(`${id} ${fault?.at} ${name}`);
  }
  expect(reached.sort()).toEqual(places.map(({ id, at, box }) => `${id} ${at} ${box}`).sort());
});

test("a reference can be typed with a node's name, and a second Output gets a name of its own", async ({ page }) => {
  const nodes = [input(), prompt('a', 'Hi', { name: 'First step' }), output({ result: '{{gone}}' })];
  await openInPage(page, fileOf(chainOf(nodes)));
  await problems(page).click();
  await page.getByRole('dialog', { name: 'Problems' }).getByRole('button').click();
  await page.getByRole('textbox', { name: 'Value of result' }).fill('{{First step.text}}!');
  await expect(problems(page)).toBeHidden();
  await page.locator('[data-node="a"]').click();
  await page
    .getByRole('button', { name: /^Output/ })
    .first()
    .click();
  await expect(page.getByRole('textbox', { name: 'Name', exact: true })).toHaveValue('result2');
  await button(page, 'Run').click();
  await expect(page.locator('[data-node="out"]')).toContainText('Hi!');
});

test('what a flow lacks is named to its receiver, and to whoever shares it on', async ({ page }) => {
  const call = { id: 'call', kind: 'subflow', config: { subflowId: 'x7', subflowName: 'Refunds' } };
  const search = { id: 'search', kind: 'knowledge', inputs: { query: 'a' }, config: { knowledgeBaseId: 'k' } };
  await openInPage(page, fileOf(chainOf([call, search])));
  await expect(page.getByText('came without')).toContainText(/"Refunds" is missing.*lacks the knowledge base/s);
  await expect(problems(page)).toHaveText('2 warnings');
  await fromFlowMenu(page, 'Share link');
  await expect(page.getByRole('dialog')).toContainText(/will be missing.*"Refunds"/);
  await page.keyboard.press('Escape');
  await dropFile(page, '%PDF-1.7 {', 'paper.pdf');
  await expect(page.getByText('This is not a flow')).toBeVisible();
});

test('a closed port is not taken for CORS', async ({ page }) => {
  const server = createServer();
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  await openInPage(page, fileOf(flowOf([{ id: 'get', kind: 'http', config: { url } }])));
  await button(page, 'Run').click();
  await new Promise((closed) => server.close(closed));
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Trust/ })
    .click();
  await expect(page.locator('[data-node="get"]')).toContainText('Nothing answered at');
});

test("a node's problems are listed together", async ({ page }) => {
  const ask = (id: string) => ({ id, kind: 'llm', inputs: { prompt: '{{gone}}' }, config: { temperature: 5 } });
  await openInPage(page, fileOf(chainOf([ask('a'), ask('b')])));
  await problems(page).click();
  await expect(page.getByRole('dialog', { name: 'Problems' }).locator('.font-medium')).toHaveText(['a', 'a', 'b', 'b']);
});
