import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { documentText } from '../../../src/adapters/documents/document.ts';
import { glyphText } from '../../../src/adapters/documents/pdf/characters.ts';
import { readDocument } from '../../../src/adapters/documents/read-document.ts';
import { archiveOf, docxOf, pdfOf, pictureAt, sample, textAt } from '../../support/documents.ts';

const base = new URL('../../../node_modules/pdfjs-dist/', import.meta.url).href;
const read = (file: File) => readDocument(file, { base });
const text = async (file: File) => documentText(await read(file));
const rowsAt = (top: number, rows: string[][]) =>
  rows.map((row, line) => row.map((cell, at) => textAt(50 + 120 * at, top + 16 * line, cell)).join('')).join('');

test.each([
  ['empty-cells.docx', '| Janitor |  |  | X |'],
  ['merged-cells.docx', '| Bergen | 180 | 45 |'],
  ['superscript.docx', '10^6 cycles'],
  ['struck.docx', '~~30~~60 days'],
  ['numbering.docx', 'Clause 2 Subletting'],
  ['equation.docx', 'The dosage is $0.5×weight$ mg.'],
  ['header.docx', 'Procedure WH7731'],
  ['table.pdf', '| Postage | 700 |  |\n| Cashback |  | 50 |'],
  ['chinese-table.pdf', '| 城市 | 级别 | 住宿 |\n| --- | --- | --- |\n| 南京 | 二 | 三百 |'],
  ['superscript.pdf', '10^6 cycles and costs $40^1.'],
  ['form.pdf', 'Applicant: Quillfeather Bakery'],
  ['hyphen.pdf', 'for reimbursement of'],
  ['ligature.pdf', 'The office canteen'],
])('%s gives %j', async (name, expected) => {
  expect(await text(sample(name))).toContain(expected);
});

test.each(['rules.docx', 'rules-writer.pdf', 'rules-browser.pdf'])('one document reads alike as %s', async (name) => {
  const whole = await text(sample(name));
  expect(whole).toContain(
    '# Travel rules\n\nThe office notice is ~~30~~60 days. Water is H₂O, area 5 m^2, 10^-3. Notification time.',
  );
  // The table stands there once with borders and once without.
  const wrapped =
    '| A-2 | Another long description, centred this time, which also wraps |  | 75.00 |  |\n| A-3 | Short | 5.00 | 6.00 | see the attached letter of March for more |';
  expect(whole.split(wrapped)).toHaveLength(3);
  expect(whole).toContain('| Oslo | 180 | 60 |\n| Bergen | 180 | 45 |');
  expect(whole).toContain('加班费用按小时计算，'.repeat(5));
  expect(whole.match(/\| Part \d+ \|/g)).toHaveLength(55);
  const sentence =
    'Staff may ask for the reimbursement of ferry fares when their official duties take them to the islands and no cheaper fitting transport is available to them. ';
  expect(whole.replace(/\s+/g, ' ')).toContain(
    `ONE ${sentence.repeat(3)}TWO ${sentence.repeat(3)}THREE ${sentence.repeat(2)}END.`,
  );
});

describe('PDF', () => {
  test('a table that runs on keeps its header, even for one row', async () => {
    const first = rowsAt(700, [
      ['Item', 'Debit', 'Credit'],
      ['Rent', '7', ''],
      ['Tax', '1', '2'],
    ]);
    const { sections } = await read(pdfOf([first, rowsAt(50, [['Refund', '', '9']])]));
    expect(sections[1].text).toBe('| Item | Debit | Credit |\n| --- | --- | --- |\n| Refund |  | 9 |');
  });

  test('items between ruled columns are rows, though no line parts them', async () => {
    const grid = '45 700 360 70 re 45 745 m 405 745 l 165 700 m 165 770 l 285 700 m 285 770 l S ';
    const page =
      grid +
      rowsAt(48, [['Item', 'Count', 'Price']]) +
      rowsAt(70, [
        ['Bolt', '2', '3.00'],
        ['Nut', '', '1.00'],
      ]);
    expect(await text(pdfOf([page]))).toContain('| Bolt | 2 | 3.00 |\n| Nut |  | 1.00 |');
  });

  test('a page on its side is read upright', async () => {
    const page = `0 1 -1 0 800 0 cm 1 0 0 1 0 -100 cm ${rowsAt(300, [
      ['Item', 'Debit', 'Credit'],
      ['Rent', '', '7'],
    ])}`;
    expect(await text(pdfOf([page]))).toContain('| Rent |  | 7 |');
  });

  test('a hyphen stays where the document shows that it belongs', async () => {
    const lines = ['The follow-up is a follow-', 'up of the reim-', 'bursement.'];
    expect(await text(pdfOf([lines.map((line, at) => textAt(50, 50 + 12 * at, line)).join('')]))).toBe(
      'The follow-up is a follow-up of the reimbursement.',
    );
  });

  test('scans, pictures and charts are named with their pages, and a blank page is not', async () => {
    const words = textAt(50, 50, 'Sales');
    const bars = '50 300 20 80 re 90 300 20 40 re 130 300 20 60 re f';
    const pages = [words + pictureAt(50, 99, 99, 99), pictureAt(0, 0, 600, 800) + words, '', words + bars];
    expect((await read(pdfOf(pages))).unread).toEqual([
      { what: 'picture', page: 1 },
      { what: 'scan', page: 2 },
      { what: 'chart', page: 4 },
    ]);
  });

  test('Chinese in a font that is not embedded needs its character map, and says so', async () => {
    const file = pdfOf(['BT /C 12 Tf 20 100 Td <b2eec2c3b1a8cffa> Tj ET']);
    expect(await text(file)).toBe('差旅报销');
    await expect(readDocument(file, { base: import.meta.url })).rejects.toThrow('character map GBK-EUC-H');
  });

  test('radicals and symbols become the characters that they look like', () => {
    expect(glyphText('\u2ed3期\u2ed4店\u2f08员\u2ec5附\u2eda，客\u2f3e', '')).toBe('长期门店人员见附页，客户');
    expect(glyphText('\uf0fc', 'ABCDEF+Wingdings-Regular')).toBe('✓');
  });
});

test('Word: numbering restarts by level, changes are accepted, and notes and boxes are kept', async () => {
  const run = (words: string) => `<w:r><w:t>${words}</w:t></w:r>`;
  const item = (level: number, inner: string) =>
    `<w:p><w:pPr><w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="1"/></w:numPr></w:pPr>${inner}</w:p>`;
  const level = (at: number, format: string, pattern: string, start: number) =>
    `<w:lvl w:ilvl="${at}"><w:start w:val="${start}"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${pattern}"/></w:lvl>`;
  const box = `<w:pict><w:txbxContent><w:p>${run('Boxed')}</w:p></w:txbxContent></w:pict>`;
  const body = [
    item(0, `${run('Rent')}<w:r><w:footnoteReference w:id="7"/></w:r>`),
    item(1, `<w:del>${run('30')}</w:del><w:ins>${run('60')}</w:ins>`),
    item(0, `<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val="1"/></w14:checkbox></w:sdtPr></w:sdt>`),
    item(
      1,
      `${run('Pets')}<w:r><mc:AlternateContent><mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></mc:AlternateContent></w:r>`,
    ),
    '<w:p><m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath><w:r><w:drawing><a:blip/></w:drawing></w:r></w:p>',
  ];
  const file = await docxOf(body.join(''), {
    'word/numbering.xml': `<w:numbering><w:abstractNum w:abstractNumId="0">${level(0, 'chineseCounting', '第%1条', 10)}${level(1, 'lowerRoman', '(%2)', 4)}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`,
    'word/footnotes.xml': `<w:footnotes><w:footnote w:id="7"><w:p>${run('Monthly')}</w:p></w:footnote></w:footnotes>`,
  });
  expect((await text(file)).split('\n\n')).toEqual([
    '第十条 Rent[^1]',
    '  (iv) 60',
    '第十一条 ☒',
    '  (iv) Pets',
    'Boxed',
    '$\\frac{1}{2}$[Picture, not read]',
    '[^1]: Monthly',
  ]);
});

test('Word: a malformed link or list start does not spoil the text', async () => {
  const item = '<w:p><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr><w:r><w:t>Rent</w:t></w:r></w:p>';
  const links = ['media/100%.png', 'http://['].map((target, id) => `<Relationship Id="${id}" Target="${target}"/>`);
  const file = await docxOf(item, {
    'word/_rels/document.xml.rels': `<Relationships>${links.join('')}</Relationships>`,
    'word/numbering.xml':
      '<w:numbering><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="x"/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>',
  });
  expect(await text(file)).toBe('1. Rent');
});

test('PowerPoint: slides come in the order of the show, with tables, notes and what was not read', async () => {
  const links = (...all: string[][]) =>
    `<Relationships>${all.map(([type, target], at) => `<Relationship Id="r${at}" Type="x/${type}" Target="${target}"/>`).join('')}</Relationships>`;
  const body = (words: string) => `<p:txBody><a:p><a:r><a:t>${words}</a:t></a:r></a:p></p:txBody>`;
  const shape = (type: string, words: string) =>
    `<p:sp><p:nvSpPr><p:nvPr><p:ph type="${type}"/></p:nvPr></p:nvSpPr>${body(words)}</p:sp>`;
  const slide = (shapes: string) => `<p:sld><p:cSld><p:spTree>${shapes}</p:spTree></p:cSld></p:sld>`;
  const cell = (words: string, flags = '') => `<a:tc ${flags}>${body(words)}</a:tc>`;
  const grid = `<a:tr>${cell('A', 'rowSpan="2"')}${cell('1')}</a:tr><a:tr>${cell('', 'vMerge="1"')}${cell('2')}</a:tr>`;
  const file = await archiveOf('a.pptx', {
    'ppt/presentation.xml':
      '<p:presentation><p:sldIdLst><p:sldId r:id="r1" id="256"/><p:sldId id="257" r:id="r0"/></p:sldIdLst></p:presentation>',
    'ppt/_rels/presentation.xml.rels': links(['slide', 'slides/a.xml'], ['slide', '/ppt/slides/b.xml']),
    'ppt/slides/a.xml': slide(`<p:graphicFrame><a:tbl>${grid}</a:tbl></p:graphicFrame><p:pic/>`),
    'ppt/slides/b.xml': slide(shape('body', 'Point') + shape('title', 'Plan')),
    'ppt/slides/_rels/b.xml.rels': links(['notesSlide', '../notes.xml']),
    'ppt/notes.xml': `<p:notes>${shape('body', 'Smile')}</p:notes>`,
  });
  expect(await read(file)).toEqual({
    sections: [
      { page: 1, text: '# Plan\n\n- Point\n\nNotes: Smile' },
      { page: 2, text: '| A | 1 |\n| --- | --- |\n| A | 2 |\n\n[Picture on page 2, not read]' },
    ],
    unread: [{ what: 'picture', page: 2 }],
  });
});

test.each([
  ['<ol start=3><li>a<ul><li>b</ul><li value=9>c</ol>', '3. a\n  - b\n9. c'],
  ['<style>.c1{text-decoration:line-through}</style><span class=c1>30</span>60, x<sup>n+1</sup>', '~~30~~60, x^(n+1)'],
  [
    '<input type=checkbox checked>Tea <input value=Ann><input type=password value=x><select><option>a<option selected>b</select>',
    '☒ Tea Ann b',
  ],
  [
    '<table><tr><th rowspan=2>City<th colspan=2>Cost<tr><th>Bed<th>Food<tr><td>A|B<td><td>4</table>',
    '| City | Cost › Bed | Cost › Food |\n| --- | --- | --- |\n| A\\|B |  | 4 |',
  ],
  [
    '<p hidden>no</p><a href="https://a.example/">here</a> <img alt="A map">',
    '[here](https://a.example/) [Picture, not read: A map]',
  ],
  [`${'<b>'.repeat(20_000)}deep`, 'deep'],
  [Buffer.from('<meta charset=gbk>\xbc\xd3\xb0\xe0', 'latin1'), '加班'],
])('HTML %#', async (source, expected) => {
  expect(await text(new File([source], 'download', { type: 'text/html' }))).toBe(expected);
});

test('damaged and encrypted files, and archives that unpack too far, are refused by name', async () => {
  const key = `<${'00'.repeat(32)}>`;
  const locked = pdfOf([''], `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${key}/U${key}>>`);
  await expect(read(locked)).rejects.toThrow('"a.pdf" is protected by a password');
  const container = [Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.from('EncryptedPackage', 'utf16le')];
  await expect(read(new File(container, 'a.pptx'))).rejects.toThrow('"a.pptx" is protected by a password');
  const cut = await archiveOf('a.docx', { 'word/document.xml': '<w:document><w:body><w:p>' });
  await expect(read(cut)).rejects.toThrow('"a.docx" could not be read');
  const bomb = Buffer.from(await (await docxOf('')).arrayBuffer());
  bomb.writeUInt32LE(2 ** 31, bomb.indexOf('PK\x01\x02') + 24);
  await expect(read(new File([bomb], 'a.docx'))).rejects.toThrow('"a.docx" unpacks to more than 200 MB');
});

/** Other projects' test files, which are not ours to ship. */
const borrowed = new URL('../../../../shared/documents/public/', import.meta.url);

test.runIf(existsSync(borrowed)).each([
  ['word_tables.docx', '| Cell 2.0 | Merged Cell 1.1 2.1 | Cell 2.2 |'],
  ['equations.docx', '$a^{2}+b^{2}=c^{2}$'],
  ['docx_checkboxes.docx', '☐ Tea\n\n☒ Coffee'],
  [
    'SPARSE-2024-INV-1234_borderless_table.pdf',
    '| SKU-4563 | D-22 |  | 156 |  | CRITICAL |\n|  |  | 180 |  | -24 |  |',
  ],
  ['test.pptx', '| 13 | 14 | 15 | 16 | 17 | 18 |'],
  ['google-doc-document.pdf', '| 83,190,556^2 |'],
  ['multicolumn.pdf', 'consectetuer adipiscing elit. Ut purus elit'],
  ['libreoffice-form.pdf', 'First Name Alice'],
])('%s gives %j', async (name, expected) => {
  expect(await text(new File([readFileSync(new URL(name, borrowed))], name))).toContain(expected);
});
