import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { rowBinder, type Conventions } from '../../../src/adapters/table/bind-rows.ts';
import { doubtsAbout, fieldsOf, mapByName, type RowTarget } from '../../../src/adapters/table/mapping.ts';
import { readTextTable } from '../../../src/adapters/table/read-table.ts';
import { writeCsv } from '../../../src/adapters/table/write-csv.ts';
import type { Field, FieldType } from '../../../src/core/flow/types.ts';

const flowWith = (fields: Field[], startedBy: RowTarget['startedBy'] = 'person'): RowTarget => ({
  fields,
  startedBy,
  flow: { id: 'main', name: 'Main', nodes: [], edges: [] },
});
const orders = flowWith([
  { name: 'orderId', type: 'text', required: true },
  { name: 'total', type: 'number' },
  { name: 'note', type: 'text' },
]);

/** Each row's inputs, or its error's message. */
function read(
  content: string | Uint8Array,
  { flow = orders, file = 'rows.csv', encoding = 'utf-8', conventions = {} as Conventions } = {},
) {
  const table = readTextTable(
    typeof content === 'string' ? Buffer.from(content) : content,
    file,
    encoding,
    fieldsOf(flow),
  );
  return table.rows
    .map(rowBinder(table, flow, undefined, conventions))
    .map((row) => row.error?.message ?? ('message' in row ? row : 'inputs' in row && row.inputs));
}

function readCell(type: FieldType, cell: string, conventions: Conventions = {}) {
  const [row] = read(`id\tvalue\n1\t${cell}`, { flow: flowWith([{ name: 'value', type }]), conventions });
  return typeof row === 'string' ? row : (row as any).value;
}

describe('a file as people save it', () => {
  const clean = 'orderId,total,note\n00123,12.5,"Fast, please"\nA-2,7,加急\n';
  const expected = [
    { orderId: '00123', total: 12.5, note: 'Fast, please' },
    { orderId: 'A-2', total: 7, note: '加急' },
  ];

  test.each([
    ['clean', clean],
    ['byte-order mark and CRLF', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
    ['mixed line ends', clean.replace('\n', '\r\n')],
    ['semicolons', 'orderId;total;note\n00123;12,5;Fast, please\nA-2;7;加急'],
    ['tabs', 'orderId\ttotal\tnote\n00123\t12.5\tFast, please\nA-2\t7\t加急'],
    ['empty rows', `\n,,\n${clean.replace('\nA', '\n\n , ,\nA')}\n\n`],
    ['header case and spaces', clean.replace('orderId,total,note', ' Order ID ,TOTAL,Note ')],
    ['a title', `Orders, March 2027\n${clean}`],
    ['a padded title and a note', `Orders,,\nExported:,today,\n,,\n${clean}`],
    ["Excel's separator line", `sep=,\n${clean}`],
    ['spaces after commas', 'orderId, total, note\n00123, 12.5, "Fast, please"\nA-2 , 7, 加急'],
    ['empty columns', clean.replace(/^(?=.)|(?<=.)$/gm, ',')],
    ['a code fence', `\`\`\`csv\n${clean}\`\`\`\n`],
    ['a repeated header', clean.replace('\nA', '\norderId,total,note\nA')],
    ['zeros guarded from Excel', clean.replace('00123', '"=""00123"""')],
    [
      'JSON Lines',
      '{"orderId":"00123","total":12.5,"note":"Fast, please"}\r\n\r\n{"Note":"加急","orderId":"A-2","total":"7"}',
    ],
  ])('%s', (_name, text) => expect(read(text)).toEqual(expected));

  test('a chosen encoding is used, and a wrong one is named', () => {
    const gbk = Buffer.concat([Buffer.from('orderId\n'), Buffer.from([0xbc, 0xd3, 0xbc, 0xb1])]);
    expect(read(gbk, { encoding: 'gb18030' })).toEqual([{ orderId: '加急' }]);
    expect(read(Buffer.from(`\uFEFF${clean}`, 'utf16le'))).toEqual(expected);
    expect(read(Buffer.from(clean, 'utf16le'), { encoding: 'utf-16le' })).toEqual(expected);
    expect(read(Buffer.from('orderId\n\x805', 'latin1'), { encoding: 'windows-1252' })).toEqual([{ orderId: '€5' }]);
    expect(() => read(gbk)).toThrow('"rows.csv" is not UTF-8 text');
    expect(() => read(Buffer.from('orderId\n1', 'utf16le'))).toThrow('If the file is UTF-16');
  });

  test('one column of messages keeps its commas, with or without a title', () => {
    const flow = flowWith([], 'chat');
    const rows = [
      { inputs: {}, message: 'Hello, world' },
      { inputs: {}, message: 'Yes, please; now' },
    ];
    expect(read('Message\nHello, world\nYes, please; now', { flow })).toEqual(rows);
    expect(read('Questions\nMessage\n"Hello, world"\nYes, please; now', { flow })).toEqual(rows);
  });

  test('the header is found without any known name, and a value is not taken for it', () => {
    const open = (text: string) => readTextTable(Buffer.from(text), 'rows.csv', 'utf-8', [{ name: 'message' }]);
    expect(open('Survey\n\nwho;what\nAda;Hi, there\nBo;No')).toMatchObject({
      columns: ['who', 'what'],
      titles: ['Survey'],
    });
    expect(open('type,text\ncall,Hi\nmessage,Hello').rows).toHaveLength(2);
    for (const text of [
      'type,text\ncall,Hi\nmail,Ho\n\nmessage,Hello\nfax,Hey',
      'type,text\n\nmessage,Hello\ncall,Hi\nmail,Ho\nfax,Hey',
      'type,text\ncall,Hi\nmessage,Hello,there\nmail,Ho\nfax,Hey',
      'type\ncall\nmail\n\nmessage\nfax',
    ])
      expect(open(text)).toMatchObject({ titles: [], rows: { length: 4 } });
  });

  test('any cells survive a round trip', () => {
    const cell = fc
      .string({ unit: fc.constantFrom('a', '中', ' ', '"', ',', ';', '\t', '\n', '0') })
      .map((text) => `${text}x${text}`);
    fc.assert(
      fc.property(
        fc.array(fc.tuple(cell, cell), { minLength: 1 }),
        fc.constantFrom(',', ';', '\t'),
        (rows, delimiter) => {
          const text = Papa.unparse([['orderId', 'note'], ...rows], {
            delimiter,
            quotes: delimiter !== '\t' || ((value) => /^\s/.test(value)),
          });
          expect(read(text)).toEqual(rows.map(([orderId, note]) => ({ orderId, note })));
        },
      ),
      { seed: 6, numRuns: 300 },
    );
  });
});

describe('a file that cannot be used says why', () => {
  test.each([
    ['', 'has no rows'],
    ['orderId,total\n', 'has no rows'],
    ['id,total\n1,2', 'no column for "orderId". Its columns are: id, total'],
    ['Order ID,order_id\n1,2', 'more than one column named "orderId"'],
    ['orderId,note\n1,ok\n2,"never closed\n3,ok', 'Row 3 of "rows.csv" has a quotation mark'],
    ['{"orderId":1}\n[2]', 'Line 2 of "rows.csv" is not a JSON object'],
  ])('%j', (text, message) => expect(() => read(text)).toThrow(message));

  test('a total under the table is not run, but a whole row named so is', () => {
    expect(read('orderId,total,note\nA,1,x\nTotal,1,')[1]).toContain('Row 3 looks like a total');
    expect(read('orderId,total,note\nA,1,x\nTotal,1,y')[1]).toEqual({ orderId: 'Total', total: 1, note: 'y' });
  });

  test('100,000 rows are the limit', () => {
    expect(readTextTable(Buffer.from(`a\n${'1\n'.repeat(100_000)}`), 'a.csv', 'utf-8', []).rows).toHaveLength(100_000);
    expect(() => read(`orderId\n${'1\n'.repeat(100_001)}`)).toThrow('more than 100,000 rows');
  });

  test('a bad row is named as a spreadsheet numbers it, and the others are good', () => {
    expect(read('Title\norderId,total\n\nA,lots\n,2\nC,1,200\nD,4')).toEqual([
      expect.stringMatching(/^Row 4, column "total": .*"lots"/),
      expect.stringMatching(/^Row 5, column "orderId": /),
      expect.stringMatching(/^Row 6 has 3 cells, but the header has 2/),
      { orderId: 'D', total: 4 },
    ]);
  });
});

describe('values', () => {
  test.each<[FieldType, string, unknown]>([
    ['number', '1,234.50', 1234.5],
    ['number', '1.234,50', 1234.5],
    ['number', '1\u202F234,5', 1234.5],
    ['number', "1'234", 1234],
    ['number', '1,234,567', 1_234_567],
    ['number', '12,34,567', 1_234_567],
    ['number', '0,125', 0.125],
    ['number', '1.234', 1.234],
    ['number', '($1,200.00)', -1200],
    ['number', '−3', -3],
    ['number', '１２．５元', 12.5],
    ['number', '1.5E+03', 1500],
    ['number', '12,345,678,901,234,567,890', '12345678901234567890'],
    ['boolean', 'Yes', true],
    ['boolean', '否', false],
    ['boolean', '0', false],
    ['datetime', '2027-01-31T09:30:00.5+08:00', '2027-01-31T09:30:00.5+08:00'],
    ['datetime', '2027/1/2 9:05', '2027-01-02T09:05'],
    ['datetime', '2027年1月2日 下午3:05', '2027-01-02T15:05'],
    ['datetime', '31.01.2027', '2027-01-31'],
    ['datetime', '1/31/2027 12:10 AM', '2027-01-31T00:10'],
    ['datetime', '03/03/2027', '2027-03-03'],
    ['datetime', 'Sat, 02 Jan 2027 10:00:00 GMT', '2027-01-02T10:00:00Z'],
    ['datetime', 'August 1st, 2027', '2027-08-01'],
    ['array', '["a", 1]', ['a', 1]],
  ])('%s %s', (type, cell, value) => expect(readCell(type, cell)).toEqual(value));

  test.each<[FieldType, string, string]>([
    ['number', '1,234', 'it could mean 1234 or 1.234'],
    ['number', '3%', 'a number'],
    ['number', '1,23,4', 'a number'],
    ['number', '-', 'a number'],
    ['number', '0.12345678901234567890', 'a number'],
    ['boolean', 'maybe', '"maybe"'],
    ['datetime', '01/02/2027', 'it could mean 2027-02-01 or 2027-01-02'],
    ['datetime', '13/02/27', 'its year has two digits'],
    ['datetime', '30/02/2027', '"30/02/2027"'],
  ])('%s %s is refused', (type, cell, message) => {
    expect(readCell(type, cell)).toMatch(/^Row 2, column "value": /);
    expect(readCell(type, cell)).toContain(message);
  });

  test('1.234 is ambiguous beside another column with a decimal comma, or among semicolons with no other decimal point', () => {
    const flow = flowWith([
      { name: 'net', type: 'number' },
      { name: 'tax', type: 'number' },
    ]);
    expect(read('net,tax\n1.234,"2,5"', { flow })[0]).toContain('ambiguous');
    expect(read('orderId;total\nA;1.234\nB;500')[0]).toContain('ambiguous');
    expect(read('orderId;total\nA;1.234\nB;2.5')[0]).toEqual({ orderId: 'A', total: 1.234 });
  });

  test.each<[FieldType, string, string[], unknown]>([
    ['number', '1.234', ['2,5'], 1234],
    ['number', '1,234', ['2,5', '7'], 1.234],
    ['number', '1,234', ['1,234,567'], 1234],
    ['number', '1,234', ['2,5', '2.5'], undefined],
    ['number', '1,234', ['5,678', 'n/a'], undefined],
    ['datetime', '01/02/2027', ['31/01/2027 9:30'], '2027-02-01'],
    ['datetime', '01/02/2027', ['2027-01-31', '1/31/2027'], '2027-01-02'],
    ['datetime', '01/02/2027', ['31/01/2027', '01/31/2027'], undefined],
    ['datetime', '01/02/2027', ['31/02/2027', '03/03/2027', '13 May 2027'], undefined],
  ])('a column settles the %s %s beside %j as %s', (type, cell, others, value) => {
    const text = ['id\tvalue', ...[cell, ...others].map((each) => `1\t${each}`)].join('\n');
    const [first] = read(text, { flow: flowWith([{ name: 'value', type }]) });
    expect(first).toEqual(value === undefined ? expect.stringContaining('ambiguous') : { value });
  });

  test("the user's word settles what is ambiguous", () => {
    expect(readCell('number', '1,234', { decimalMark: '.' })).toBe(1234);
    expect(readCell('number', '1.234', { decimalMark: ',' })).toBe(1234);
    expect(readCell('datetime', '01/02/2027', { dateOrder: 'monthFirst' })).toBe('2027-01-02');
  });
});

describe('export', () => {
  test('keeps the columns and order, then adds outputs and the error under free names', () => {
    const csv = writeCsv(
      ['id', 'text'],
      [
        { cells: ['00123', '你好, "朋友"'], output: { text: 'Hi', tags: ['a'] } },
        { cells: ['-5'], error: 'No text' },
      ],
    );
    expect(csv).toBe('\uFEFFid,text,text (2),tags,error\r\n00123,"你好, ""朋友""",Hi,"[""a""]",\r\n-5,,,,No text\r\n');
  });

  test.each(['=1+1', '+1', '-1+1', '@SUM(A1)', ' =1', '\t=1', '\n=1', '=1\n2', '＝1', '\0=1'])(
    '%j cannot become a formula',
    (text) => {
      const csv = writeCsv([text], [{ cells: [text], output: { [`${text}!`]: text }, error: text }]);
      const cells = Papa.parse<string[]>(csv, { delimiter: ',', newline: '\r\n', skipEmptyLines: true }).data.flat();
      expect(cells).toEqual([`'${text}`, `'${text}!`, 'error', `'${text}`, `'${text}`, `'${text}`]);
    },
  );
});

test.each([
  ['orderId,total,Total\nA,1,2', ['"total" takes the column "total", and nothing reads "Total"']],
  ['{"orderId":"A","total":1}\n{"orderId":"B","totl":2}', ['Line 2 has no "total", but has "totl"']],
  ['{"orderId":"A","total":1,"city":"X"}\n{"orderId":"B","city":"Y"}', []],
  ['orderId,total,city\nA,1,\nB,,Y', []],
])('a column that may have been meant for a field is reported: %j', (text, messages) => {
  const table = readTextTable(Buffer.from(text), 'rows.txt', 'utf-8', fieldsOf(orders));
  const doubts = doubtsAbout(table, orders, mapByName(table, orders));
  expect(doubts.map(({ message }) => message)).toEqual(messages.map((each) => expect.stringContaining(each)));
});

test.each([
  ['file', 'scan.pdf'],
  ['files', '["a.pdf","b.pdf"]'],
] as const)('a path for a field of the type %s is refused with the way to run it', (type, cell) => {
  expect(readCell(type, cell)).toContain('--rows TABLE');
});
