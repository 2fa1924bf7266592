import { expect, test, type Page } from '@playwright/test';
import {
  answers,
  attach,
  expectAccessible,
  helpDesk,
  messageBox,
  publish,
  say,
  shownFor,
} from '../../support/app-page.ts';
import { startAskingServer } from '../../support/mcp/asking-mcp-server.ts';
import { connectModel } from '../../support/connect-model.ts';
import { agent, chainOf, code, fileOf, input, output, prompt } from '../../support/flows.ts';
import { calls, says, stall, startModelServer, status } from '../../support/model-server.ts';
import { button, openInPage } from '../../support/page.ts';

async function connectInApp(page: Page, { baseURL, apiKey, model }: Record<string, string>) {
  await page.getByRole('button', { name: 'Demo model' }).click();
  const form = page.getByRole('dialog', { name: 'Connect a model' });
  await form.getByLabel('Provider').selectOption('custom');
  await form.getByLabel('Base URL').fill(baseURL);
  await form.getByLabel('API key').fill(apiKey);
  await form.getByLabel('Model', { exact: true }).fill(model);
  await button(form, 'Save').click();
  await expect(form).toBeHidden();
}

test('a visitor chats with a link on their own model, once they trust it', async ({ page: editor, browser }) => {
  const shop = await startModelServer(() => status(200, { ok: true }));
  const authors = await startModelServer([], { apiKey: 'the-key-of-the-author' });
  const model = await startModelServer([
    calls('colour'),
    calls('refund', { amount: 5 }),
    says('Refunded.'),
    stall(says('Let me think')),
    says('Hello again.'),
  ]);
  await connectModel(editor, authors);
  await publish(editor, helpDesk(shop));
  const link = await shownFor(editor, 'App link');

  const context = await browser.newContext({ viewport: { width: 390, height: 780 }, locale: 'en-US' });
  const page = await context.newPage();
  await page.goto(link);
  await expect(page).toHaveTitle('Shop help');
  await expect(page.getByText('how', { exact: true })).toBeVisible();
  await expectAccessible(page);
  await connectInApp(page, model.connection);

  await button(page, 'Refund me').click();
  const trust = page.getByRole('dialog', { name: 'Run a flow from outside?' });
  await expect(trust).toContainText(new URL(shop.baseURL).origin);
  await button(trust, 'Cancel').click();
  await expect(button(page, 'Refund me')).toBeVisible();
  expect(model.requests).toEqual([]);
  await attach(page, 'receipt.txt', 'Paid 5 euros');
  await say(page, 'Refund me');
  await button(trust, 'Trust and run').click();

  // What waits outlasts the page, and of two tabs only one can approve.
  await button(page, 'Blue').click();
  await expect(button(page, 'Approve')).toBeVisible();
  const other = await context.newPage();
  await other.goto(link);
  await expect(button(other, 'Approve')).toBeVisible();
  await page.reload();
  await expect(button(page, 'Approve')).toBeVisible();
  await expectAccessible(page);
  await other.clock.install();
  await other.reload();
  await expect(button(other, 'Approve')).toBeVisible();
  await other.clock.pauseAt(Date.now() + 1000);
  await button(page, 'Approve').click();
  await expect(answers(page)).toHaveText('Refunded.');
  await button(other, 'Approve').dispatchEvent('click');
  await other.clock.resume();
  await expect(other.getByRole('alert')).toContainText('already answered');
  await expect(answers(other)).toHaveText('Refunded.');
  expect(shop.requests.map(({ body }) => body)).toEqual([{ amount: 5 }]);
  expect(JSON.stringify(model.requests[0].body)).toContain('Paid 5 euros');

  await say(page, 'More');
  await expect(answers(page).last()).toContainText('Let');
  await button(page, 'Stop').click();
  await expect(answers(page).last()).toContainText('Stopped.');
  expect(JSON.stringify(model.requests[3].body)).toContain('Refunded.');

  await button(page, 'New conversation').click();
  await say(page, 'Hi');
  await expect(answers(page)).toHaveText('Hello again.');
  expect(JSON.stringify(model.requests[4].body)).not.toContain('Refunded.');
  await button(page, 'Earlier conversations').click();
  await page.getByRole('button', { name: /^Refund me/ }).click();
  await expect(answers(page)).toHaveText(['Refunded.', /^Let.*Stopped\.$/s]);
  await expect(page.getByRole('article', { name: 'You' }).first()).toContainText('receipt.txt');
  await button(page, 'Earlier conversations').click();
  await button(page, 'Delete “Refund me”').click();
  await button(page, 'Delete').click();
  await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText([/^Hi/]);
  expect(authors.requests).toEqual([]);
  await Promise.all([context.close(), shop.close(), model.close(), authors.close()]);
});

test('any other flow is a form, with the texts that its author typed', async ({ page }) => {
  const double = code('double', 'return inputs.n * 2', { inputs: { n: '{{in.n}}' } });
  const fields = input({ name: 'n', type: 'number', required: true });
  await openInPage(page, fileOf(chainOf([fields, double, output({ twice: '{{double}}' })])));
  await page.locator('[data-node=in]').click();
  await page.getByText('App page', { exact: true }).click();
  await page.getByRole('textbox', { name: 'Title' }).fill('Doubler');
  await page.getByRole('textbox', { name: 'Greeting' }).fill('Give a number.');
  await publish(page);
  const link = await shownFor(page, 'App link');
  await shownFor(page, 'Website');
  await expect(page.getByText('Visitors cannot set n.')).toBeVisible();
  await button(page, 'Done').click();
  await page.getByRole('button', { name: /^More about/ }).click();
  await page.getByLabel('Public').check();
  await publish(page);
  await shownFor(page, 'Website');
  await expect(page.getByText('Visitors cannot set')).toBeHidden();

  await page.goto(link);
  await expect(page.getByRole('heading', { name: 'Doubler' })).toBeVisible();
  await expect(page.getByText('Give a number.')).toBeVisible();
  await button(page, 'Run').click();
  await expect(page.getByRole('textbox', { name: 'n' })).toBeFocused();
  await page.keyboard.type('21');
  await button(page, 'Run').click();
  await expect(answers(page)).toContainText('42');
  await expectAccessible(page);

  await button(page, 'Language and theme').click();
  await page.getByRole('combobox', { name: 'Language' }).selectOption('zh');
  await expect(page.getByRole('region', { name: '结果' })).toContainText('42');
  await page.goto(link.slice(0, -8));
  await expect(page.getByRole('alert')).toContainText('不完整');
  await expect(messageBox(page)).toBeHidden();
});

test('there is no link to a flow with a secret in it until the author has reviewed that', async ({ page }) => {
  const key = `sk-proj-${'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7'.repeat(2)}`;
  const dialog = await publish(page, chainOf([input(), prompt('p', `Use ${key}`), output({ text: '{{p.text}}' })]));
  await expect(dialog).toContainText('seems to hold a secret');
  await expect(dialog.getByRole('link')).toBeHidden();
  await button(dialog, 'Review, then make the link').click();
  await page.getByRole('radio', { name: 'Replace' }).check({ force: true });
  await button(page, 'Continue').click();
  await page.goto(await shownFor(page, 'App link'));
  await button(page, 'Run').click();
  await expect(page.getByRole('region', { name: 'Result' })).toContainText('Use ');
  await expect(page.getByRole('main')).not.toContainText(key);
});

test('a link asks its visitor the question of an MCP server that holds its call open', async ({ page }) => {
  const mcp = await startAskingServer('earlier');
  const model = await startModelServer(({ body }) => {
    const last = body.messages.at(-1);
    return last.role === 'tool' ? says(`Heard: ${last.content}`) : calls(body.tools[0].function.name);
  });
  const server = { id: 'server', kind: 'mcp', config: { url: mcp.url } };
  await publish(page, chainOf([agent(['server']), server, output({ text: '{{agent.response}}' })]));
  await page.goto(await shownFor(page, 'App link'));
  await connectInApp(page, model.connection);
  await button(page, 'Run').click();
  await button(page, 'Trust and run').click();
  await page.getByRole('dialog', { name: 'A question for you' }).getByLabel('seats').fill('4');
  await button(page, 'Submit').click();
  await expect(answers(page)).toContainText('{"seats":4}');
  mcp.close();
  await model.close();
});
