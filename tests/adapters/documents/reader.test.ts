import { createCanvas, loadImage } from '@napi-rs/canvas';
import { expect, test } from 'vitest';
import { documentText } from '../../../src/adapters/documents/document.ts';
import { reader } from '../../../src/adapters/documents/node.ts';
import { loadFlow, runFlow } from '../../../src/index.ts';
import { pdfOf, pictureAt, sample, textAt } from '../../support/documents.ts';
import { chainOf, fileOf, input, output } from '../../support/flows.ts';

const flow = (config = {}) =>
  loadFlow(fileOf(
    chainOf([
      input({ name: 'file', type: 'file' }),
      { id: 'read', kind: 'document', inputs: { file: '{{in.file}}' }, config },
      output({ text: '{{read.text}}', rows: '{{read.rows}}' }),
    ]),
  ));
const scan = pictureAt(0, 0, 600, 800);

test('the Document node gives text and rows, in the chosen encoding', async () => {
  const file = new File([Buffer.from('Item,Price\nTea,\x805', 'latin1')], 'a.csv');
  const { output } = await runFlow(flow({ encoding: 'windows-1252' }), { inputs: { file } });
  expect(output).toEqual({ text: '| Item | Price |\n| --- | --- |\n| Tea | €5 |', rows: [{ Item: 'Tea', Price: '€5' }] });
});

test('a scanned page is named in the text and in a warning, in a replay too', async () => {
  const inputs = { file: pdfOf([textAt(50, 50, 'Terms'), scan]) };
  const warnings: string[] = [];
  const onEvent = (event) => event.type === 'warning' && warnings.push(event.warning.message);
  const first = await runFlow(flow(), { inputs, onEvent, record: true });
  expect(first.output).toEqual({ text: 'Terms\n\n[Scanned text on page 2, not read]', rows: [] });
  expect(JSON.stringify(first.recording)).toContain('"effect":"document"');
  expect((await runFlow(flow(), { inputs, onEvent, replay: first.recording })).output).toEqual(first.output);
  expect(warnings).toEqual(Array(2).fill('Not read in "a.pdf": scanned pages (page 2).'));
});

test.each([
  [pdfOf([scan]), '"a.pdf" has no readable text'],
  [new File(['%PDF-1.4'], 'cut.pdf'), '"cut.pdf" could not be read'],
])('the node fails for a file that gives nothing (%#)', async (file, message) => {
  expect((await runFlow(flow(), { inputs: { file } })).error?.message).toContain(message);
});

test('a page is drawn as a picture', async () => {
  const [bytes] = await reader.pageImages(pdfOf(['', pictureAt(0, 0, 600, 400)]), [2]);
  const context = createCanvas(1, 2).getContext('2d');
  context.drawImage(await loadImage(bytes), 0, 0, 1, 2);
  const [top, , , , bottom] = context.getImageData(0, 0, 1, 2).data;
  expect([top < 100, bottom > 200]).toEqual([true, true]);
});

test('reading can be stopped, and the next file is read', async () => {
  const stop = new AbortController();
  const reading = reader.read(pdfOf(Array(500).fill(textAt(50, 50, 'Terms'))), { signal: stop.signal });
  setTimeout(() => stop.abort(new Error('Stopped')));
  await expect(reading).rejects.toThrow('Stopped');
  expect(documentText(await reader.read(sample('struck.docx')))).toContain('60 days');
});
