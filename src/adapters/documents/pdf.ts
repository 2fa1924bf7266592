import { getDocument, type PDFPageProxy } from 'unpdf/pdfjs';
import { FlowError } from '../../core/failure.ts';
import type { Chunk } from './chunks.ts';
import { errors } from './errors.ts';

// This build of pdf.js parses on the calling thread, which is already off the page's.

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
  return cleanPdfText(items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join(''));
}

/** Radicals, each followed by the character that it looks like, for those that Unicode normalisation does not give. */
const lookalikes =
  '⺠民⻁虎⻄西⻅见⻆角⻉贝⻋车⻑長⻓长⻔门⻘青⻙韦⻚页⻛风⻜飞⻝食⻢马⻣骨⻤鬼⻥鱼⻦鸟⻧卤⻨麦⻩黄⻪黾⻫斉⻬齐⻭歯⻮齿⻯竜⻰龙⻲亀⼾户⺎兀⺒巳⺓幺⻱龜';

/** Turns what a PDF page holds into the text that a reader sees: nothing, if it is mostly unreadable. */
export function cleanPdfText(raw: string): string {
  const text = raw
    // Fonts share a glyph between a radical and a character, and a PDF often names the radical.
    .replace(/[\u2e80-\u2fdf]/g, (radical) => {
      const at = lookalikes.indexOf(radical);
      return at < 0 ? radical.normalize('NFKC') : lookalikes.charAt(at + 1);
    })
    // Chinese lines wrap, and are justified, in the middle of words.
    .replace(/(?<=\p{sc=Han})[\n ](?=\p{sc=Han})/gu, '')
    .trim();
  // A font that does not say what its glyphs mean gives control and private-use codes.
  const readable = text.replace(/(?!\s)[\p{Cc}\p{Co}\ufffd]/gu, '');
  return readable.length < text.length * 0.8 ? '' : readable;
}
