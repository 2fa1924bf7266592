import { read, utils, write, type CellObject, type WorkSheet } from '@e965/xlsx';
import JSZip from 'jszip';
import { describe, expect, onTestFinished, test } from 'vitest';
import { documentText } from '../../../src/adapters/documents/document.ts';
import { listSheets } from '../../../src/adapters/documents/office/sheets.ts';
import { limits } from '../../../src/core/limits.ts';
import { readDocument } from '../../../src/adapters/documents/read-document.ts';
import { readTable } from '../../../src/adapters/table/read-table.ts';
import { tableRows, type ReadRowsOptions } from '../../../src/adapters/table/table-rows.ts';
import { writeWorkbook } from '../../../src/adapters/table/write-workbook.ts';
import type { Field } from '../../../src/core/flow/types.ts';
import { loadFlow, readRows, runRows } from '../../../src/index.ts';
import { chainOf, fileOf, input, output } from '../../support/flows.ts';

const formatted = (v: number, z: string): CellObject => ({ t: 'n', v, z });

function sheetOf(rows: unknown[][], ...merges: string[]): WorkSheet {
  return { ...utils.aoa_to_sheet(rows), '!merges': merges.map((range) => utils.decode_range(range)) };
}

/** A sheet whose name starts with an underscore is hidden. */
function workbook(sheets: Record<string, WorkSheet>, date1904 = false): File {
  const SheetNames = Object.keys(sheets);
  const Sheets = SheetNames.map((name) => ({ Hidden: name.startsWith('_') ? (1 as const) : (0 as const) }));
  const book = { SheetNames, Sheets: sheets, Workbook: { Sheets, WBProps: { date1904 } } };
  return new File([write(book, { type: 'array' })], 'book.xlsx');
}

async function edited(file: File, part: string, edit: (xml: string) => string): Promise<File> {
  const zip = await JSZip.loadAsync(await file.arrayBuffer());
  zip.file(part, edit(await zip.file(part)!.async('string')));
  return new File([await zip.generateAsync({ type: 'arraybuffer' })], file.name);
}

async function rowsOf(file: File, fields: Field[], options: ReadRowsOptions = {}) {
  const flow = { id: 'main', name: 'Main', nodes: [], edges: [] };
  const { rows, warnings } = await tableRows({ fields, startedBy: 'person', flow }, file, options);
  return {
    rows: rows.map((row) => (row.error ? row.error.message : row.inputs)),
    warnings: warnings.map((each) => each.message),
  };
}

const oneCell = (cell: unknown, date1904 = false) =>
  workbook(
    {
      A: sheetOf([
        ['id', 'value'],
        ['a', cell],
      ]),
    },
    date1904,
  );
const valueOf = async (file: File, type: Field['type']) => (await rowsOf(file, [{ name: 'value', type }])).rows[0];
const asDocument = (file: File) => readDocument(file, { base: '' });

describe('a cell', () => {
  test.each<[unknown, Field['type'], unknown]>([
    [formatted(46_418, 'm/d/yy'), 'datetime', '2027-01-31'],
    [formatted(46_418.395833333, 'dd.mm.yyyy hh:mm'), 'text', '2027-01-31T09:30:00'],
    [formatted(0.75, 'h:mm'), 'text', '18:00:00'],
    [formatted(1.5, '[h]:mm'), 'text', '36:00'],
    [123_456_789_012_345, 'text', '123456789012345'],
    [formatted(123, '00000'), 'text', '00123'],
    [formatted(0.25, '0%'), 'number', 0.25],
    [formatted(0.25, '0%'), 'text', '25%'],
    [formatted(1.2345, '0.00'), 'number', 1.2345],
    [0.1 + 0.2, 'number', 0.3],
    [' Ada ', 'text', 'Ada'],
    [0, 'number', 0],
    [false, 'boolean', false],
    [{ t: 'n', f: '1+2', v: 3 }, 'number', 3],
  ])('%j as %s is %j', async (cell, type, value) => expect(await valueOf(oneCell(cell), type)).toEqual({ value }));

  test('counts its days from 1904 where the workbook does', async () => {
    expect(await valueOf(oneCell(formatted(44_956, 'm/d/yy'), true), 'datetime')).toEqual({ value: '2027-01-31' });
  });

  test('is a date in a format of Chinese Excel', async () => {
    const file = await edited(oneCell(formatted(46_418, 'm/d/yy')), 'xl/styles.xml', (xml) =>
      xml.replace('numFmtId="14"', 'numFmtId="31"'),
    );
    expect(await valueOf(file, 'datetime')).toEqual({ value: '2027-01-31' });
  });

  test('keeps more digits than a double does', async () => {
    const file = await edited(oneCell(777), 'xl/worksheets/sheet1.xml', (xml) =>
      xml.replace('777', '9007199254740993'),
    );
    expect(await valueOf(file, 'text')).toEqual({ value: '9007199254740993' });
  });

  test('fails its row if its formula has no result, and a document names it', async () => {
    const file = oneCell({ t: 'n', f: 'A1*2' });
    expect(await valueOf(file, 'text')).toContain('Row 2, column "value": The formula =A1*2 was saved without');
    expect((await asDocument(file)).unread).toEqual([{ what: 'formula', sheet: 'A' }]);
  });
});

describe('a workbook', () => {
  const rates = sheetOf(
    [
      ['Travel rates'],
      [],
      ['City', 'Per day'],
      [null, 'Hotel', 'Meals'],
      ['Oslo', 180, 50],
      ['Bergen', null, 45],
      ['A|B', null, 1],
    ],
    'A1:C1',
    'A3:A4',
    'B3:C3',
    'B5:B6',
  );
  const book = workbook({
    _Keys: sheetOf([['city'], ['x']]),
    Empty: sheetOf([]),
    Rates: rates,
    Old: sheetOf([['city'], ['Bonn']]),
  });
  const city: Field[] = [{ name: 'city', type: 'text' }];

  test('keeps each value under its column, through titles, merged and empty cells', async () => {
    const reading = await asDocument(book);
    expect(documentText(reading)).toContain(
      '## Rates\n\nTravel rates\n\n| City | Per day Hotel | Per day Meals |\n| --- | --- | --- |\n| Oslo | 180 | 50 |\n| Bergen | 180 | 45 |\n| A\\|B |  | 1 |\n\n## Old',
    );
    expect(reading.rows?.[1]).toEqual({ sheet: 'Rates', City: 'Bergen', 'Per day Hotel': 180, 'Per day Meals': 45 });
    expect(reading.unread).toEqual([{ what: 'hiddenSheet', sheet: '_Keys' }]);
  });

  test('gives its first visible sheet, says so, and takes a choice', async () => {
    const { rows, warnings } = await rowsOf(book, city);
    expect(rows[0]).toEqual({ city: 'Oslo' });
    expect(warnings[0]).toBe('Only the sheet "Rates" is read. The workbook also has: _Keys, Old.');
    expect((await rowsOf(book, city, { sheet: 'Old' })).rows).toEqual([{ city: 'Bonn' }]);
    await expect(rowsOf(book, city, { sheet: 'New' })).rejects.toThrow('Choose one of: _Keys, Rates, Old');
  });

  test('passes over a cover sheet', async () => {
    const covered = workbook({ Cover: sheetOf([['Report'], ['By Ada']]), Data: sheetOf([['city'], ['Bonn']]) });
    expect((await rowsOf(covered, city)).rows).toEqual([{ city: 'Bonn' }]);
  });

  test('is refused if it says that it unpacks past the limit', async () => {
    const bytes = Buffer.from(await book.arrayBuffer());
    // The unpacked size of the first entry in the archive's directory.
    bytes.writeUInt32LE(2 ** 30, bytes.indexOf('PK\x01\x02') + 24);
    await expect(rowsOf(new File([bytes], 'book.xlsx'), city)).rejects.toThrow(/"book.xlsx".*200 MB/);
  });

  test('is refused by name if it is damaged, encrypted or of another kind', async () => {
    const encrypted = [Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0), Buffer.from('EncryptedPackage', 'utf16le')];
    const cutSheet = await edited(book, 'xl/worksheets/sheet3.xml', (xml) => xml.slice(0, xml.indexOf('Bergen')));
    for (const file of [new File([book.slice(0, 900)], 'book.xlsx'), new File(['a,b'], 'book.xlsx'), cutSheet])
      await expect(rowsOf(file, city)).rejects.toThrow('"book.xlsx" could not be read');
    await expect(rowsOf(new File(encrypted, 'book.xlsx'), city)).rejects.toThrow(
      '"book.xlsx" is protected by a password',
    );
    await expect(rowsOf(new File([], 'book.xls'), city)).rejects.toThrow('Save it as xlsx');
  });
});

describe('an exported workbook', () => {
  const texts = ['=1+1', '00123', '12345678901234567890', '_x0041_', 'a\nb', '<加急>&amp;'];

  test('holds text as it is, numbers as numbers and dates as dates', async () => {
    const rows = texts.map((text) => ({ cells: [text, '2027-01-31'], output: { total: 2.5, tags: ['a'] } }));
    const bytes = writeWorkbook({ columns: ['id', 'day'], sheet: 'A' }, rows);
    const table = await readTable(bytes, 'out.xlsx', []);
    expect(table.columns).toEqual(['id', 'day', 'total', 'tags', 'error']);
    expect(table.rows.map(({ cells }) => cells)).toEqual(texts.map((text) => [text, '2027-01-31', 2.5, '["a"]']));
    expect(read(bytes).Sheets.Results.B2).toMatchObject({ t: 'n', v: 46_418 });
  });

  test('never cuts a long cell', () => {
    expect(() => writeWorkbook({ columns: ['id'] }, [{ cells: ['x'.repeat(40_000)] }])).toThrow('Row 2, column "id"');
  });
});

test('the library runs a table past a row that it cannot read, and gives the results beside it', async () => {
  const flow = loadFlow(fileOf(chainOf([input({ name: 'n', type: 'number' }), output({ same: '{{in.n}}' })])));
  const table = await readRows(flow, new File(['[{"n":"x"},{"n":2}]'], 'a.json'));
  const { rows } = await runRows(flow, table.rows);
  expect(table.toCsv(rows)).toMatch(/n,same,error\r\nx,,"Row 1, column ""n"".*\r\n2,2,\r\n$/);
  expect((await readTable(await table.toXlsx(rows), 'a.xlsx', [])).rows[1].cells).toEqual([2, 2]);
});

describe('other tables', () => {
  const fields: Field[] = [
    { name: 'id', type: 'text' },
    { name: 'note', type: 'text' },
  ];

  test('a JSON list keeps its numbers as written, and the field without a column is named', async () => {
    expect(await rowsOf(new File(['[\n{"id": 1.10},\n{"id": 12345678901234567890}]'], 'a.json'), fields)).toEqual({
      rows: [{ id: '1.10' }, { id: '12345678901234567890' }],
      warnings: [expect.stringContaining('No column fills "note"')],
    });
    await expect(rowsOf(new File(['[{"id":1},2]'], 'a.json'), fields)).rejects.toThrow('Item 2 of the list');
  });

  test.each([
    ['sep.csv', 'sep=;\nArtikel;Preis\nSchraube;1,50\n', { Artikel: 'Schraube', Preis: '1,50' }],
    ['title.csv', 'Price list,,\nProduct,Net,Gross\nKettle,20,24\n', { Product: 'Kettle', Net: '20', Gross: '24' }],
    [
      'notes.csv',
      'Exported:,today,\n\nProduct,Net,Gross\nKettle,20,24\n',
      { Product: 'Kettle', Net: '20', Gross: '24' },
    ],
    ['list.json', '[{"Product":"Kettle","Net":20}]', { Product: 'Kettle', Net: 20 }],
  ])('%s as a document', async (name, text, row) => {
    const reading = await asDocument(new File([text], name));
    expect(reading.rows).toEqual([row]);
    expect(documentText(reading)).toContain(`| ${Object.values(row).join(' | ')} |`);
  });

  test('Shift-JIS', async () => {
    const file = new File(['id\n', Uint8Array.of(0x93, 0x8c, 0x8b, 0x9e)], 'a.csv');
    expect((await rowsOf(file, fields, { encoding: 'shift_jis' })).rows).toEqual([{ id: '東京' }]);
  });
});

test('pictures and charts are named with their sheet, and comments and text boxes are read', async () => {
  const zip = await JSZip.loadAsync(await workbook({ A: sheetOf([['id'], ['a']]), Logo: sheetOf([]) }).arrayBuffer());
  const links = (...types: string[]) =>
    `<Relationships>${types.map((type) => `<Relationship Id="${type}" Type="x/${type}" Target="../${type}.xml"/>`).join('')}</Relationships>`;
  zip.file('xl/worksheets/_rels/sheet2.xml.rels', links('drawing'));
  zip.file('xl/worksheets/_rels/sheet1.xml.rels', links('comments'));
  zip.file(
    'xl/drawing.xml',
    '<wsDr><sp><p><t>Draft</t></p></sp><pic><cNvPr descr="A fox"/></pic><graphicFrame/></wsDr>',
  );
  zip.file(
    'xl/comments.xml',
    '<comments><commentList><comment ref="A2"><text><t>Paid</t></text></comment></commentList></comments>',
  );
  const reading = await asDocument(new File([await zip.generateAsync({ type: 'arraybuffer' })], 'book.xlsx'));
  expect(documentText(reading)).toBe(
    '## A\n\n| id |\n| --- |\n| a |\n\nComment on A2: Paid\n\n## Logo\n\nDraft\n\n[Picture, not read: A fox]\n\n[Chart or drawing, not read]',
  );
  expect(reading.unread).toEqual([
    { what: 'picture', sheet: 'Logo' },
    { what: 'chart', sheet: 'Logo' },
  ]);
});

test('a sheet that is over a limit names the others, which can be read', async () => {
  const file = workbook({ Wide: sheetOf([['id'], ['a'], ['b']]), Few: sheetOf([['id'], ['c']]) });
  const { items } = limits;
  onTestFinished(() => void Object.assign(limits, { items }));
  Object.assign(limits, { items: 1 });
  await expect(rowsOf(file, [{ name: 'id', type: 'text' }])).rejects.toThrow(
    /more than 1 rows.*sheet "Wide".*another: Few/,
  );
  expect((await rowsOf(file, [{ name: 'id', type: 'text' }], { sheet: 'Few' })).rows).toEqual([{ id: 'c' }]);
  expect(await listSheets(file)).toMatchObject([{ name: 'Wide', hidden: false }, { name: 'Few' }]);
});
