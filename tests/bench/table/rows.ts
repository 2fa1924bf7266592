/** Reading and writing a batch's table, beside the bare CSV parser. */
import assert from 'node:assert/strict';
import Papa from 'papaparse';
import { rowBinder } from '../../../src/adapters/table/bind-rows.ts';
import type { RowTarget } from '../../../src/adapters/table/mapping.ts';
import { readTextTable } from '../../../src/adapters/table/read-table.ts';
import { writeCsv } from '../../../src/adapters/table/write-csv.ts';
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
  return result;
}
