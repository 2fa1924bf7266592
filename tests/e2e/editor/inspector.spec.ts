import { trustImports } from '../../support/connect-model.ts';
import AxeBuilder from '@axe-core/playwright';
import { expect, test, type Locator, type Page } from '@playwright/test';
import {
  agent,
  chainOf,
  code,
  codeTool,
  fileOf,
  flowOf,
  input,
  output,
  prompt,
  subflowOf,
  tool,
} from '../../support/flows.ts';
import { startMcpServer } from '../../support/mcp/mcp-server.ts';
import { button, holdTimers, openInPage, saved } from '../../support/page.ts';

const inspector = (page: Page) => page.getByRole('region', { name: 'Inspector' });
const box = (scope: Locator | Page, name: string) => scope.getByRole('textbox', { name, exact: true });
const group = (scope: Locator | Page, name: string) => scope.getByRole('group', { name, exact: true });
const pick = (scope: Locator, name: string) => scope.getByRole('combobox', { name, exact: true });

async function inspect(page: Page, id: string) {
  await page.locator(`[data-node="${id}"]`).dispatchEvent('click');
  return inspector(page);
}

/** The open flow as it is stored, with its nodes by id. */
async function stored(page: Page) {
  await saved(page);
  const text = await page.evaluate(async () => {
    const result = (request: IDBRequest) =>
      new Promise<any>((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open('tabloom'));
    const id = new URLSearchParams(location.hash.slice(1)).get('flow')!;
    return (await result(database.transaction('drafts').objectStore('drafts').get(id))).text;
  });
  const [flow] = JSON.parse(text).flows;
  return { text, edges: flow.edges, nodes: Object.fromEntries(flow.nodes.map((node: any) => [node.id, node])) };
}

async function retype(field: Locator, text: string) {
  await field.click();
  await field.press('ControlOrMeta+a');
  await field.pressSequentially(text);
}

async function undo(page: Page) {
  await button(page, 'Close inspector').click();
  await page.keyboard.press('ControlOrMeta+z');
}

test('references complete, preview, and follow renames through names that clash', async ({ page }) => {
  const start = { ...input({ name: 'city', default: 'Oslo' }, { name: 'to' }), name: 'Start' };
  await openInPage(
    page,
    fileOf(
      chainOf([
        start,
        prompt('p', '', { name: 'Trip' }),
        output({ a: "$('Trips').text", b: '{{in.to}} {{in.tow | 0}}' }),
      ]),
    ),
  );
  const panel = await inspect(page, 'p');
  await retype(box(panel, 'Template'), 'Go to {{ci');
  await page.getByRole('option', { name: /Start\.city.*text · Oslo/ }).click();
  await expect(panel.getByRole('note', { name: 'Preview' })).toHaveText('Go to Oslo');

  await inspect(page, 'in');
  await retype(box(panel, 'Node name'), 'Trip');
  await expect(panel).toContainText('"Trip" is already taken.');
  await page.keyboard.type('s ahead');
  await retype(box(panel, 'Field name').first(), 'town');
  await expect.poll(async () => (await stored(page)).nodes.p.config.template).toBe("Go to {{$('Trips ahead').town}}");
  expect((await stored(page)).nodes.out.inputs).toEqual({ a: "$('Trips').text", b: '{{in.to}} {{in.tow ?? 0}}' });

  await button(page, '1 problem').click();
  await page.getByRole('button', { name: /no such node/ }).click();
  await expect(box(panel, 'Value of a')).toBeFocused();
  await expect(box(panel, 'Value of a').locator('.cm-mark-error')).toHaveText("$('Trips').text");
});

test('a tool is given parameters, tried alone, and shows what the model sees', async ({ page }) => {
  const parameters = { type: 'object', properties: { n: { type: 'integer', minimum: 1 } }, required: ['n'] };
  const double = codeTool('double', 'return inputs.n * 2', {}, { tool: tool('double', undefined, { parameters }) });
  await openInPage(page, fileOf(chainOf([input(), agent(['double']), double])));
  const panel = await inspect(page, 'agent');
  await button(panel, 'double').click();
  await retype(box(panel, 'Tool name'), '2x');
  await expect(box(panel, 'Tool name')).toHaveAttribute('aria-invalid', 'true');
  await retype(box(panel, 'Tool name'), 'twice');
  await retype(box(panel, 'Field name'), 'count');

  await panel.getByText('What the model sees').click();
  expect(JSON.parse(await panel.locator('pre').innerText())).toEqual({
    name: 'twice',
    description: 'The tool double.',
    parameters: { type: 'object', properties: { count: { type: 'integer', minimum: 1 } }, required: ['count'] },
  });
  await panel.getByText('Try it').click();
  await box(panel, 'count').fill('21');
  await button(panel, 'Call tool').click();
  await expect(panel.getByRole('status').filter({ hasText: 'What the model gets back' })).toContainText('42');
  expect((await new AxeBuilder({ page }).include('section[aria-label=Inspector]').analyze()).violations).toEqual([]);
});

test('a subflow tool shows its inputs once chosen, each filled by the model or fixed', async ({ page }) => {
  const fields = [
    { name: 'orderId', required: true },
    { name: 'limit', type: 'number' },
  ];
  const nodes = [
    input(),
    agent(['s', 'known']),
    { id: 's', kind: 'subflow', tool: tool('check') },
    { id: 'known', kind: 'subflow', tool: tool('known'), config: { subflowId: 'validator' } },
  ];
  await openInPage(page, fileOf(chainOf(nodes), subflowOf('validator', fields, [], { ok: true })));
  const panel = await inspect(page, 's');
  await expect(box(panel, 'Tool description')).toBeVisible();
  await expect(panel.getByText('Advanced')).toBeHidden();

  await pick(panel, 'Subflow').selectOption({ label: 'validator' });
  await panel.getByRole('radiogroup', { name: 'Who fills limit' }).getByRole('radio', { name: 'Fixed' }).check();
  await retype(box(panel, 'limit'), 'many');
  await expect(panel).toContainText('needs limit as a number');
  await retype(box(panel, 'limit'), '42');
  await panel.getByRole('radiogroup', { name: 'Who fills orderId' }).getByRole('radio', { name: 'Fixed' }).check();
  await retype(box(panel, 'orderId'), '"active"');
  await pick(panel, 'Version').selectOption({ label: 'Pinned to version 1' });
  await panel.getByText('Advanced').click();
  await expect(pick(panel, 'On error').getByRole('option')).toHaveCount(3);
  await expect(panel.getByText(/Retries|Wait for/)).toHaveCount(0);
  await expect
    .poll(async () => (await stored(page)).nodes.s)
    .toMatchObject({ inputs: { limit: 42, orderId: 'active' }, config: { version: 1 } });

  await button(panel, 'New subflow').click();
  await box(page.getByRole('dialog'), 'Name').fill('Refunds');
  await button(page, 'Create').click();
  await expect(box(page, 'Flow name')).toHaveValue('Refunds');
});

test('a choice made right after a keystroke keeps what was typed', async ({ page }) => {
  await page.clock.install();
  const rules = [{ left: '', op: 'equals', right: '' }];
  const condition = { id: 'if', kind: 'condition', config: { branches: [{ port: 'yes', rules }] } };
  await openInPage(page, fileOf(chainOf([input(), condition])));
  const panel = await inspect(page, 'if');
  await box(group(panel, 'Rule 1'), 'Value to test').click();

  // With the timers held, the keystrokes are still on their way to the flow.
  await holdTimers(page);
  await page.keyboard.type('total');
  await pick(panel, 'Taken when').selectOption({ index: 1 });
  await page.clock.resume();
  await expect
    .poll(async () => (await stored(page)).nodes.if.config.branches)
    .toMatchObject([{ match: 'any', rules: [{ left: 'total' }] }]);
});

test('a choice made in a dialog keeps what another tab changed meanwhile', async ({ page, context }) => {
  await openInPage(page, fileOf(chainOf([input(), { id: 's', kind: 'subflow' }])));
  const address = page.url();
  await button(await inspect(page, 's'), 'New subflow').click();
  await box(page.getByRole('dialog'), 'Name').fill('Refunds');

  const other = await context.newPage();
  await other.goto(address);
  await box(await inspect(other, 's'), 'Node name').fill('Refund');
  await expect(page.locator('[data-node="s"]')).toContainText('Refund');

  await page.bringToFront();
  await button(page, 'Create').click();
  await expect
    .poll(async () => (await stored(other)).nodes.s)
    .toMatchObject({ name: 'Refund', config: { subflowId: expect.any(String) } });
});

test('edges follow their ports, and undo brings them back', async ({ page }) => {
  const condition = {
    id: 'if',
    kind: 'condition',
    onError: 'continueErrorOutput',
    config: { branches: [{ port: 'yes', code: 'return true' }] },
  };
  await openInPage(
    page,
    fileOf(flowOf([condition, prompt('a'), prompt('b'), prompt('c')], ['if:yes > a', 'if:else > b', 'if:error > c'])),
  );
  const ports = () => expect.poll(async () => (await stored(page)).edges.map(({ port }: any) => port));
  const panel = await inspect(page, 'if');
  await retype(box(panel, 'Branch name'), 'elsewhere');
  await ports().toEqual(['elsewhere', 'else', 'error']);

  await button(panel, 'Add branch').click();
  await page.keyboard.type('big');
  await retype(box(group(panel, 'big'), 'Value to test'), '5');
  await pick(group(panel, 'big'), 'Operator').selectOption({ label: 'is not empty' });
  await button(panel, 'Remove elsewhere').click();
  await panel.getByText('Advanced').click();
  await pick(panel, 'On error').selectOption({ label: 'Stop the flow' });
  await ports().toEqual(['else']);
  expect((await stored(page)).nodes.if.config.branches).toEqual([
    { port: 'big', rules: [{ left: '5', op: 'isNotEmpty', right: '' }] },
  ]);
  await undo(page);
  await ports().toEqual(['else', 'error']);
});

test('a burst of typing is one undo step, and inputs complete in code', async ({ page }) => {
  await openInPage(page, fileOf(flowOf([code('c', 'return 1', { inputs: { total: 5 } })])));
  // Standing still, so that a slow machine cannot split the burst.
  await page.evaluate(() => (performance.now = () => 0));
  const panel = await inspect(page, 'c');
  await retype(box(panel, 'JavaScript'), 'return inputs.');
  await page.getByRole('option', { name: /total.*number · 5/ }).click();
  await expect.poll(async () => (await stored(page)).nodes.c.config.code).toBe('return inputs.total');
  await undo(page);
  await expect.poll(async () => (await stored(page)).nodes.c.config.code).toBe('return 1');
});

test('a secret from cURL goes into a credential, never into the flow', async ({ page }) => {
  await openInPage(page, fileOf(flowOf([{ id: 'one', kind: 'http', config: { url: 'https://api.example.com/a' } }])));
  const panel = await inspect(page, 'one');
  await button(panel, 'Paste cURL').click();
  await box(page, 'cURL command').fill(
    `curl https://api.example.com/b -H 'Authorization: Bearer s3cret-one' -H 'Cookie: a=1' --json '{"a":1}'`,
  );
  await expect(page.getByText('a browser will not send them: Cookie')).toBeVisible();
  await button(page.getByRole('dialog'), 'Import').click();
  await expect(pick(panel, 'Method')).toHaveValue('POST');
  expect((await stored(page)).text).not.toContain('s3cret');
});

test('ticked OpenAPI operations become tools, in one undo step', async ({ page }) => {
  const get = (operationId: string) => ({ get: { operationId } });
  const paths = { '/pets': get('listPets'), '/owners': get('listOwners'), '/vets': get('listVets') };
  await openInPage(page, fileOf(flowOf([agent([])])));
  const panel = await inspect(page, 'agent');
  await button(panel, 'From OpenAPI').click();
  await page
    .getByRole('dialog')
    .getByRole('textbox')
    .fill(JSON.stringify({ openapi: '3.0.0', servers: [{ url: 'https://api.example.com' }], paths }));
  await button(page, 'List operations').click();
  await page.getByRole('checkbox', { name: 'GET /pets' }).check();
  await page.getByRole('checkbox', { name: 'GET /vets' }).check();
  await button(page, 'Add 2 tools').click();
  await expect(group(panel, 'Tools').getByRole('listitem')).toHaveText(['listPets', 'listVets']);
  await undo(page);
  await expect.poll(async () => Object.keys((await stored(page)).nodes)).toEqual(['agent']);
});

test('an MCP server is asked for its tools only on request, and a CORS failure leads to the relay setting', async ({
  page,
}) => {
  const [open, closed] = await Promise.all([startMcpServer(), startMcpServer({ cors: false })]);
  try {
    await openInPage(page, fileOf(flowOf([agent(['m']), { id: 'm', kind: 'mcp', config: { url: open.url } }])));
    const panel = await inspect(page, 'm');
    await expect(button(panel, 'List tools')).toBeVisible();
    expect(open.requests).toEqual([]);
    await button(panel, 'List tools').click();
    await panel.getByRole('checkbox', { name: /^All \d+/ }).uncheck();
    await panel.getByRole('checkbox', { name: 'echo' }).check();
    await expect.poll(async () => (await stored(page)).nodes.m.config.allow).toEqual(['echo']);

    await box(panel, 'Server URL').fill(closed.url);
    await button(panel, 'List tools').click();
    await expect(panel.getByRole('alert')).toContainText('CORS');
    await button(panel, 'Set a relay').click();
    await expect(page.getByRole('dialog')).toContainText(/relay/i);
  } finally {
    await Promise.all([open.close(), closed.close()]);
  }
});

test('structured output is edited as fields or as JSON Schema, and its fields complete and follow renames', async ({
  page,
}) => {
  await openInPage(page, fileOf(chainOf([input(), agent([]), prompt('p', '')])));
  const schema = () => expect.poll(async () => (await stored(page)).nodes.agent.config.outputSchema);
  const panel = await inspect(page, 'agent');
  await button(panel, 'JSON Schema').click();
  await box(panel, 'JSON Schema').fill('{"properties": {"score": {"type": "integer", "maximum": 5}');
  await expect(panel).toContainText('the last valid schema applies');
  await box(panel, 'JSON Schema').fill('{"properties": {"score": {"type": "integer", "maximum": 5}}}');
  await button(panel, 'JSON Schema').click();
  await button(panel, 'Add field').click();
  await page.keyboard.type('order');
  await pick(group(panel, 'order'), 'Type').selectOption('object');
  await button(panel, 'More about order').click();
  await button(panel, 'Add inner field').click();
  await page.keyboard.type('sku');
  await schema().toMatchObject({
    properties: { score: { maximum: 5 }, order: { properties: { sku: { type: 'string' } } } },
  });

  await inspect(page, 'p');
  await retype(box(panel, 'Template'), '{{sku');
  await page.getByRole('option', { name: /agent\.data\.order\.sku/ }).click();
  await inspect(page, 'agent');
  await retype(box(group(panel, 'order'), 'Field name'), 'item');
  await expect.poll(async () => (await stored(page)).nodes.p.config.template).toBe('{{agent.data.item.sku}}');
  await button(panel, 'Remove item').click();
  await button(panel, 'Remove score').click();
  await schema().toBeUndefined();
});

test('a problem unfolds its field, an empty subflow list is explained, and several nodes give a summary', async ({
  page,
}) => {
  const nodes = [code('c', 'return 1', { config: { timeoutMs: -5 } }), { id: 's', kind: 'subflow' }];
  await openInPage(page, fileOf(flowOf(nodes)));
  await button(page, '2 problems').click();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /timeoutMs/ })
    .click();
  await expect(page.getByRole('spinbutton', { name: 'Time limit (seconds)' })).toBeFocused();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type('2.5');
  await page.getByRole('spinbutton', { name: 'Retries' }).fill('2');
  await page.getByRole('spinbutton', { name: 'First wait' }).fill('50');
  await page.getByRole('spinbutton', { name: 'Retries' }).clear();
  await page.getByRole('spinbutton', { name: 'Retries' }).fill('3');
  await expect
    .poll(async () => (await stored(page)).nodes.c)
    .toMatchObject({ config: { timeoutMs: 2500 }, retry: { times: 3, delayMs: 50 } });

  await expect(await inspect(page, 's')).toContainText('starts with a Subflow trigger and is published');
  await button(page, 'Close inspector').click();
  await page.keyboard.press('ControlOrMeta+a');
  await expect(inspector(page).getByRole('heading')).toHaveText('2 nodes selected');
  await inspector(page).getByRole('button', { name: 'Extract to subflow' }).click();
  await expect(page.getByRole('dialog', { name: 'Extract to subflow' })).toBeVisible();
});

test('a Subflow step that is also a tool shows the parameters that its subflow left behind', async ({ page }) => {
  const step = {
    id: 's',
    kind: 'subflow',
    config: { subflowId: 'sub' },
    tool: tool('check', { gone: 'string', total: 'string', id: 'string' }),
  };
  const subflow = subflowOf('sub', [{ name: 'id' }, { name: 'total', type: 'number' }], [], { ok: true });
  await openInPage(page, fileOf(flowOf([input(), step, agent(['s'])], ['in > s > agent']), subflow));
  await page.locator('.react-flow__node[data-node=s]').dispatchEvent('click');
  await expect(inspector(page).getByText('no longer fit them: total.')).toBeVisible();
  await expect(inspector(page).getByText('Nothing reads the parameter "gone"')).toBeVisible();
  await button(page, 'Update the parameters').click();
  await expect(inspector(page)).not.toContainText('no longer fit');
  expect((await stored(page)).nodes.s.tool.parameters.properties).toEqual({
    id: { type: 'string' },
    total: { type: 'number' },
  });
});

test('a long list of completions has no axe violations', async ({ page }) => {
  const fields = Array.from({ length: 30 }, (_, index) => ({ name: `field${index}` }));
  await openInPage(page, fileOf(chainOf([input(...fields), prompt('p', '')])));
  await retype(box(await inspect(page, 'p'), 'Template'), '{{');
  await expect(page.getByRole('option', { name: /field29/ })).toBeAttached();
  expect((await new AxeBuilder({ page }).include('section[aria-label=Inspector]').analyze()).violations).toEqual([]);
});

test('a cURL command pasted into the URL fills in the request', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await openInPage(page, fileOf(flowOf([{ id: 'h', kind: 'http' }])));
  const panel = await inspect(page, 'h');
  await page.evaluate(() =>
    navigator.clipboard.writeText('curl -X PUT https://api.example.com/b -H "Accept: text/csv"'),
  );
  await box(panel, 'URL').press('ControlOrMeta+v');
  await button(page.getByRole('dialog'), 'Import').click();
  await expect(box(panel, 'URL')).toHaveText('https://api.example.com/b');
  await expect(pick(panel, 'Method')).toHaveValue('PUT');
  await expect(box(panel, 'Value of Accept')).toHaveText('text/csv');
});

test('an OpenAPI document is read from a YAML file', async ({ page }) => {
  const yaml =
    'openapi: 3.0.0\nservers: [{url: "https://api.example.com"}]\npaths:\n  /pets:\n    get: {operationId: listPets}\n';
  await openInPage(page, fileOf(flowOf([agent([])])));
  const panel = await inspect(page, 'agent');
  await button(panel, 'From OpenAPI').click();
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('dialog').getByText('OpenAPI 2.0 or 3.x').click();
  await (await chooser).setFiles({ name: 'api.yaml', mimeType: 'text/yaml', buffer: Buffer.from(yaml) });
  await page.getByRole('checkbox', { name: 'GET /pets' }).check();
  await button(page, 'Add 1 tool').click();
  await expect(group(panel, 'Tools').getByRole('listitem')).toHaveText(['listPets']);
});

test('the Knowledge, Aggregator and Think forms write their settings', async ({ page }) => {
  const think = { id: 'think', kind: 'think', tool: tool('think') };
  await openInPage(
    page,
    fileOf(chainOf([{ id: 'k', kind: 'knowledge' }, { id: 'join', kind: 'aggregator' }, agent(['think']), think])),
  );
  const panel = await inspect(page, 'k');
  await retype(box(panel, 'Query'), '"annual leave"');
  await panel.getByRole('spinbutton', { name: 'Passages to return' }).fill('7');
  await inspect(page, 'join');
  await panel.getByRole('radio', { name: 'List' }).check();
  await inspect(page, 'think');
  await expect(panel.getByRole('radio', { name: 'By the model' })).toBeChecked();
  await panel.getByText('Try it').click();
  await box(panel, 'thought').fill('Plan first');
  await button(panel, 'Call tool').click();
  await expect(panel.getByRole('status').filter({ hasText: 'What the model gets back' })).toContainText('Plan first');
  expect((await stored(page)).nodes).toMatchObject({
    k: { inputs: { query: '"annual leave"' }, config: { topK: 7 } },
    join: { config: { mode: 'list' } },
  });
});

test('keys act on what the user is working on', async ({ page }) => {
  await page.clock.install();
  await trustImports(page);
  const nodes = [input(), prompt('p', 'Hello'), output({ first: '{{p.text}}', second: 'two' })];
  await openInPage(page, fileOf(chainOf(nodes)));
  const card = (id: string) => page.locator(`[data-node="${id}"]`);

  await test.step('F2 selects the name, Enter leaves it, and a rename with a pause is one undo step', async () => {
    await card('p').click();
    await page.keyboard.press('F2');
    await expect(box(inspector(page), 'Node name')).toBeFocused();
    await page.keyboard.type('Gree');
    await expect(card('p')).toContainText('Gree');
    await page.clock.fastForward(5000);
    await page.keyboard.type('ting\n');
    await expect(box(inspector(page), 'Node name')).not.toBeFocused();
    await page.keyboard.press('ControlOrMeta+z');
    await expect(box(inspector(page), 'Node name')).toHaveValue('p');
    await page.keyboard.press('Control+y');
    await expect(box(inspector(page), 'Node name')).toHaveValue('Greeting');
  });

  await test.step('a node that is cut and pasted is back in its place', async () => {
    await button(page, 'Run').click();
    await expect(card('out')).toContainText('Hello');
    const before = await stored(page);
    await card('p').click();
    await page.keyboard.press('ControlOrMeta+x');
    await expect(card('p')).toHaveCount(0);
    await page.keyboard.press('ControlOrMeta+v');
    await expect(card('p')).toBeVisible();
    expect(await stored(page)).toMatchObject({ nodes: before.nodes, edges: before.edges });
  });

  await test.step('a row that is named with digits stays where it is', async () => {
    await card('out').click();
    await retype(box(group(inspector(page), 'second'), 'Name'), '2024');
    await page.keyboard.press('Enter');
    expect((await stored(page)).nodes.out.inputs).toEqual({ first: '{{p.text}}', 2024: 'two' });
    await expect(box(inspector(page), 'Name').last()).toHaveValue('2024');
  });

  await test.step('Backspace deletes the node from the canvas, but not after a button of the inspector', async () => {
    await button(inspector(page), 'Remove 2024').click();
    await page.keyboard.press('Backspace');
    expect((await stored(page)).nodes.out.inputs).toEqual({ first: '{{p.text}}' });
    await card('out').click();
    await page.keyboard.press('Backspace');
    await expect(card('out')).toHaveCount(0);
  });
});

test('a double click on the starter adds one chat agent', async ({ page }) => {
  await openInPage(page, fileOf(flowOf([])));
  await button(page, 'Start with a chat agent').evaluate((start: HTMLElement) => [start.click(), start.click()]);
  await expect(page.locator('[data-node="answer"]')).toBeVisible();
  expect(Object.keys((await stored(page)).nodes)).toEqual(['chat', 'agent', 'answer']);
});

test('an expression completes and previews, and a filter is fixed with one click', async ({ page }) => {
  const start = input({ name: 'tags', type: 'array', default: ['a', 'b'] });
  await openInPage(page, fileOf(chainOf([start, prompt('p', '')])));
  const panel = await inspect(page, 'p');
  const preview = panel.getByRole('note', { name: 'Preview' });
  await retype(box(panel, 'Template'), '{{in.tags | length}}');
  await button(panel, 'Fix it').click();
  await expect(box(panel, 'Template')).toHaveText('{{in.tags.length}}');

  await retype(box(panel, 'Template'), '{{in.tags.jo');
  await page.getByRole('option', { name: /join/ }).click();
  await page.keyboard.type('}}');
  await expect(preview).toHaveText('a, b');
});
