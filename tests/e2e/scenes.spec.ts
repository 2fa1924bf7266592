import { expect, test, type Page } from '@playwright/test';
import { templates } from '../../src/adapters/templates/catalogue.ts';
import { saveFile, tabloom } from '../support/command.ts';
import { connectInSettings, trustImports } from '../support/connect-model.ts';
import { calls, says, startModelServer } from '../support/model-server.ts';
import { button, exported, flowName, fromFlowMenu, runsStored, saved, storedRecords } from '../support/page.ts';

const box = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });
const card = (page: Page, name: string) => page.getByRole('application').getByRole('group', { name, exact: true });
const span = (page: Page, name: RegExp) => page.getByRole('treeitem', { name });
const answer = (page: Page) => page.getByRole('article', { name: 'Answer' }).last();

async function send(page: Page, message: string) {
  if (!(await box(page, 'Message').isVisible())) await button(page, 'Chat').click();
  await box(page, 'Message').fill(message);
  await button(page, 'Send').click();
}

async function openTemplate(page: Page, id: string) {
  const { name, messages } = templates.find((template) => template.id === id)!.en;
  await page.goto('./');
  await fromFlowMenu(page, 'Templates');
  await page.getByRole('dialog').getByRole('button', { name }).click();
  await expect(flowName(page)).toHaveValue(name);
  return messages;
}

test('the currency template runs on a first visit, takes its figures from the chat, and follows an edited tool', async ({
  page,
}) => {
  await page.goto('./');
  await button(page, 'Run').click();
  await expect(card(page, 'Output')).toContainText('3,164.625 CNY');
  await expect(card(page, 'Agent')).toContainText('Step 3/6');
  await expect(span(page, /^get_exchange_rate/)).toBeVisible();
  await expect(span(page, /^calculate/)).toContainText('3164.625');

  await send(page, 'Change 900 USD into CNY, less a 3% fee');
  await expect(answer(page)).toContainText('6,329.25');
  await page.locator('[data-node=calculate]').click();
  await box(page, 'JavaScript').fill('return 1234');
  await send(page, '我有 450 美元，能换多少人民币？');
  await expect(answer(page)).toContainText('1,234');
});

test('the order template calls its published subflow with the order and the customer', async ({ page }) => {
  await openTemplate(page, 'order-support');
  await send(page, 'Can you process order #ORD-500, total $299?');
  await expect(answer(page)).toContainText('ORD-500');
  await expect(span(page, /^validate_order/)).toContainText('"isValid":true');
  await span(page, /^validate_order/).click();
  await expect(page.getByRole('group', { name: /^Details of/ })).toContainText(/(?=.*C12345)(?=.*ORD-500)(?=.*299)/s);
});

test('the writer and critic template counts its rounds, and shows them side by side', async ({ page }) => {
  await send(page, (await openTemplate(page, 'writer-critic'))[0]);
  await expect(answer(page)).toContainText('Every day, anywhere');
  await expect(card(page, 'Drafts')).toContainText('Round 3/5');
  await span(page, /^Drafts/).click();
  await expect(page.getByRole('group', { name: 'Round 2' })).toContainText('Make it shorter');
  await button(page, 'Earlier rounds').click();
  await expect(page.getByRole('group', { name: 'Round 1' })).toContainText('Drop the boasting');
});

test('the support desk hands off, asks, waits for approval, and keeps its speaker across a reload', async ({
  page,
}) => {
  const [refund, recall] = await openTemplate(page, 'support-desk');
  await send(page, refund);
  await button(page, 'ORD-803').click();
  await button(page, 'Approve').click();
  await expect(answer(page)).toContainText(/^Refunds.*ORD-803.*refunded/s);
  await expect(button(page, 'Regenerate')).toBeVisible();
  await expect.poll(async () => JSON.stringify(await storedRecords(page, ['conversations']))).toContain('succeeded');
  await page.reload();
  await send(page, recall);
  await expect(answer(page)).toHaveText(/^You are Ada/);
  await button(page, 'Regenerate').click();
  await expect(answer(page)).toHaveText(/^You are Ada/);
  await expect(span(page, /^hand_back/)).toBeVisible();
});

test('the shop template takes two turns, and its payment waits for approval', async ({ page }) => {
  const [ask, confirm] = await openTemplate(page, 'shop-assistant');
  await send(page, ask);
  await expect(span(page, /^calculate_shipping/)).toBeVisible();
  await expect(span(page, /^validate_order/)).toBeVisible();
  await expect(button(page, 'Regenerate')).toBeVisible();
  await send(page, confirm);
  await page
    .getByRole('group', { name: 'Approve process_payment?' })
    .getByRole('button', { name: /^Approve/ })
    .click();
  await expect(span(page, /^process_payment/)).toContainText('"status":200');
  await expect(answer(page)).toContainText(/paid|payment/i);
});

for (const [id, step, text] of [
  ['customer-lookup', /^customer_lookup/, /points/i],
  ['fraud-check', /^fraud_check/, /score/i],
  ['ticket-routing', /Billing/, /billing/i],
  ['list-loop', /Loop|each/i, /positive/i],
  ['handbook', /^search/, /overtime/i],
  ['two-models', /Model B/, /agent/i],
] as const) {
  test(`the template ${id} answers on the demo model`, async ({ page }) => {
    const [message] = await openTemplate(page, id);
    await send(page, message);
    await expect(button(page, 'Regenerate')).toBeVisible();
    await expect(answer(page)).toContainText(text);
    await expect(answer(page).getByRole('button', { name: 'Connect a model' })).toBeHidden();
    await expect(span(page, step).first()).toBeVisible();
  });
}

test('an agent built from an empty canvas survives a reload, and runs in another profile, the command and the library', async ({
  page,
  browser,
}) => {
  const server = await startModelServer(({ body: { messages } }) =>
    messages.at(-1).role === 'tool'
      ? says(`它说 ${messages.at(-1).content}`)
      : calls('shout', { words: messages.at(-1).content }, { frame: 1 }),
  );
  const expected = '它说 HELLO 世界!';

  await page.goto('./');
  await fromFlowMenu(page, 'New flow');
  await button(page, 'Start with a chat agent').click();
  await card(page, 'Agent').getByText('Agent', { exact: true }).click();
  await box(page, 'System prompt').fill('Shout everything.');
  await page.getByRole('region', { name: 'Inspector' }).getByRole('button', { name: 'Add tool' }).click();
  await page.getByRole('option', { name: /^Code/ }).click();
  await box(page, 'Tool name').fill('shout');
  await box(page, 'Tool description').fill('Shouts words.');
  await box(page, 'Field name').fill('words');
  await box(page, 'JavaScript').fill('return `${inputs.words.toUpperCase()}!`');
  await connectInSettings(page, server);
  await send(page, 'hello 世界');
  await expect(answer(page)).toContainText(expected);
  expect(server.requests[0].body.messages[0]).toEqual({ role: 'system', content: 'Shout everything.' });
  await expect(button(page, 'Regenerate')).toBeVisible();

  await saved(page);
  await runsStored(page);
  await page.reload();
  await button(page, 'Chat').click();
  await expect(answer(page)).toContainText(expected);
  const text = await exported(page);
  expect(text).not.toContain(server.connection.apiKey);
  const path = saveFile(text, 'shout.tabloom.json');

  const other = await (await browser.newContext()).newPage();
  await connectInSettings(other, server);
  await trustImports(other);
  const [chooser] = await Promise.all([other.waitForEvent('filechooser'), fromFlowMenu(other, 'Import')]);
  await chooser.setFiles(path);
  await expect(card(other, 'Chat trigger')).toBeVisible();
  await send(other, 'hello 世界');
  await expect(answer(other)).toContainText(expected);
  await other.context().close();

  const { baseURL, apiKey, model } = server.connection;
  const command = await tabloom(['run', path, '--message', 'hello 世界', '--model', model], {
    OPENAI_BASE_URL: baseURL,
    OPENAI_API_KEY: apiKey,
  });
  expect([command.code, command.stdout]).toEqual([0, `${expected}\n`]);
  const { loadFlow, runFlow } = await import(new URL('../../dist/node/index.js', import.meta.url).href);
  const result = await runFlow(loadFlow(JSON.parse(text)), {
    message: 'hello 世界',
    connection: { baseURL, apiKey, model },
  });
  expect(result.output).toEqual({ text: expected });
  await server.close();
});
