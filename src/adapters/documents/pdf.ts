import type { Reading, ReadOptions } from './document.ts';
import { withPdf } from './pdf-file.ts';
import { cleanPdfText } from './pdf-text.ts';

export function readPdf(file: File, { base, onPage }: ReadOptions): Promise<Reading> {
  return withPdf(file, base, {}, async (pdf) => {
    const reading: Reading = { sections: [], unread: [] };
    for (let page = 1; page <= pdf.numPages; page++) {
      const { items } = await (await pdf.getPage(page)).getTextContent();
      const text = cleanPdfText(
        items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join(''),
      );
      reading.sections.push({ text, page });
      if (!text) reading.unread.push({ what: 'scan', page });
      onPage?.(page, pdf.numPages);
    }
    return reading;
  });
}
