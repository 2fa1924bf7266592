/** Reading a document, beside the text extraction of the bare libraries. All run on this thread. */
import assert from 'node:assert/strict';
import mammoth from 'mammoth';
import { extractText } from 'unpdf';
import { documentText } from '../../../src/adapters/documents/document.ts';
import { readDocument } from '../../../src/adapters/documents/read-document.ts';
import { docxOf, pdfOf, textAt } from '../../support/documents.ts';
import { race, type Row } from '../row.ts';

const sentence = 'Staff may ask for the repayment of ferry fares when their duties take them to the islands, and';
const lines = Array.from({ length: 36 }, (_, at) => `${sentence} rule ${at} applies`);
const table = Array.from({ length: 12 }, (_, at) => [`Part ${at}`, at % 3 ? 'Bolt' : '', `${at * 17}`, `${at}.50`]);

/** Prose, and a table that has borders on every second page. */
function pdfPage(number: number): string {
  const prose = lines.map((line, at) => textAt(50, 50 + 12 * at, line));
  const cells = table.flatMap((row, at) =>
    row.map(
      (cell, column) =>
        textAt(55 + 120 * column, 532 + 18 * at, cell) +
        (number % 2 ? `${50 + 120 * column} ${262 - 18 * at} 120 18 re S ` : ''),
    ),
  );
  return [...prose, ...cells].join('');
}

const paragraph = (text: string) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;
const docxRows = table.map((row) => `<w:tr>${row.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join('')}</w:tr>`);
const docxPage = `${lines.map(paragraph).join('')}<w:tbl>${docxRows.join('')}</w:tbl>`;

const formats = [
  {
    name: 'PDF',
    peer: 'unpdf',
    make: async (pages: number) => pdfOf(Array.from({ length: pages }, (_, at) => pdfPage(at))),
    bare: async (file: File) => (await extractText(new Uint8Array(await file.arrayBuffer()))).text.join('\n'),
  },
  {
    name: 'Word file',
    peer: 'mammoth',
    make: (pages: number) => docxOf(docxPage.repeat(pages)),
    bare: async (file: File) => (await mammoth.extractRawText({ buffer: Buffer.from(await file.arrayBuffer()) })).value,
  },
];

export async function rows(): Promise<Row[]> {
  const result: Row[] = [];
  for (const { name, peer, make, bare } of formats) {
    const perPage: number[] = [];
    for (const pages of [40, 400]) {
      const file = await make(pages);
      // The reader goes first, since it adds what pdf.js needs on Node 20.
      const times = await race(
        { ours: async () => documentText(await readDocument(file, { base: import.meta.url })), bare: () => bare(file) },
        { rounds: 5, warmUp: 2, check: (text) => assert.equal(text.match(/Part 11/g).length, pages) },
      );
      perPage.push(times.ours / pages);
      result.push({
        work: `Read a ${name} of ${pages} pages`,
        tabloom: times.ours,
        peers: { [peer]: times.bare },
        target: 1 / 1.5,
      });
    }
    const growth = perPage[1] / perPage[0];
    result.push({
      work: `Time for a page of a ${name}, at 400 pages over 40`,
      unit: '×',
      tabloom: growth,
      target: { text: 'at most 1.3×', met: growth <= 1.3 },
    });
  }
  return result;
}
