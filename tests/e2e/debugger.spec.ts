import { readFileSync } from 'node:fs';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, test, type Page } from '@playwright/test';
import { saveFile, tabloom } from '../support/command.ts';
import { connectModel, trustImports } from '../support/connect-model.ts';
import { agent, chainOf, code, codeTool, fileOf, input, output, prompt, subflowOf, tool } from '../support/flows.ts';
import { calls, says, stall, startModelServer, status } from '../support/model-server.ts';
import { button, downloaded, exported, openInPage, runsStored, saved, storedRecords } from '../support/page.ts';

const tab = (page: Page, name: string) => page.getByRole('tab', { name, exact: true }).click();
const answer = (page: Page) => page.getByRole('tabpanel').getByRole('group', { name: 'Output' });
const span = (page: Page, name: string) => page.getByRole('treeitem').filter({ hasText: name });
const history = (page: Page) => page.getByRole('list', { name: 'Runs' }).getByRole('listitem');
const state = (page: Page, text: string) => page.getByRole('tabpanel').getByRole('status').filter({ hasText: text });

async function runWay(page: Page, name: string) {
  await button(page, 'More ways to start').click();
  await page.getByRole('menuitem', { name }).click();
}

test.beforeEach(({ page }) => trustImports(page));

test('a wrong answer is traced, forked, fixed and kept as a test, which fails from the command once the fault is back', async ({
  page,
}) => {
  const file = JSON.parse(readFileSync('public/templates/currency.tabloom.json', 'utf8'));
  const calculator = file.flows[0].nodes.find(({ id }: any) => id === 'calculate');
  const sound = 'return new Function(`return ${inputs.expression}`)()';
  const faulty = `${sound} | 0`;
  Object.assign(file.flows[0], { id: 'faulty', name: 'Faulty converter' });
  calculator.config.code = faulty;
  await openInPage(page, file);

  await button(page, 'Run').click();
  await expect(answer(page)).toContainText('= 3164');
  await expect(state(page, 'Succeeded')).toBeVisible();
  await expect(answer(page)).not.toContainText('3164.625');

  await span(page, 'calculate').click();
  await button(page, 'Edit result and fork').click();
  const result = page.getByRole('dialog').getByRole('textbox', { name: 'Result of calculate' });
  await expect(result).toHaveText('3164');
  await result.fill('3164.625');
  await button(page, 'Run fork').click();
  await expect(answer(page)).toContainText('3164.625');
  await expect(span(page, 'get_exchange_rate')).toContainText('Reused');

  await button(page, 'More actions for this run').click();
  await page.getByRole('menuitem', { name: 'Compare with the original' }).click();
  const compared = page.getByRole('dialog', { name: 'Compare runs' });
  await expect(compared.getByRole('group', { name: 'calculate' })).toContainText('3164.625');
  await expect(compared.getByRole('group', { name: 'get_exchange_rate' })).toHaveCount(0);
  await compared.getByRole('group', { name: 'calculate' }).getByRole('button', { name: 'Show the difference' }).click();
  expect((await new AxeBuilder({ page }).include('dialog').analyze()).violations).toEqual([]);
  await compared.getByRole('button', { name: 'Close' }).click();

  await button(page, 'Save as test').click();
  await expect(page.getByRole('dialog')).toContainText('saved in the flow’s file');
  await button(page, 'Save test').click();
  await expect(page.getByRole('dialog')).toContainText('Not saved: this test would fail');
  await button(page, 'Save as a failing test').click();
  await tab(page, 'Tests');
  await button(page, 'Run tests').click();
  await expect(state(page, '0 passed, 1 failed')).toBeVisible();
  await expect(page.getByRole('insertion')).toContainText('3164.625');

  await button(page, 'Show the selected node’s settings').click();
  await page.getByRole('textbox', { name: 'JavaScript' }).fill(sound);
  await button(page, 'Run tests').click();
  await expect(state(page, '1 passed, 0 failed')).toBeVisible();

  const text = await exported(page);
  expect(await tabloom(['test', saveFile(text)])).toMatchObject({ code: 0 });
  const relapsed = JSON.parse(text);
  relapsed.flows[0].nodes.find(({ id }: any) => id === 'calculate').config.code = faulty;
  expect(await tabloom(['test', saveFile(JSON.stringify(relapsed))])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/"calculate" did not return.*\n +- 3164\n +\+ 3164\.625\n/),
  });
});

test('a failed run resumes without a second refund, replays offline, and holds no key', async ({ page }) => {
  const model = await startModelServer([calls('refund', { sum: 5 }), status(400, 'Out of luck'), says('Refunded.')]);
  const shop = await startModelServer(() => status(200, { done: true }));
  const config = { method: 'POST', url: `${shop.baseURL}/responses` };
  const { apiKey } = model.connection;
  await connectModel(page, model);
  await openInPage(
    page,
    fileOf(
      chainOf([
        input({ name: 'ask', type: 'text', required: true }),
        agent(['r'], {}, { inputs: { prompt: '{{in.ask}}' } }),
        { id: 'r', kind: 'http', config, tool: tool('refund', { sum: 'number' }) },
        output({ text: '{{agent.response}}' }),
      ]),
    ),
  );

  await button(page, 'Run').click();
  await page.getByRole('textbox', { name: 'ask' }).fill(`Refund me. ${apiKey}`);
  await page.keyboard.press('Enter');
  await expect(answer(page)).toContainText('Out of luck');
  await button(page, 'Resume').click();
  await expect(answer(page)).toHaveText('Refunded.');
  expect([model.requests.length, shop.requests.length]).toEqual([3, 1]);

  model.script([calls('refund', { sum: 5 }), says('Refunded again.')]);
  await span(page, 'agent').click();
  await button(page, 'Re-run from here').click();
  await button(page, 'Use the earlier result').click();
  await expect(answer(page)).toHaveText('Refunded again.');
  expect(shop.requests).toHaveLength(1);

  await Promise.all([model.close(), shop.close()]);
  await tab(page, 'History');
  await expect(history(page)).toHaveText([/Succeeded/, /Succeeded/, /Failed/]);
  await runsStored(page);
  await page.reload();
  await runWay(page, 'Show run history');
  await history(page).nth(1).getByRole('button', { name: 'Refund me' }).click();
  await button(page, 'Replay offline').click();
  await expect(page.getByRole('tabpanel').getByText('Replay', { exact: true })).toBeVisible();
  await expect(answer(page)).toHaveText('Refunded.');

  await button(page, 'More actions for this run').click();
  const otel = await downloaded(page.getByRole('menuitem', { name: 'OpenTelemetry' }));
  expect(otel).toContain('execute_tool refund');
  expect(otel + JSON.stringify(await storedRecords(page, ['runs', 'traces']))).not.toContain(apiKey);

  await button(page, 'Run').click();
  // The stored value lost its key, so it is not offered again.
  await expect(page.getByRole('textbox', { name: 'ask' })).toHaveValue('');
});

test('resuming the same failure twice pays once, and asks once the run that paid is deleted', async ({ page }) => {
  const shop = await startModelServer([status(503), ...Array.from({ length: 4 }, () => status(200, {}))]);
  const call = (id: string, method: string) => ({
    id,
    kind: 'http',
    config: { method, url: `${shop.baseURL}/responses` },
  });
  await openInPage(page, fileOf(chainOf([call('check', 'GET'), call('pay', 'POST')])));
  await button(page, 'Run').click();
  for (const count of [2, 3]) {
    await button(page, 'Resume').click();
    await expect(state(page, 'Succeeded')).toBeVisible();
    await tab(page, 'History');
    await expect(history(page).filter({ hasText: /Succeeded|Failed/ })).toHaveCount(count);
    await history(page).last().getByRole('button', { name: 'Failed' }).click();
  }
  expect(shop.requests.map(({ method }) => method)).toEqual(['GET', 'GET', 'POST', 'GET']);

  await tab(page, 'History');
  for (const count of [2, 1]) {
    await button(page, 'Delete run').first().click();
    await expect(history(page)).toHaveCount(count);
  }
  await tab(page, 'Trace');
  await button(page, 'Resume').click();
  await page.getByRole('dialog', { name: 'Send this call?' }).getByRole('button', { name: 'Cancel' }).click();
  await expect(answer(page)).toContainText('was not sent');
  expect(shop.requests.filter(({ method }) => method === 'POST')).toHaveLength(1);
  await shop.close();
});

test('Stop ends a run, and a closed tab leaves one interrupted', async ({ page, context }) => {
  const model = await startModelServer(() => stall());
  await connectModel(page, model);
  await openInPage(page, fileOf(chainOf([agent([])])));
  await saved(page);
  await button(page, 'Run').click();
  await expect(state(page, 'Running')).toBeVisible();
  await expect.poll(() => model.requests.length).toBe(1);
  await button(page, 'Stop').click();
  await expect(state(page, 'Stopped')).toBeVisible();
  await button(page, 'Run').click();
  await expect.poll(() => model.requests.length).toBe(2);

  const other = await context.newPage();
  await other.goto(page.url());
  await runWay(other, 'Show run history');
  await expect(history(other)).toHaveText([/Running/, /Stopped/]);
  await page.close();
  await expect(history(other)).toHaveText([/Interrupted/, /Stopped/]);
  await model.close();
});

test('a run too large for history says so, and pushes no other run out', async ({ page }) => {
  const loop = { id: 'each', kind: 'loop', uses: ['body'], inputs: { items: '{{in.n}}' } };
  const body = prompt('body', `{{inputs.index}}${'x'.repeat(100_000)}`);
  await openInPage(page, fileOf(chainOf([input({ name: 'n', type: 'number', required: true }), loop, body])));
  await button(page, 'Run').click();
  await page.getByRole('dialog').locator('input').fill('1');
  await button(page.getByRole('dialog'), 'Run').click();
  await expect(state(page, 'Succeeded')).toBeVisible();

  await runWay(page, 'Run with other inputs…');
  await expect(page.getByRole('dialog').locator('input')).toHaveValue('1');
  await page.getByRole('dialog').locator('input').fill('1100');
  await button(page.getByRole('dialog'), 'Run').click();
  await expect(page.getByText('larger than the limit of 50 MB')).toBeVisible({ timeout: 45_000 });
  await tab(page, 'History');
  await expect(history(page).filter({ hasText: 'Succeeded' })).toHaveCount(1);
});

test('a pin stands in for its node in a partial run, but not in a plain Run or an export', async ({ page }) => {
  await openInPage(page, fileOf(chainOf([code('source', 'return "real"'), output({ text: '{{source}}' })])));
  await button(page, 'Run').click();
  await expect(answer(page)).toHaveText('real');
  await span(page, 'source').click();
  await button(page, 'Show the selected node’s settings').click();
  await button(page, 'Edit output').click();
  await page.getByRole('dialog').getByRole('textbox', { name: 'Output' }).fill('"stand-in"');
  await page.getByRole('dialog').getByRole('button', { name: 'Pin output' }).click();
  await expect(button(page, 'Unpin')).toBeVisible();
  await runWay(page, 'Run only what changed');
  await expect(answer(page)).toHaveText('stand-in');
  await button(page, 'Run').click();
  await expect(answer(page)).toHaveText('real');
  expect(await exported(page)).not.toContain('stand-in');
});

test('a conversation becomes a test, which a prompt edit makes stale until it is recorded again', async ({ page }) => {
  const turns = [calls('refund', { sum: 5 }), says('Refunded.'), says('Goodbye.')];
  const model = await startModelServer([calls('refund', { sum: 5 }), says('Done.'), ...turns, ...turns]);
  const shop = await startModelServer(() => status(200, {}));
  await connectModel(page, model);
  const flow = chainOf([
    { id: 'chat', kind: 'chat-trigger' },
    agent(['r'], {}, { inputs: { prompt: '{{chat.message}}' } }),
    {
      id: 'r',
      kind: 'http',
      config: { method: 'POST', url: `${shop.baseURL}/responses` },
      tool: tool('refund', { sum: 'number' }),
    },
    { id: 'answer', kind: 'answer', inputs: { text: '{{agent.response}}' } },
  ]);
  await openInPage(page, fileOf(flow));
  const panel = page.getByRole('tabpanel').last();
  const say = async (text: string, reply: string) => {
    await page.getByRole('textbox', { name: 'Message', exact: true }).fill(text);
    await page.keyboard.press('Enter');
    await expect(panel).toContainText(reply);
  };

  await button(page, 'Run').click();
  await say('Refund me', 'Done.');
  await button(page, 'Regenerate').click();
  await expect(panel).toContainText('Refunded.');
  await expect(button(page, 'Run')).toBeVisible();
  await say('Thanks', 'Goodbye.');
  await expect(button(page, 'Run')).toBeVisible();
  await button(page, 'Conversation menu').click();
  await page.getByRole('menuitem', { name: 'Save as test' }).click();
  await expect(page.getByRole('heading', { name: 'Turn 2: Thanks' })).toBeVisible();
  await button(page, 'Save test').click();
  await tab(page, 'Tests');
  await button(page, 'Run tests').click();
  await expect(state(page, '1 passed')).toBeVisible();

  await saved(page);
  await tab(page, 'History');
  await expect(history(page)).toHaveText([/Thanks.*Succeeded/, /Succeeded/, /Succeeded/]);
  await runsStored(page);
  await page.reload();
  await runWay(page, 'Show run history');
  await history(page).getByRole('button', { name: 'Thanks' }).click();
  await button(page, 'Replay offline').click();
  await expect(panel.getByText('Replay', { exact: true })).toBeVisible();
  await expect(answer(page)).toHaveText('Goodbye.');

  await span(page, 'agent').click();
  await button(page, 'Show the selected node’s settings').click();
  await page.getByRole('textbox', { name: 'System prompt' }).fill('Be kind.');
  await button(page, 'Publish').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Run tests' }).click();
  await expect(page.getByRole('dialog')).toContainText('0 passed, 0 failed, 1 stale');
  await button(page, 'Show tests').click();
  await button(page, 'Record again').click();
  await expect(state(page, '1 passed')).toBeVisible();
  await button(page, 'Run tests').click();
  await expect(state(page, '1 passed')).toBeVisible();
  expect([model.requests.length, shop.requests.length]).toEqual([8, 1]);
  await Promise.all([model.close(), shop.close()]);
});

test('Run leads to a problem, and asks for a subflow’s typed fields', async ({ page }) => {
  const double = code('double', 'return inputs.n * 2', { inputs: { n: '{{start.n}}' } });
  await openInPage(
    page,
    fileOf(
      subflowOf('twice', [{ name: 'n', type: 'number' }], [double], { result: '{{double}}' }, { published: false }),
    ),
  );
  await button(page, 'Run').click();
  const field = page.getByRole('dialog').getByRole('textbox', { name: 'n', exact: true });
  await field.fill('many');
  await field.press('Enter');
  await expect(field).toHaveAttribute('aria-invalid', 'true');
  await field.fill('21');
  await field.press('Enter');
  await expect(answer(page)).toContainText('42');

  await openInPage(page, fileOf(chainOf([prompt('greet', '{{nobody}}')])));
  await expect(page.getByRole('treeitem')).toHaveCount(0);
  await button(page, 'Run').click();
  await expect(page.getByRole('textbox', { name: 'Node name' })).toHaveValue('greet');
  await expect(page.getByRole('status').filter({ hasText: 'Fix this before running' })).toBeVisible();
});

test('replaying a partial run notices an edit to a step that it had reused', async ({ page }) => {
  const model = await startModelServer(() => says('Hello.'));
  await connectModel(page, model);
  await openInPage(page, fileOf(chainOf([agent([]), output({ text: '{{agent.response}}' })])));
  await button(page, 'Run').click();
  await span(page, 'out').click();
  await button(page, 'Re-run from here').click();
  await expect(span(page, 'agent')).toContainText('Reused');
  await span(page, 'agent').click();
  await button(page, 'Show the selected node’s settings').click();
  await page.getByRole('textbox', { name: 'System prompt' }).fill('Be kind.');
  await button(page, 'Replay offline').click();
  await expect(answer(page)).toContainText('differs from the recording in system');
  await model.close();
});

test('the top bar’s Stop reaches a live test', async ({ page }) => {
  const model = await startModelServer([says('Done.'), stall()]);
  await connectModel(page, model);
  await openInPage(page, fileOf(chainOf([agent([])])));
  await button(page, 'Run').click();
  await button(page, 'Save as test').click();
  await button(page, 'Save test').click();
  await tab(page, 'Tests');
  await button(page, 'Run live').click();
  await expect.poll(() => model.requests.length).toBe(2);
  await page.getByRole('banner').getByRole('button', { name: 'Stop' }).click();
  await expect(page.getByRole('list', { name: 'Tests' })).toContainText('Stopped');
  await expect.poll(() => model.load.open).toBe(0);
  await model.close();
});

test('an imported flow asks for trust from the chat, a tool trial, a live test and a batch', async ({ page }) => {
  await page.removeLocatorHandler(page.getByRole('button', { name: /^(Trust and run|信任并运行)$/ }));
  const shop = await startModelServer(() => status(200, {}));
  const config = { url: `${shop.baseURL}/responses` };
  const flow = chainOf([
    input({ name: 'ask' }),
    { id: 'fetch', kind: 'http', config },
    agent(['look']),
    { id: 'look', kind: 'http', config, tool: tool('look') },
  ]);
  await openInPage(page, fileOf({ ...flow, tests: [{ id: 'one', name: 'One', turns: [{}] }] }));
  const refuse = async () => {
    const question = page.getByRole('dialog').filter({ hasText: new URL(shop.baseURL).origin });
    await question.getByRole('button', { name: 'Cancel' }).click();
    await expect(question).toBeHidden();
  };

  await page.getByRole('main').getByRole('button', { name: 'look' }).click();
  await page.getByText('Try it', { exact: true }).click();
  await button(page, 'Call tool').click();
  await refuse();

  await button(page, 'Chat').click();
  const box = page.getByRole('textbox', { name: 'Message', exact: true });
  await box.fill('Hello');
  await button(page, 'Send').click();
  await refuse();
  await expect(box).toHaveValue('Hello');

  await tab(page, 'Tests');
  await button(page, 'Run live').click();
  await refuse();

  await tab(page, 'Batch');
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: /^Drop a table/ }).click();
  await (await chooser).setFiles({ name: 'rows.csv', mimeType: 'text/csv', buffer: Buffer.from('ask\nHello') });
  await button(page, 'Run 1 row').click();
  await refuse();
  await expect(button(page, 'Run 1 row')).toBeEnabled();
  expect(shop.allRequests).toEqual([]);
  await shop.close();
});

test('a tool call is re-run with what was announced, and its edited result outlasts a failure and a reload', async ({
  page,
}) => {
  const model = await startModelServer([
    calls('rate'),
    calls('sum'),
    says('One.'),
    says('Two.'),
    status(400, 'Out of luck'),
    says('Three.'),
  ]);
  const shop = await startModelServer(() => status(200, { rate: 7 }));
  const rate = { id: 'rate', kind: 'http', config: { url: `${shop.baseURL}/responses` }, tool: tool('rate', {}) };
  await connectModel(page, model);
  await openInPage(
    page,
    fileOf(
      chainOf([agent(['rate', 'sum']), rate, codeTool('sum', 'return 1'), output({ text: '{{agent.response}}' })]),
    ),
  );
  await button(page, 'Run').click();
  await expect(answer(page)).toHaveText('One.');

  await span(page, 'sum').click();
  await expect(page.getByText('Re-running sends 1 model request again,')).toBeVisible();
  await button(page, 'Re-run this call').click();
  await expect(answer(page)).toHaveText('Two.');
  expect([model.requests.length, shop.requests.length]).toEqual([4, 1]);

  await span(page, 'rate').click();
  await button(page, 'Edit result and fork').click();
  await expect(page.getByRole('dialog')).toContainText('Sends 2 model requests again,');
  await page.getByRole('dialog').getByText('Edit as JSON').first().click();
  await page.getByRole('dialog').getByRole('textbox', { name: 'Result of rate' }).fill('null');
  await button(page, 'Run fork').click();
  await expect(answer(page)).toContainText('Out of luck');
  await tab(page, 'History');
  await expect(history(page).first()).toContainText('Failed');
  await runsStored(page);
  await page.reload();
  await runWay(page, 'Show run history');
  await tab(page, 'Trace');
  await button(page, 'Resume').click();
  await expect(answer(page)).toHaveText('Three.');
  await expect(span(page, 'rate')).toContainText(/Edited.*"body":null/);
  expect([model.requests.length, shop.requests.length]).toEqual([6, 1]);
  await Promise.all([model.close(), shop.close()]);
});
