import { AxeBuilder } from '@axe-core/playwright';
import { readFile } from 'node:fs/promises';
import { read, utils, write } from '@e965/xlsx';
import { expect, test, type Page } from '@playwright/test';
import { connectModel, trustImports } from '../support/connect-model.ts';
import { agent, chainOf, code, fileOf, input, output } from '../support/flows.ts';
import { says, stall, startModelServer, status } from '../support/model-server.ts';
import { button, downloaded, openInPage, saved } from '../support/page.ts';

async function upload(page: Page, file: object, buffer: Buffer, name = 'rows.csv') {
  await trustImports(page);
  await openInPage(page, file);
  await saved(page);
  await button(page, 'Chat').click();
  await page.getByRole('tab', { name: 'Batch' }).click();
  await chooseTable(page, name, buffer);
}

async function chooseTable(page: Page, name: string, buffer: Buffer) {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: /^Drop a table/ }).click(),
  ]);
  await chooser.setFiles({ name, mimeType: 'text/csv', buffer });
}

const exported = async (page: Page) => (await downloaded(button(page, 'Export CSV'))).split('\r\n');

test('a sheet of a workbook is chosen, run and exported as a workbook', async ({ page }) => {
  const book = utils.book_new(utils.aoa_to_sheet([['id'], ['old']]), 'Last year');
  utils.book_append_sheet(book, utils.aoa_to_sheet([['id'], ['00123'], [123_456_789_012_345]]), 'Orders');
  const flow = chainOf([input({ name: 'id' }, { name: 'note', required: false }), output({ echo: '={{in.id}}' })]);
  await upload(page, fileOf(flow), write(book, { type: 'buffer' }), 'rows.xlsx');
  await page.getByLabel('Sheet').selectOption('Orders');
  await expect(page.getByText('No column fills "note"')).toBeVisible();
  await button(page, 'Run 2 rows').click();
  await expect(page.getByText('2 of 2 done')).toBeVisible();
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export xlsx').click()]);
  expect(utils.sheet_to_json(read(await readFile(await download.path())).Sheets.Results)).toEqual([
    { id: '00123', echo: '=00123' },
    { id: 123_456_789_012_345, echo: '=123456789012345' },
  ]);
});

test('a table saved by Excel is mapped, run and exported', async ({ page }) => {
  const fields = [{ name: 'id' }, { name: 'total', type: 'number', required: true }];
  const flow = chainOf([
    input(...fields),
    code('twice', 'return inputs.n * 2', { inputs: { n: '{{in.total}}' } }),
    output({ twice: '{{twice}}', echo: '={{in.id}}' }),
  ]);
  await upload(
    page,
    fileOf(flow),
    Buffer.from('Orders\r\n ID ;Amount\r\n00123;2\r\n\r\n\xbc\xd3\xbc\xb1;1.250\r\nX;lots\r\n', 'latin1'),
  );
  await expect(page.getByRole('tabpanel', { name: 'Batch' })).toContainText('is not UTF-8 text');
  await page.getByLabel('Encoding').selectOption('gb18030');
  await expect(button(page, 'Run 3 rows')).toBeDisabled();
  await page.getByLabel('total').selectOption({ label: 'Amount' });
  await expect(page.getByRole('tabpanel', { name: 'Batch' })).toContainText(
    'Row 5, column "Amount": "1.250" is ambiguous',
  );
  await page.getByLabel('How this file writes numbers').selectOption(',');
  await button(page, 'Run 3 rows').click();

  await expect(page.getByText('3 of 3 done')).toBeVisible();
  await expect(page.getByRole('row', { name: /加急/ })).toContainText('2500');
  expect((await new AxeBuilder({ page }).include('[role=tabpanel]').analyze()).violations).toEqual([]);
  expect(await exported(page)).toEqual([
    '\uFEFFID,Amount,twice,echo,error',
    `00123,2,4,"'=00123",`,
    `加急,1.250,2500,"'=加急",`,
    expect.stringMatching(/^X,lots,,,"Row 6, column ""Amount""/),
    '',
  ]);
});

test('a batch keeps to its concurrency, resumes after a reload, and can be stopped', async ({ page }) => {
  let answered = 3;
  const asked = () => server.requests.map(({ body }) => body.messages.at(-1).content);
  const server = await startModelServer(({ body }) => {
    const { content } = body.messages.at(-1);
    return Number(content) <= answered ? says(`re ${content}`) : stall();
  });
  await connectModel(page, server);
  const flow = chainOf([
    { id: 'chat', kind: 'chat-trigger' },
    agent([], {}, { inputs: { prompt: '{{chat.message}}' } }),
    output({ reply: '{{agent.response}}' }),
  ]);
  await upload(page, fileOf(flow), Buffer.from('Message\n1\n2\n3\n4\n5\n6\n7\n'));
  await page.getByLabel('Rows at a time').fill('2');
  await button(page, 'Run 7 rows').click();
  await expect(page.getByText('3 of 7 done')).toBeVisible();
  await expect.poll(() => asked().length).toBe(5);
  expect(server.load.peak).toBe(2);

  answered = 6;
  await page.reload();
  await button(page, 'Chat').click();
  await page.getByRole('tab', { name: 'Batch' }).click();
  await expect(page.getByText('6 of 7 done')).toBeVisible();
  await button(page, 'Stop batch').click();
  await expect.poll(() => server.load.open).toBe(0);
  await button(page, 'Resume').click();
  await expect.poll(() => server.load.open).toBe(1);
  await page.getByRole('banner').getByRole('button', { name: 'Stop' }).click();
  await expect.poll(() => server.load.open).toBe(0);
  answered = 7;
  await button(page, 'Resume').click();
  await expect(page.getByText('7 of 7 done')).toBeVisible();
  expect(asked().filter((message) => Number(message) <= 3)).toHaveLength(3);
  expect((await exported(page)).slice(1, -1)).toEqual([1, 2, 3, 4, 5, 6, 7].map((n) => `${n},re ${n},,15,unknown`));
  await server.close();
});

test('a row shows its trace, and running it again does not repeat its payment', async ({ page }) => {
  const bank = await startModelServer(() => status(200, { paid: true }));
  const server = await startModelServer([status(401), says('Receipt')]);
  await connectModel(page, server);
  const pay = {
    id: 'pay',
    kind: 'http',
    config: { method: 'POST', url: `${bank.baseURL}/responses`, body: { id: '{{in.id}}' } },
  };
  await upload(
    page,
    fileOf(chainOf([input({ name: 'id' }), pay, agent([]), output({ text: '{{agent.response}}' })])),
    Buffer.from('id\nA1'),
  );
  await button(page, 'Run 1 row').click();
  await button(page, 'Row 2').click();
  const details = page.getByRole('group', { name: 'Details of Row 2' });
  await details.getByRole('treeitem', { name: /^agent.*Failed/ }).click();
  await expect(page.getByRole('group', { name: 'Details of agent' })).toContainText('401');
  await expect(button(details, 'Re-run from here')).toBeHidden();
  expect((await new AxeBuilder({ page }).include('aside').analyze()).violations).toEqual([]);
  await button(page, 'Retry this row').click();
  await expect(page.getByRole('row', { name: /A1/ })).toContainText('Receipt');
  await expect(details.getByRole('treeitem', { name: /^agent.*Succeeded/ })).toBeVisible();

  await button(page, 'Run again in Trace').click();
  await page.getByRole('dialog', { name: 'Send this call?' }).getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByRole('treeitem', { name: /^pay.*Failed/ })).toBeVisible();
  expect(bank.requests.map(({ body }) => body)).toEqual([{ id: 'A1' }]);
  await page.getByRole('tab', { name: 'Batch' }).click();

  await button(page, 'Discard batch').click();
  await button(page, 'Discard').click();
  await expect(page.getByRole('button', { name: /^Drop a table/ })).toBeVisible();
  await Promise.all([bank.close(), server.close()]);
});

test('rows whose payment failed are asked about: Cancel stops the batch, and one answer can serve all', async ({
  page,
}) => {
  const bank = await startModelServer(() => status(503));
  const config = { method: 'POST', url: `${bank.baseURL}/responses`, body: { id: '{{in.id}}' } };
  const flow = chainOf([
    input({ name: 'id' }),
    { id: 'pay', kind: 'http', config },
    output({ status: '{{pay.status}}' }),
  ]);
  await upload(page, fileOf(flow), Buffer.from('id\nA\nB\nC\nD\nE\nF'));
  await button(page, 'Run 6 rows').click();
  await button(page, 'Retry failed rows').click();
  bank.script(() => status(200, {}));
  await page.getByRole('dialog', { name: 'Send this call?' }).getByRole('button', { name: 'Cancel' }).click();
  await button(page, 'Resume').click();
  expect(bank.requests).toHaveLength(6);

  await page.getByRole('checkbox', { name: /^Do the same/ }).check();
  await button(page, 'Send it').click();
  await expect(page.getByRole('cell', { name: '200' })).toHaveCount(6);
  expect(bank.requests).toHaveLength(12);
  await bank.close();
});

test('a refused key stops the batch, a stopped retry keeps its errors, and a new batch keeps the last', async ({
  page,
}) => {
  const server = await startModelServer([status(400, 'Bad row'), status(401)]);
  await connectModel(page, server);
  const flow = chainOf([input({ name: 'id' }), agent([]), output({ text: '{{agent.response}}' })]);
  await upload(page, fileOf(flow), Buffer.from('id\nA\nB\nC\nD'));
  await page.getByLabel('Rows at a time').fill('1');
  await button(page, 'Run 4 rows').click();
  await expect(page.getByText('the other rows would fail in the same way')).toBeVisible();
  expect(server.requests).toHaveLength(2);

  server.script(() => stall());
  await button(page, 'Retry failed rows').dblclick({ delay: 100 });
  await expect.poll(() => server.load.open).toBe(1);
  await button(page, 'Stop batch').click();
  await expect(button(page, 'Resume')).toBeVisible();
  await expect(page.getByRole('row', { name: /Row 2/ })).toContainText('Bad row');

  await button(page, 'New batch').click();
  server.script(() => says('Fine'));
  await chooseTable(page, 'more.csv', Buffer.from('id\nE'));
  await button(page, 'Run 1 row').click();
  await expect(page.getByText('1 of 1 done')).toBeVisible();
  const batches = page.getByLabel('Batches of this flow');
  await batches.selectOption({ label: await batches.getByText('rows.csv').innerText() });
  expect((await exported(page))[1]).toContain('Bad row');
  await server.close();
});

test('an export loses the secrets that are replaced, in cells and in results', async ({ page }) => {
  const server = await startModelServer(() => says('Unused.'));
  const apiKey = 'stored0123456789abcdef';
  await connectModel(page, { ...server, connection: { ...server.connection, apiKey } });
  const flow = chainOf([input({ name: 'note' }), output({ echo: '<{{in.note}}>' })]);
  await upload(page, fileOf(flow), Buffer.from(`note,password\n${apiKey},hunter2\nplain,\n`));
  await button(page, 'Run 2 rows').click();
  await expect(page.getByText('2 of 2 done')).toBeVisible();
  await button(page, 'Export CSV').click();
  expect(await downloaded(button(page, 'Continue'))).toBe(
    '\uFEFFnote,password,echo,error\r\n[redacted],[redacted],<[redacted]>,\r\nplain,,<plain>,\r\n',
  );
  await server.close();
});

test('the number format can be chosen for a retry', async ({ page }) => {
  const flow = chainOf([input({ name: 'total', type: 'number' }), output({ read: 'read as {{in.total}}' })]);
  await upload(page, fileOf(flow), Buffer.from('total;note\n7;a\n1.250;b\n'));
  await button(page, 'Run 2 rows').click();
  await expect(page.getByText('2 of 2 done')).toBeVisible();
  await page.getByLabel('How this file writes numbers').selectOption(',');
  await page.getByRole('row', { name: /1\.250/ }).click();
  await button(page, 'Retry this row').click();
  await expect(page.getByRole('row', { name: /1\.250/ })).toContainText('read as 1250');
});
