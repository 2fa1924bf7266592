import { createCanvas, loadImage } from '@napi-rs/canvas';
import { expect, test } from '@playwright/test';
import { connectModel, trustImports } from '../support/connect-model.ts';
import { pdfOf, pictureAt } from '../support/documents.ts';
import { chainOf, fileOf, output } from '../support/flows.ts';
import { says, startModelServer } from '../support/model-server.ts';
import { button, openInPage } from '../support/page.ts';

test('the page reads a Chinese PDF, and draws its scanned page for a model', async ({ page }) => {
  const model = await startModelServer(() => says('Seen.'));
  await connectModel(page, model);
  await trustImports(page);
  const flow = chainOf([
    { id: 'chat', kind: 'chat-trigger' },
    { id: 'read', kind: 'document', inputs: { file: '{{chat.files[0]}}' } },
    { id: 'ask', kind: 'llm', inputs: { prompt: 'What is this?', files: '{{chat.files}}' } },
    output({ text: '{{read.text}}' }),
  ]);
  await openInPage(page, fileOf(flow));
  await button(page, 'Run').or(button(page, 'Chat')).first().click();
  const pdf = pdfOf(['BT /C 12 Tf 20 100 Td <b2eec2c3b1a8cffa> Tj ET', pictureAt(0, 0, 600, 400)]);
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Attach files').click()]);
  await chooser.setFiles({ name: 'a.pdf', mimeType: 'application/pdf', buffer: Buffer.from(await pdf.arrayBuffer()) });
  await button(page, 'Send').click();
  await expect(page.getByRole('article', { name: 'Answer' })).toContainText(/差旅报销\s*\[Scanned text on page 2/);

  const [, base64] = /data:image\/jpeg;base64,([^"]+)/.exec(JSON.stringify(model.requests));
  const context = createCanvas(1, 2).getContext('2d');
  context.drawImage(await loadImage(Buffer.from(base64, 'base64')), 0, 0, 1, 2);
  const [top, , , , bottom] = context.getImageData(0, 0, 1, 2).data;
  expect([top < 100, bottom > 200]).toEqual([true, true]);
  await model.close();
});
