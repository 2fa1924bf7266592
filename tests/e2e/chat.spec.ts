import { readFile } from 'node:fs/promises';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, test, type Page } from '@playwright/test';
import { connectModel, trustImports } from '../support/connect-model.ts';
import { agent, chainOf, codeTool, fileOf, tool } from '../support/flows.ts';
import { calls, says, stall, startModelServer, status, throttle, type ModelServer } from '../support/model-server.ts';
import { button, downloaded, openInPage, putRecords, runsStored, saved, storedRecords } from '../support/page.ts';

const box = (page: Page) => page.getByRole('textbox', { name: 'Message', exact: true });
const answers = (page: Page) => page.getByRole('article', { name: 'Answer' });
const span = (page: Page, name: RegExp) => page.getByRole('treeitem', { name });
const outcome = (page: Page) => page.getByRole('group', { name: 'Output', exact: true });

async function send(page: Page, message: string) {
  await box(page).fill(message);
  await expect(button(page, 'Send')).toBeEnabled();
  await box(page).press('Enter');
}

const chatFlow = (tools: any[] = [], config: object = {}, text = '{{agent.response}}') =>
  fileOf(
    chainOf([
      { id: 'chat', kind: 'chat-trigger', config: { fields: [{ name: 'customer', default: 'C1' }] } },
      agent(
        tools.map(({ id }) => id),
        { systemPrompt: 'Serve {{chat.customer}}', ...config },
        { inputs: { prompt: '{{chat.message}}' } },
      ),
      ...tools,
      { id: 'answer', kind: 'answer', inputs: { text } },
    ]),
  );

let server: ModelServer;
test.beforeEach(async () => void (server = await startModelServer()));
test.afterEach(() => server.close());

const lastAsked = () => server.requests.at(-1)!.body.messages.map(({ content }: any) => content ?? '');

async function openChat(page: Page, file: object, preset?: string) {
  await connectModel(page, server, preset);
  await trustImports(page);
  await openInPage(page, file);
  await saved(page);
  await button(page, 'Chat').click();
}

test('the demo model answers a sample under its label, and offers a real model off its script', async ({ page }) => {
  await page.goto('./');
  await button(page, 'Chat').click();
  await page.getByRole('button', { name: /^I have 450 USD/ }).click();
  await expect(answers(page)).toContainText('3,164.625');
  await expect(span(page, /^calculate/)).toContainText('3164.625');
  await expect(page.getByRole('region', { name: 'Conversation' })).toContainText('Demo model');
  await expect(button(page, 'Regenerate')).toBeVisible();
  expect((await new AxeBuilder({ page }).include('[role=tabpanel]').analyze()).violations).toEqual([]);

  await send(page, 'Write a poem');
  await answers(page).getByRole('button', { name: 'Connect a model' }).click();
  await expect(page.getByRole('dialog', { name: 'Connect a model' })).toBeVisible();
});

test('Claude calls a tool on its own API, and gets its thinking back', async ({ page }) => {
  const thought = { type: 'thinking', thinking: 'I should double it.', signature: 'signed' };
  const call = { type: 'tool_use', id: 'toolu_1', name: 'double', input: { n: 21 } };
  server.script([
    status(200, { type: 'message', stop_reason: 'tool_use', content: [thought, call] }),
    status(200, { type: 'message', stop_reason: 'end_turn', content: [{ type: 'text', text: 'It is 42.' }] }),
  ]);
  await openChat(page, chatFlow([codeTool('double', 'return inputs.n * 2', { n: 'number' })]), 'anthropic');
  await send(page, 'Double 21');
  await expect(answers(page)).toContainText('It is 42.');
  expect(server.requests[1].path).toBe('/v1/messages');
  expect(lastAsked().slice(1)).toMatchObject([[thought, call], [{ tool_use_id: 'toolu_1', content: '42' }]]);
});

test('a conversation is traced, remembered and kept through a reload, with what was being typed', async ({ page }) => {
  server.script([
    throttle(1),
    calls('double', { n: 21 }, { reasoning: 'I should double it.' }),
    says('It is **42**.'),
    says('You asked about 21.'),
  ]);
  await openChat(
    page,
    chatFlow([codeTool('double', 'console.log("got", inputs.n); return inputs.n * 2', { n: 'number' })]),
  );
  await page.getByRole('button', { name: /^Fields/ }).click();
  await page.getByRole('textbox', { name: 'customer' }).fill('C7');
  await box(page).fill('你好');
  await box(page).dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await send(page, 'Double 21');
  await expect(answers(page).locator('strong')).toHaveText('42');
  await expect(span(page, /^Iteration 1/)).toContainText(/15 tokens.*Waited .* to try again.*I should double it\./);
  await expect(span(page, /^double/)).toContainText('{"n":21}got 2142');
  await box(page).fill('What did I ask?');
  await expect(button(page, 'Send')).toBeEnabled();

  await runsStored(page);
  await page.reload();
  await button(page, 'Chat').click();
  await expect(span(page, /^double/)).toContainText('42');
  await button(page, 'Send').click();
  await expect(answers(page)).toHaveText(['It is 42.', 'You asked about 21.']);
  expect(lastAsked()).toEqual(['Serve C7', 'Double 21', '', '42', 'It is **42**.', 'What did I ask?']);
});

test('the draft of a stopped, failed or interrupted turn is no answer', async ({ page }) => {
  server.script([stall(says('Half of a long answer')), status(401), stall(says('Half of a long answer'))]);
  await openChat(page, chatFlow());
  await send(page, 'One');
  await expect(answers(page)).toContainText('Half');
  await page.getByRole('tabpanel').getByRole('button', { name: 'Stop' }).click();
  await expect(answers(page)).toHaveText(/^Stopped before it answered\.Resume/);

  await send(page, 'Two');
  await expect(answers(page).last()).toContainText('refused the API key');
  await expect(answers(page).last().getByRole('button', { name: 'Open settings' })).toBeVisible();

  await send(page, 'Three');
  await expect(answers(page).last()).toContainText('Half');
  await page.reload();
  await button(page, 'Chat').click();
  await expect(answers(page).last()).toHaveText(/^The tab was closed before it answered\./);
});

test('regenerating does not pay twice, and an edited message replaces what followed it', async ({ page }) => {
  const bank = await startModelServer(() => status(200, { paid: true }));
  const pay = {
    id: 'pay',
    kind: 'http',
    tool: tool('pay', { amount: 'number' }),
    config: { method: 'POST', url: `${bank.baseURL}/responses` },
  };
  server.script([
    calls('pay', { amount: 5 }),
    says('Paid.'),
    calls('pay', { amount: 5 }),
    says('All paid.'),
    says('Welcome.'),
    says('Hello.'),
  ]);
  await openChat(page, chatFlow([pay]));
  await send(page, 'Pay 5');
  await button(page, 'Regenerate').click();
  await expect(answers(page)).toHaveText(['All paid.']);
  await expect(span(page, /^pay/)).toContainText('Reused');
  expect(bank.requests).toHaveLength(1);
  await bank.close();

  await send(page, 'Thanks');
  await expect(answers(page)).toHaveText(['All paid.', 'Welcome.']);
  await button(page, 'Edit message').first().click();
  await page.getByRole('textbox', { name: 'Edit message' }).fill('Hi');
  await button(page, 'Resend').click();
  await button(page, 'Continue from here').click();
  await expect(answers(page)).toHaveText(['Hello.']);
  expect(lastAsked()).toEqual(['Serve C1', 'Hi']);
});

test('conversations are apart, and can be renamed, exported and deleted', async ({ page }) => {
  server.script(({ body }) => says(`Heard ${body.messages.length - 1}`));
  const menu = async (name: string) => {
    await button(page, 'Conversation menu').click();
    await page.getByRole('menuitem', { name }).click();
  };
  await openChat(page, chatFlow());
  await send(page, 'First');
  await expect(button(page, 'Regenerate')).toBeVisible();
  await menu('Rename');
  await page.getByRole('dialog').getByRole('textbox').fill('Kept');
  await page.keyboard.press('Enter');
  await button(page, 'New conversation').click();
  await send(page, 'Second');
  await expect(answers(page)).toHaveText(['Heard 1']);
  await menu('Delete');
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();

  await button(page, 'Conversations: New conversation').click();
  await expect(page.getByRole('option')).toHaveText([/^Kept/]);
  await page.getByRole('option').click();
  await expect(page.getByRole('article', { name: 'You' })).toHaveText(['First']);
  const exportAs = async (format: string) => {
    await button(page, 'Conversation menu').click();
    return downloaded(page.getByRole('menuitem', { name: `Export as ${format}` }));
  };
  expect(await exportAs('Markdown')).toBe('# Kept\n\n## You\n\nFirst\n\n## Answer\n\nHeard 1\n');
  expect(JSON.parse(await exportAs('JSON'))).toMatchObject({
    title: 'Kept',
    turns: [{ message: 'First', answer: 'Heard 1', memory: { agent: [{ role: 'user' }, { role: 'assistant' }] } }],
  });
});

test('a turn goes on while another flow is open, and a second tab adds to it', async ({ page, context }) => {
  let release!: () => void;
  const held = new Promise<void>((resolve) => (release = resolve));
  server.script([() => held.then(() => says('Late.')), says('Next.')]);
  await openChat(page, chatFlow());
  await send(page, 'One');
  await expect(span(page, /^Iteration 1/)).toBeVisible();
  const other = await context.newPage();
  await other.goto(page.url());
  await button(other, 'Chat').click();
  await expect(answers(other)).toHaveText(['Being answered in another tab…']);

  await page.goBack();
  await expect(page.getByText('Try this flow')).toBeVisible();
  release();
  await send(other, 'Two');
  await page.goForward();
  for (const tab of [other, page]) await expect(answers(tab)).toHaveText(['Late.', 'Next.']);
  expect(lastAsked()).toEqual(['Serve C1', 'One', 'Late.', 'Two']);
});

test('the trace tells of dropped history, and of an adjusted request without a countdown', async ({ page }) => {
  const refusal = status(400, "Unsupported parameter: 'temperature' is not supported with this model.");
  server.script([says('A long first answer.'), refusal, says('Second.')]);
  await openChat(page, chatFlow([], { historyTokens: 1, temperature: 0.2 }));
  await send(page, 'One');
  await expect(answers(page)).toHaveText(['A long first answer.']);
  await send(page, 'Two');
  await expect(answers(page).last()).toHaveText('Second.');
  await expect(span(page, /^agent/)).toContainText('2 earlier messages were dropped');
  await expect(span(page, /^Iteration 1/)).toContainText('refused temperature');
  await expect(span(page, /^Iteration 1/)).not.toContainText(/Waited|Trying again/);
});

test('a long conversation opens at its end, and shows earlier turns as it is scrolled up', async ({ page }) => {
  await openInPage(page, chatFlow());
  await saved(page);
  const turns = Array.from({ length: 30 }, (_, at) => ({
    id: `long/${at}`,
    ownerId: 'main',
    at,
    message: `Question ${at}`,
    inputs: {},
    runId: `${at}`,
    status: 'succeeded',
    output: { text: `Answer ${at}` },
    memory: {},
  }));
  await putRecords(page, { conversations: [{ id: 'long', ownerId: 'main', title: 'Long', updatedAt: 0 }, ...turns] });
  await button(page, 'Chat').click();
  await expect(page.getByText('Answer 29')).toBeInViewport();
  await expect(page.getByText('This run is no longer in History')).toBeVisible();
  await expect(page.getByText('Question 0')).toHaveCount(0);
  await page.getByText('Answer 29').hover();
  await expect(async () => {
    await page.mouse.wheel(0, -1000);
    await expect(page.getByText('Question 0')).toBeInViewport({ timeout: 200 });
  }).toPass({ intervals: [0] });
  await button(page, 'Go to the latest message').click();
  await expect(page.getByText('Answer 29')).toBeInViewport();
});

test('a flow with a problem keeps the message and leads to the problem', async ({ page }) => {
  await openInPage(page, chatFlow([], {}, '{{nobody.text}}'));
  await button(page, 'Chat').click();
  await box(page).fill('Hello');
  await box(page).press('Enter');
  await expect(page.getByText('This flow has a problem and cannot run yet.')).toBeVisible();
  await button(page, 'Show problem').click();
  await expect(page.getByRole('textbox').filter({ hasText: 'nobody' })).toBeFocused();
  await expect(box(page)).toHaveValue('Hello');
});

test('an answer from a knowledge base shows its sources', async ({ page }) => {
  await trustImports(page);
  await openInPage(page, JSON.parse(await readFile('public/templates/handbook.tabloom.json', 'utf8')));
  await button(page, 'Chat').click();
  await button(page, 'How is overtime paid?').click();
  const sources = answers(page).getByRole('group', { name: 'Sources' });
  await sources.getByRole('button', { name: /^\[1\] .*Overtime/ }).click();
  await expect(sources.getByRole('blockquote')).toContainText(/overtime/i);
});

test('a failed turn resumes in the chat, and an unsent edit outlasts Resume and Regenerate', async ({ page }) => {
  server.script([
    calls('ping', {}),
    status(400, 'Out of luck'),
    says('Resumed.'),
    status(400, 'No'),
    says('Again.'),
    says('Edited.'),
  ]);
  await openChat(page, chatFlow([codeTool('ping', 'return 1')]));
  await send(page, 'One');
  await expect(answers(page)).toContainText('Out of luck');
  await button(page, 'Edit message').click();
  const edit = page.getByRole('textbox', { name: 'Edit message' });
  await edit.fill('One, but better');
  await button(answers(page), 'Resume').click();
  await expect(answers(page)).toHaveText(['Resumed.']);
  expect(server.requests).toHaveLength(3);
  await button(page, 'Regenerate').click();
  await expect(page.getByText('the earlier one stays')).toBeVisible();
  await button(page, 'Regenerate').click();
  await expect(answers(page)).toHaveText(['Again.']);
  await expect(edit).toHaveValue('One, but better');
  await button(page, 'Resend').click();
  await expect(answers(page)).toHaveText(['Edited.']);
  await expect(edit).toBeHidden();
  expect(lastAsked()).toEqual(['Serve C1', 'One, but better']);
});

test('resuming or forking the last turn changes the conversation, and an earlier turn does not', async ({ page }) => {
  const tab = (name: string) => page.getByRole('tab', { name, exact: true }).click();
  const fork = async (reply: string) => {
    await span(page, /^agent/).click();
    await button(page, 'Edit prompt and fork').click();
    await page.getByRole('dialog').getByLabel('Model', { exact: true }).fill('larger-model');
    await page.getByRole('dialog').getByText('Everything before this point').click();
    await button(page, 'Run fork').click();
    await expect(outcome(page)).toHaveText(reply);
  };
  server.script([status(400, 'Out of luck'), says('Resumed.'), says('Forked.'), says('Next.'), says('Aside.')]);
  await openChat(page, chatFlow());
  await send(page, 'One');
  await expect(answers(page)).toContainText('Out of luck');
  await tab('Trace');
  await button(page, 'Resume').click();
  await expect(outcome(page)).toHaveText('Resumed.');
  await fork('Forked.');
  expect(server.requests.at(-1)!.body.model).toBe('larger-model');
  await tab('Chat');
  await expect(answers(page)).toHaveText(['Forked.']);
  await send(page, 'Two');
  await expect(answers(page)).toHaveText(['Forked.', 'Next.']);
  expect(lastAsked()).toEqual(['Serve C1', 'One', 'Forked.', 'Two']);

  await button(page, 'Open in the Trace tab').first().click();
  await fork('Aside.');
  await tab('Chat');
  await expect(answers(page)).toHaveText(['Forked.', 'Next.']);
});

test('a turn’s run is stored without the turns that no node remembers, and can still be built on', async ({ page }) => {
  server.script(() => says('Done.'));
  await openChat(page, chatFlow([], { historyTokens: 100 }));
  const long = `${'word '.repeat(200)}the end of it`;
  for (const [index, message] of [long, 'Two', 'Three'].entries()) {
    await send(page, message);
    await expect(answers(page).nth(index)).toHaveText('Done.');
  }
  await page.getByRole('tab', { name: 'History' }).click();
  await expect(page.getByRole('listitem').filter({ hasText: 'Succeeded' })).toHaveCount(3);
  const { traces } = await storedRecords(page, ['traces']);
  expect(traces.filter(({ text }) => text.includes('the end of it'))).toHaveLength(1);

  await page.reload();
  await button(page, 'Chat').click();
  await button(page, 'Open in the Trace tab').last().click();
  await button(page, 'Replay offline').click();
  await expect(span(page, /^agent/)).toContainText(/Reused.*2 earlier messages were dropped/);
  await expect(outcome(page)).toHaveText('Done.');
});
