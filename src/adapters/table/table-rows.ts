import { FlowError, type Failure } from '../../core/failure.ts';
import type { JsonObject } from '../../core/json.ts';
import { rowBinder, type BoundRow, type Conventions } from './bind-rows.ts';
import { errors } from './errors.ts';
import { fieldsOf, mapByName, warningsAbout, type RowTarget } from './mapping.ts';
import { readTable, type TableOptions } from './read-table.ts';
import type { ResultRow } from './results.ts';
import { checkTableFile } from './table-file.ts';
import { writeCsv } from './write-csv.ts';

export type ReadRowsOptions = TableOptions & Conventions;

type Results = readonly { output?: JsonObject; error?: Failure | null; status: string }[];

/** A table as the library hands it to a program. */
export interface TableRows {
  /** For `runRows`. One that cannot be read has an `error`, and fails there. */
  rows: BoundRow[];
  /** Fields that no column fills, and what was left out of the file. */
  warnings: Failure[];
  /** The table with the `rows` that `runRows` gave, as Batch exports it. */
  toCsv: (results: Results) => string;
  toXlsx: (results: Results) => Promise<Uint8Array>;
}

export async function tableRows(flow: RowTarget, file: File, options: ReadRowsOptions): Promise<TableRows> {
  checkTableFile(file.name, file.size);
  const table = await readTable(new Uint8Array(await file.arrayBuffer()), file.name, fieldsOf(flow), options);
  const mapping = mapByName(table, flow);

  function beside(results: Results): ResultRow[] {
    if (results.length !== table.rows.length)
      throw new FlowError(errors.resultCount({ count: results.length, rows: table.rows.length }));
    return results.map(({ output, error, status }, index) => ({
      cells: table.rows[index]?.cells ?? [],
      output,
      error: status === 'succeeded' ? '' : (error ?? errors.notRun()).message,
    }));
  }

  return {
    rows: table.rows.map(rowBinder(table, flow, mapping, options)),
    warnings: warningsAbout(table, flow, mapping),
    toCsv: (results) => writeCsv(table.columns, beside(results)),
    toXlsx: async (results) => (await import('./write-workbook.ts')).writeWorkbook(table, beside(results)),
  };
}
