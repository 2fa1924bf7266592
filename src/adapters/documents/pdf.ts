// The legacy build runs in browsers older than the very latest. Importing its worker makes it parse on this thread,
// which is already off the page's.
import { getDocument, type PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import 'pdfjs-dist/legacy/build/pdf.worker.mjs';
import { FlowError } from '../../core/failure.ts';
import type { Chunk } from './chunks.ts';
import { errors } from './errors.ts';

type PdfOptions = { base: string; onPage: (done: number, total: number) => void };

/** One section a page. A page without readable text gives an empty one. */
export async function pdfSections(bytes: ArrayBuffer, file: string, { base, onPage }: PdfOptions): Promise<Chunk[]> {
  // Character maps turn the codes of Chinese fonts into text. Only the worker half can fetch them without a DOM.
  const task = getDocument({ data: bytes, cMapUrl: new URL('cmaps/', base).href, useWorkerFetch: true, verbosity: 0 });
  try {
    const pdf = await task.promise;
    const sections: Chunk[] = [];
    for (let page = 1; page <= pdf.numPages; page++) {
      sections.push({ text: await pageText(await pdf.getPage(page)), page });
      onPage(page, pdf.numPages);
    }
    if (sections.every(({ text }) => text === '')) throw new FlowError(errors.scanned({ file }));
    return sections;
  } catch (error) {
    throw error instanceof Error && error.name === 'PasswordException'
      ? new FlowError(errors.password({ file }))
      : error;
  } finally {
    await task.destroy();
  }
}

async function pageText(page: PDFPageProxy): Promise<string> {
  const { items } = await page.getTextContent();
  page.cleanup();
  const text = items
    .map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : ''))
    .join('')
    // Fonts share glyphs between radicals and characters, and a PDF often names the radical.
    .replace(/[\u2f00-\u2fdf]/g, (radical) => radical.normalize('NFKC'))
    // Chinese lines wrap, and are justified, in the middle of words.
    .replace(/(?<=\p{sc=Han})[\n ](?=\p{sc=Han})/gu, '')
    .trim();
  // A font that does not say what its glyphs mean gives control and private-use codes.
  const readable = text.replace(/(?!\s)[\p{Cc}\p{Co}\ufffd]/gu, '');
  return readable.length < text.length * 0.8 ? '' : readable;
}
