import { createCanvas, loadImage } from '@napi-rs/canvas';
import { expect, test } from 'vitest';
import { documentText } from '../../../src/adapters/documents/document.ts';
import { reader } from '../../../src/adapters/documents/node.ts';
import { keepFile } from '../../../src/core/files/keep.ts';
import { pdfOf, pictureAt, sample, textAt } from '../../support/documents.ts';
import { chainOf, input, output } from '../../support/flows.ts';
import { hostWith, recorded } from '../../support/recorded.ts';

async function readInFlow(content: File, config = {}) {
  const host = hostWith();
  const flow = chainOf([
    input({ name: 'file', type: 'file' }),
    { id: 'read', kind: 'document', inputs: { file: '{{in.file}}' }, config },
    output({ text: '{{read.text}}', rows: '{{read.rows}}' }),
  ]);
  return recorded(flow, host, { inputs: { file: await keepFile(host.files, content) } });
}
const scan = pictureAt(0, 0, 600, 800);

test('the Document node gives text and rows, in the chosen encoding', async () => {
  const file = new File([Buffer.from('Item,Price\nTea,\x805', 'latin1')], 'a.csv');
  expect((await readInFlow(file, { encoding: 'windows-1252' })).output).toEqual({
    text: '| Item | Price |\n| --- | --- |\n| Tea | €5 |',
    rows: [{ Item: 'Tea', Price: '€5' }],
  });
});

test('a scanned page is named in the text, the trace and the recording', async () => {
  const { output, entries, trace } = await readInFlow(pdfOf([textAt(50, 50, 'Terms'), scan]));
  const warnings = [{ message: 'Not read in "a.pdf": scanned pages (page 2).' }];
  expect(output).toEqual({ text: 'Terms\n\n[Scanned text on page 2, not read]', rows: [] });
  expect(trace.spans.get('run/read').warnings).toMatchObject(warnings);
  expect(entries).toMatchObject([{ effect: 'document', response: { warnings } }]);
});

test.each([
  [pdfOf([scan]), '"a.pdf" has no readable text'],
  [new File(['%PDF-1.4'], 'cut.pdf'), '"cut.pdf" could not be read'],
])('the node fails for a file that gives nothing (%#)', async (file, message) => {
  expect((await readInFlow(file)).error?.message).toContain(message);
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
