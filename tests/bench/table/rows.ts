/** Reading and writing a batch's table, beside the bare CSV parser. */
import assert from 'node:assert/strict';
import { read as readXlsx, utils } from '@e965/xlsx';
import Papa from 'papaparse';
import { documentText } from '../../../src/adapters/documents/document.ts';
import { readDocument } from '../../../src/adapters/documents/read-document.ts';
import { rowBinder } from '../../../src/adapters/table/bind-rows.ts';
import type { RowTarget } from '../../../src/adapters/table/mapping.ts';
import { readTextTable } from '../../../src/adapters/table/read-table.ts';
import { writeCsv } from '../../../src/adapters/table/write-csv.ts';
import { writeWorkbook } from '../../../src/adapters/table/write-workbook.ts';
import { race, type Row } from '../row.ts';

const flow: RowTarget = {
  flow: { id: 'main', name: 'Main', nodes: [], edges: [] },
  startedBy: 'person',
  fields: [
    { name: 'id', type: 'text' },
    { name: 'total', type: 'number' },
    { name: 'placed', type: 'datetime' },
    { name: 'note', type: 'text' },
  ],
};

async function workbookRow(): Promise<Row> {
  const cells = Array.from({ length: 20_000 }, (_, n) => ({
    cells: [`order${n}`, n + 0.5, '2027-01-31', 'Fast 加急'],
  }));
  const bytes = writeWorkbook({ columns: flow.fields.map(({ name }) => name), sheet: 'Orders' }, cells);
  const { ours, SheetJS } = await race(
    {
      ours: async () => documentText(await readDocument(new File([bytes], 'orders.xlsx'), { base: '' })),
      SheetJS: () => utils.sheet_to_csv(readXlsx(bytes, { dense: true }).Sheets.Results),
    },
    { rounds: 3, warmUp: 1, check: (text) => assert.ok(text.includes('order19999')) },
  );
  const target = { text: '1.5× the library', met: ours <= 1.5 * SheetJS };
  return { work: 'Read a workbook of 20,000 rows as a document', tabloom: ours, floors: { SheetJS }, target };
}

export async function rows(): Promise<Row[]> {
  const result: Row[] = [];
  for (const size of [10_000, 100_000]) {
    const lines = Array.from({ length: size }, (_, n) => `00${n},${n}.5,2027-01-31,"Fast, please 加急"`);
    const bytes = Buffer.from(['id,total,placed,note', ...lines].join('\r\n'));
    const table = readTextTable(bytes, 'rows.csv', 'utf-8', flow.fields);
    const { read, bare, bind, write } = await race(
      {
        read: () => readTextTable(bytes, 'rows.csv', 'utf-8', flow.fields).rows.length,
        bare: () => Papa.parse(new TextDecoder().decode(bytes)).data.length - 1,
        bind: () => table.rows.map(rowBinder(table, flow)).filter(({ error }) => !error).length,
        write: () => writeCsv(table.columns, table.rows).split('\r\n').length - 2,
      },
      { rounds: 3, warmUp: 1, check: (count) => assert.equal(count, size) },
    );
    const count = size.toLocaleString('en');
    result.push(
      { work: `Read a CSV of ${count} rows`, tabloom: read, floors: { papaparse: bare } },
      { work: `Convert and check ${count} rows`, tabloom: bind },
      { work: `Write a CSV of ${count} rows`, tabloom: write },
    );
  }
  return [...result, await workbookRow()];
}
