import { expect, test } from '@playwright/test';
import { connectModel } from '../support/connect-model.ts';
import { exampleIn } from '../support/guide-example.ts';
import { calls, says, startModelServer } from '../support/model-server.ts';
import { button, flowName, fromFlowMenu } from '../support/page.ts';
import { pasteText } from '../support/paste.ts';

test('your own API', async ({ page }) => {
  const received: unknown[] = [];
  await page.route('https://api.example.com/**', (route) => {
    received.push(route.request().postDataJSON());
    return route.fulfill({ json: {}, headers: { 'access-control-allow-origin': '*' } });
  });
  const model = await startModelServer([calls('post_refunds', { order: 'B-77', amount: 5 }), says('Refunded.')]);
  await connectModel(page, model);
  await fromFlowMenu(page, 'New flow');
  await button(page, 'Start with a chat agent').click();
  await expect(page.getByRole('group', { name: 'Agent', exact: true })).toBeVisible();
  await pasteText(page, exampleIn('your-own-api', 'sh'));
  const dialog = page.getByRole('dialog', { name: 'Paste cURL' });
  await dialog.getByRole('switch', { name: 'account is a parameter' }).click();
  await dialog.screenshot({ path: 'docs/pictures/your-own-api.png', animations: 'disabled' });

  await button(dialog, 'Import').click();
  await button(page, 'Chat').click();
  await page.getByRole('textbox', { name: 'Message', exact: true }).fill('Refund 5 for order B-77');
  await button(page, 'Send').click();
  await button(page, 'Approve').click();
  await expect.poll(() => received).toEqual([JSON.parse(exampleIn('your-own-api', 'json'))]);
  await model.close();
});

test('documents', async ({ page }) => {
  await page.goto('./');
  await fromFlowMenu(page, 'Templates');
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Invoice reader/ })
    .click();
  await expect(flowName(page)).toHaveValue('Invoice reader');
  await button(page, 'Chat').click();
  await page.getByRole('button', { name: 'Does this invoice add up?' }).click();
  await expect(page.getByRole('article', { name: 'Answer' })).toContainText(/adds? up/);
  const chat = await page.getByRole('tabpanel', { name: 'Chat' }).boundingBox();
  await page.screenshot({
    path: 'docs/pictures/documents.png',
    clip: { ...chat, height: 440 },
    animations: 'disabled',
  });
});
