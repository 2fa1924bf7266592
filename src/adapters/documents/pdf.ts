import { getDocument, type PDFPageProxy } from 'unpdf/pdfjs';
import { FlowError } from '../../core/failure.ts';
import type { Chunk } from './chunks.ts';
import { errors } from './errors.ts';
import { cleanPdfText } from './pdf-text.ts';

type PdfOptions = { base: string; onPage: (done: number, total: number) => void };

/** One section a page, empty if it has no readable text. pdf.js parses on the calling thread, which is a worker's. */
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
  return cleanPdfText(items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join(''));
}
