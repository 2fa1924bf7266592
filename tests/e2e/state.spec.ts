import { AxeBuilder } from '@axe-core/playwright';
import { expect, test, type Page } from '@playwright/test';
import { connectModel, trustImports } from '../support/connect-model.ts';
import { agent, chainOf, fileOf } from '../support/flows.ts';
import { calls, says, startModelServer } from '../support/model-server.ts';
import { button, exported, openInPage, runsStored, saved } from '../support/page.ts';
import { chat, state } from '../support/state.ts';

const answers = (page: Page) => page.getByRole('article', { name: 'Answer' });
const showTab = (page: Page, name: string) => page.getByRole('tab', { name, exact: true }).click();
const answer = (text: string) => ({ id: 'answer', kind: 'answer', inputs: { text } });

async function send(page: Page, message: string) {
  await page.getByRole('textbox', { name: 'Message', exact: true }).fill(message);
  await button(page, 'Send').click();
}

test('one click lets an agent remember between conversations, and the panel clears it', async ({ page }) => {
  const server = await startModelServer();
  server.script([calls('remember', { key: 'drink', value: 'oolong' }), says('Noted.'), calls('recall'), says('Tea.')]);
  await connectModel(page, server);
  await trustImports(page);
  const asking = agent([], {}, { name: 'Waiter', inputs: { prompt: '{{chat.message}}' } });
  await openInPage(page, fileOf(chainOf([chat(), asking, answer('{{agent.response}}')])));
  await page.locator('.react-flow__node').getByText('Waiter', { exact: true }).click();
  await button(page, 'Add remember and recall').click();
  await saved(page);
  await button(page, 'Chat').click();
  await send(page, 'I like tea');
  await expect(answers(page)).toHaveText('Noted.');
  await button(page, 'New conversation').click();
  await send(page, 'What do I like?');
  await expect(answers(page)).toHaveText('Tea.');
  expect(server.requests.at(-1)!.body.messages.at(-1).content).toBe('{"value":{"drink":"oolong"}}');
  await server.close();

  await showTab(page, 'State');
  await expect(page.getByRole('list', { name: 'User “user”' })).toContainText(/drink.*oolong/);
  expect((await new AxeBuilder({ page }).include('[role=tabpanel]').analyze()).violations).toEqual([]);
  expect(await exported(page)).not.toContain('oolong');
  await button(page, 'Clear all').click();
  await button(page.getByRole('dialog'), 'Delete').click();
  await expect(page.getByText('Nothing is remembered yet')).toBeVisible();
});

test('regenerating takes back conversation state, which survives a reload and can be deleted', async ({ page }) => {
  const counting = [
    state('get', 'get', 'conversation', { key: 'n' }),
    state('set', 'set', 'conversation', { key: 'n', value: '{{(get.value ?? 0) + 1}}' }),
  ];
  await trustImports(page);
  await openInPage(page, fileOf(chainOf([chat(), ...counting, answer('Turn {{set.value}} at {{chat.timestamp}}')])));
  await saved(page);
  await button(page, 'Chat').click();
  await send(page, 'One');
  await expect(answers(page)).toHaveText([/Turn 1/]);
  await send(page, 'Two');
  await expect(answers(page)).toHaveText([/Turn 1/, /Turn 2/]);
  const before = await answers(page).last().innerText();
  await button(page, 'Regenerate').last().click();
  await expect(answers(page).last()).not.toHaveText(before);
  await expect(answers(page)).toHaveText([/Turn 1/, /Turn 2/]);

  await showTab(page, 'State');
  await expect(page.getByRole('list', { name: 'The open conversation' })).toHaveText('n2');
  await runsStored(page);
  await page.reload();
  await button(page, 'Chat').click();
  await send(page, 'Three');
  await expect(answers(page).last()).toHaveText(/Turn 3/);
  await showTab(page, 'State');
  await expect(page.getByRole('list', { name: 'The open conversation' })).toHaveText('n3');
  await button(page, 'Delete "n"').click();
  await button(page.getByRole('dialog'), 'Delete').click();
  await expect(page.getByText('Nothing is remembered yet')).toBeVisible();
  await showTab(page, 'Chat');
  await send(page, 'Four');
  await expect(answers(page).last()).toHaveText(/Turn 1/);
});
