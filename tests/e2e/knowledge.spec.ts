import { readFileSync } from 'node:fs';
import { expect, test, type Page, type Route } from '@playwright/test';
import JSZip from 'jszip';
import { connectModel, trustImports } from '../support/connect-model.ts';
import { chainOf, fileOf, output } from '../support/flows.ts';
import { add, newBase, openKnowledge } from '../support/knowledge-page.ts';
import { startModelServer } from '../support/model-server.ts';
import { button, downloaded, dropFile, fromFlowMenu, openInPage, saved } from '../support/page.ts';
import { expectAccessibleDialog } from '../support/accessible-dialog.ts';

async function search(page: Page, query: string) {
  await page.getByRole('textbox', { name: 'Try a query' }).fill(query);
  await page.keyboard.press('Enter');
  return page.getByRole('list', { name: 'Results' }).getByRole('listitem');
}

/** Its text is in a font that it names and does not embed, so only a character map can tell what the codes mean. */
const pdfInGbk = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>> endobj
4 0 obj <</Length 46>> stream
BT /F 12 Tf 20 100 Td <b2eec2c3b1a8cffa> Tj ET
endstream endobj
5 0 obj <</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/GBK-EUC-H/DescendantFonts[6 0 R]>> endobj
6 0 obj <</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light/FontDescriptor<</FontName/STSong-Light/Flags 6>>
/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>> endobj
trailer <</Root 1 0 R>>`;

test('files are indexed once, refused by name, replaced and cancelled', async ({ page }) => {
  await page.setContent(
    '<p>Expenses are paid monthly.</p><p style="break-before:page">加班费用按月结算。</p><hr style="break-before:page">',
  );
  const pdf = await page.pdf();
  await page.setContent('<hr>');
  const scan = await page.pdf();
  await page.goto('./');
  await newBase(page);
  await add(page, {
    'policy.md': '# Returns\nA refund takes five days.',
    'handbook.pdf': pdf,
    'scan.pdf': scan,
    'travel.pdf': pdfInGbk,
    'old.txt': Buffer.from('c4eabcd9caaecee5ccec', 'hex'),
  });
  await expect(page.getByRole('alert')).toHaveText([/probably a scanned PDF/, /not valid UTF-8/]);
  await expect(page.getByText('left out of “handbook.pdf”: 3')).toBeVisible();
  await page.getByLabel('Text encoding').selectOption('gb18030');
  await button(page, 'Read as GB18030 (GBK)').click();
  await expect(button(page, 'Delete old.txt')).toBeVisible();
  await expect(await search(page, '年假')).toHaveText([/^old\.txt.*年假十五天/]);
  await expect(await search(page, '加班费')).toHaveText([/^handbook\.pdf › p\. 2.*加班费用/]);
  await expect(await search(page, '报销')).toHaveText([/^travel\.pdf.*差旅报销/]);
  await expectAccessibleDialog(page);

  // The worker's script is held back, so that the file cannot be done before it is cancelled.
  const held: Route[] = [];
  await page.route('**/index.worker-*', (route) => held.push(route));
  await add(page, { 'long.txt': 'Zebras graze all day.' });
  await expect(page.getByRole('progressbar', { name: 'long.txt' })).toBeVisible();
  await expect.poll(() => held.length).toBe(1);
  await button(page, 'Cancel long.txt').click();
  await page.unrouteAll();
  await add(page, { 'policy.md': '# Returns\nA refund takes nine days.' });
  await expect(page.getByText('Replaced “policy.md”.')).toBeVisible();

  const workers: string[] = [];
  page.on('worker', (worker) => workers.push(worker.url()));
  await page.reload();
  await openKnowledge(page);
  await button(page, 'Open').click();
  await expect(await search(page, 'refunds')).toHaveText([/^policy\.md › Returns.*nine days/s]);
  await search(page, 'zebras');
  await expect(page.getByText('No passage matches.')).toBeVisible();
  expect(workers.filter((url) => url.includes('index.worker'))).toEqual([]);
});

test('files of one name in one drop are both kept, and an encoding is chosen for one file only', async ({ page }) => {
  await page.goto('./');
  await newBase(page);
  await add(page, [
    ['notes.txt', 'Apples are red.'],
    ['notes.txt', 'Bananas are yellow.'],
    ['old.txt', Buffer.from('c4eabcd9caaecee5ccec', 'hex')],
  ]);
  await button(page, 'Read as GB18030 (GBK)').click();
  await expect(button(page, 'Delete old.txt')).toBeVisible();
  await add(page, { 'new.txt': '加班费用' });
  await expect(button(page, 'Delete new.txt')).toBeVisible();
  await expect(await search(page, '加班费')).toHaveText([/^new\.txt.*加班费用/]);
  await expect(await search(page, 'apples')).toHaveText([/^notes\.txt/]);
  await expect(await search(page, 'bananas')).toHaveText([/^notes \(2\)\.txt/]);

  await add(page, { 'notes.txt': 'Cherries are dark.' });
  await page.getByRole('status').filter({ hasText: 'Replaced' }).getByRole('button', { name: 'Undo' }).click();
  await expect(async () => expect(await search(page, 'apples')).toHaveText([/^notes\.txt/], { timeout: 500 })).toPass();
});

test('docx, HTML and CSV files are read in the browser', async ({ page }) => {
  const namespace = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';
  const xml = `<w:document xmlns:w="${namespace}"><w:body><w:p><w:r><w:t>Parking is free.</w:t></w:r></w:p></w:body></w:document>`;
  await page.goto('./');
  await newBase(page);
  await expect(page.getByRole('button', { name: /^Drop a file/ })).toBeFocused();
  await add(page, {
    'a.docx': await new JSZip().file('word/document.xml', xml).generateAsync({ type: 'uint8array' }),
    'b.html': '<h1>Meals</h1><p>Lunch is at noon.</p>',
    'c.csv': 'item,price\nkettle,20',
  });
  for (const [query, name] of [
    ['parking', 'a.docx'],
    ['lunch', 'b.html'],
    ['kettle', 'c.csv'],
  ]) {
    await expect(button(page, `Delete ${name}`)).toBeVisible();
    await expect(await search(page, query)).toContainText([name]);
  }
});

test('with an embeddings connection, passages and queries are embedded', async ({ page }) => {
  const server = await startModelServer();
  await connectModel(page, server);
  await newBase(page);
  // Keyword search passes over these filler words, so only an embedding can find the second file by them.
  await add(page, { 'a.txt': 'Refund rules', 'b.txt': 'What would you do about it' });
  await expect(button(page, 'Delete b.txt')).toBeVisible();
  await expect(await search(page, 'what would you refund')).toHaveCount(1);
  await page.getByText('Search by meaning').click();
  await page.getByLabel('Embeddings connection').selectOption('Test');
  await page.getByLabel('Embeddings model').fill('embedder');
  await button(page, 'Embed 2 files').click();
  await expect(button(page, 'Apply')).toBeVisible();
  await expect(await search(page, 'what would you refund')).toHaveText([/^a\.txt/, /^b\.txt/]);
  expect(server.allRequests.flatMap(({ body }) => body.input ?? [])).toEqual([
    'Refund rules',
    'What would you do about it',
    'what would you refund',
  ]);
  await server.close();
});

test('a base travels with its flow, and never overwrites a local one', async ({ page }) => {
  const fileWith = (id: string, text: string) => ({
    ...fileOf(
      chainOf(
        [
          { id: 'find', kind: 'knowledge', inputs: { query: 'leave' }, config: { knowledgeBaseId: 'hr' } },
          output({ text: '{{find.context}}' }),
        ],
        { id, name: id },
      ),
    ),
    knowledge: [{ id: 'hr', name: 'HR', files: [{ name: 'hr.md', chunks: [{ text }] }] }],
  });
  await trustImports(page);
  const first = fileWith('first', 'Leave is ten days.');
  await openInPage(page, first);
  const address = page.url();
  await openInPage(page, fileWith('second', 'Leave is twenty days.'));
  await openInPage(page, fileWith('third', 'Leave is twenty days.'));
  await button(page, 'Run').click();
  await expect(page.getByText('Leave is twenty days.').first()).toBeVisible();
  await openKnowledge(page);
  await expect(page.getByRole('tabpanel', { name: 'Knowledge' }).getByRole('listitem')).toHaveText([
    /^HRKeyword/,
    /^HR 2/,
  ]);
  await button(page, 'Close').click();

  await page.goto(address);
  await expect(page).toHaveTitle(/^first/);
  await fromFlowMenu(page, 'Export');
  await page.getByLabel('Include the text').check();
  expect(JSON.parse(await downloaded(button(page, 'Download'))).knowledge).toEqual(first.knowledge);
});

test('a base of version 1 answers, and takes a file again', async ({ page }) => {
  await page.goto('./');
  await saved(page);
  await dropFile(page, readFileSync(new URL('../storage/fixtures/backup-v1.jsonl', import.meta.url), 'utf8'));
  await button(page, 'Restore').click();
  await expect(page.getByText('Backup restored')).toBeVisible();
  await openKnowledge(page);
  await page.getByRole('dialog').getByRole('button', { name: /^Open/ }).click();
  await expect((await search(page, 'overtime')).first()).toContainText('approval in advance');
  const again = button(page, 'Add again: sample-handbook.md');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), again.click()]);
  await chooser.setFiles({ name: 'renamed.md', mimeType: 'text/markdown', buffer: Buffer.from('Overtime is banned.') });
  await expect(page.getByText('Replaced “sample-handbook.md”')).toBeVisible();
  await expect(again).toBeHidden();
  await expect(await search(page, 'banned')).toHaveText([/^sample-handbook\.md.*Overtime is banned/]);
});
