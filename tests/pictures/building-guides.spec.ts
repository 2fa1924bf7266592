import { readFileSync } from 'node:fs';
import { expect, test, type Page } from '@playwright/test';
import { connectModel, trustImports } from '../support/connect-model.ts';
import { calls, says, startModelServer } from '../support/model-server.ts';
import { button, dismiss, dropFile, flowName, fromFlowMenu } from '../support/page.ts';

test.use({ viewport: { width: 1280, height: 720 }, colorScheme: 'light' });

const box = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });
const answer = (page: Page) => page.getByRole('article', { name: 'Answer' }).last();
const exampleIn = (guide: string) => /```\w+\n(.*?)```/s.exec(readFileSync(`docs/guides/${guide}.md`, 'utf8'))![1];

async function open(page: Page, guide: string) {
  await page.goto('./');
  await expect(flowName(page)).toBeVisible();
  await dropFile(page, exampleIn(guide), 'example.tabloom.yaml');
  await dismiss(page.getByRole('status').filter({ hasText: /^Imported/ }));
  await trustImports(page);
}

async function send(page: Page, message: string) {
  if (!(await box(page, 'Message').isVisible())) await button(page, 'Chat').click();
  await box(page, 'Message').fill(message);
  await button(page, 'Send').click();
}

/** A band across the whole flow and the chat, without the inspector. */
async function shoot(page: Page, guide: string, top: number, bottom: number) {
  await page.locator('.react-flow__pane').click({ position: { x: 20, y: 100 } });
  await page.keyboard.press('1');
  await page.waitForTimeout(800);
  const clip = { x: 44, y: top, width: 1236, height: bottom - top };
  await page.screenshot({ path: `docs/pictures/${guide}.png`, clip, animations: 'disabled' });
}

test('first agent', async ({ page }) => {
  const server = await startModelServer([
    calls('shout', { words: 'good morning' }),
    ({ body }) => says(body.messages.at(-1).content),
  ]);
  await connectModel(page, server);
  await fromFlowMenu(page, 'New flow');
  await button(page, 'Start with a chat agent').click();
  await page.getByRole('application').getByText('Agent', { exact: true }).first().click();
  await box(page, 'System prompt').fill('Shout everything.');
  await page.getByRole('region', { name: 'Inspector' }).getByRole('button', { name: 'Add tool' }).click();
  await page.getByRole('option', { name: /^Code/ }).click();
  await box(page, 'Tool name').fill('shout');
  await box(page, 'Tool description').fill('Shouts words.');
  await box(page, 'Field name').fill('words');
  await box(page, 'JavaScript').fill(exampleIn('first-agent').trim());
  await send(page, 'good morning');
  await expect(answer(page)).toContainText('GOOD MORNING!');
  await expect(button(page, 'Regenerate')).toBeVisible();
  await shoot(page, 'first-agent', 118, 490);
  await server.close();
});

test('tools and subflows', async ({ page }) => {
  const server = await startModelServer([
    calls('refund', { order: 'ORD-7' }),
    ({ body }) => says(body.messages.at(-1).content),
  ]);
  await open(page, 'tools-and-subflows');
  await connectModel(page, server);
  await page.locator('[data-node=refund]').click();
  await expect(page.getByRole('region', { name: 'Inspector' })).toContainText(/order.*customer/s);
  await send(page, 'Refund ORD-7');
  await expect(button(page, 'Approve')).toBeVisible();
  await shoot(page, 'tools-and-subflows', 118, 610);
  await button(page, 'Approve').click();
  await expect(answer(page)).toContainText('Refunded ORD-7 to C1');
  await server.close();
});

test('repeat, remember and ask', async ({ page }) => {
  const question = page.getByRole('group', { name: 'A question for you' });
  const seats = question.getByLabel('seats').first();
  await open(page, 'repeat-remember-ask');
  await send(page, 'A table, please');
  for (const count of ['12', '4']) {
    await expect(seats).toHaveValue('');
    await seats.fill(count);
    await seats.press('Enter');
  }
  await expect(answer(page)).toContainText('Booked for 4.');
  await send(page, 'And one for Friday');
  await expect(question).toContainText('Last time: 4.');
  await shoot(page, 'repeat-remember-ask', 180, 652);
});
