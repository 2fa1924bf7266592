import { readFileSync } from 'node:fs';
import JSZip from 'jszip';

export const sample = (name: string) =>
  new File([readFileSync(new URL(`../adapters/documents/samples/${name}`, import.meta.url))], name);

/** Draws text in Helvetica, with `y` counted from the top of the page. */
export const textAt = (x: number, y: number, text: string, size = 10) =>
  `BT /F ${size} Tf ${x} ${800 - y} Td (${text}) Tj ET `;

/** A black picture, compressed as scanners do, and stretched over a box. */
export const pictureAt = (x: number, y: number, width: number, height: number) =>
  `q ${width} 0 0 ${height} ${x} ${800 - y - height} cm /P Do Q `;

/** A PDF from each page's drawing operations. `/F` is Helvetica, and `/C` a Chinese font that takes GBK codes. */
export function pdfOf(pages: string[], trailer = '') {
  const stream = (entries: string, data: string) => `<<${entries}/Length ${data.length}>>stream\n${data}\nendstream`;
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, at) => `${6 + 2 * at} 0 R`).join(' ')}]/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R/C 4 0 R>>/XObject<</P 5 0 R>>>>>>`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
    '<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/GBK-EUC-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light/FontDescriptor<</FontName/STSong-Light/Flags 6>>/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>',
    stream(
      '/Subtype/Image/Width 8/Height 1/ColorSpace/DeviceGray/BitsPerComponent 1/Filter[/ASCIIHexDecode/CCITTFaxDecode]/DecodeParms[null<</K -1/Columns 8>>]',
      '26A2800800 80>',
    ),
    ...pages.flatMap((page, at) => [`<</Type/Page/Parent 2 0 R/Contents ${7 + 2 * at} 0 R>>`, stream('', page)]),
  ];
  let body = '%PDF-1.4\n';
  let places = '';
  for (const [at, object] of objects.entries()) {
    places += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const size = objects.length + 1;
  const end = `xref\n0 ${size}\n0000000000 65535 f \n${places}trailer<</Size ${size}/Root 1 0 R${trailer}>>\nstartxref\n${body.length}\n%%EOF`;
  return new File([body, end], 'a.pdf');
}

export async function archiveOf(name: string, parts: Record<string, string>) {
  const zip = new JSZip();
  for (const [path, text] of Object.entries(parts)) zip.file(path, text, { createFolders: false });
  return new File([await zip.generateAsync({ type: 'arraybuffer', compression: 'DEFLATE' })], name);
}

export const docxOf = (body: string, parts: Record<string, string> = {}) =>
  archiveOf('a.docx', {
    'word/document.xml': `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
    ...parts,
  });
