import { expect, test } from 'vitest';
import { Cells } from '../../../src/runtime/evaluation/cells.ts';
import { tableOf } from '../../../src/runtime/evaluation/format.ts';

test("a check finds its column, and reads that column's numbers, as a field does", () => {
  const cases = ['1.000', '2.000,50', '３０００'].map((total) => ({ 'Expected Total': total }));
  const table = tableOf(cases);
  const cells = new Cells(table.columns, undefined, table);
  const checks = cases.map((row) => cells.check({ type: 'number', value: '{{row.expected_total}}' }, row));
  expect(checks).toMatchObject([{ value: 1000 }, { value: 2000.5 }, { value: 3000 }]);
});

test('of columns that are spelled alike, only the exact name will do', () => {
  const [cells, row] = [new Cells(['ID', 'id']), { ID: 'upper', id: 'lower' }];
  expect(cells.fill('{{row.id}}', row)).toBe('lower');
  expect(() => cells.fill('{{row.Id}}', row)).toThrow('"Id"');
});
