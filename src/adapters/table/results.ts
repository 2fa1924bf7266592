import { isFile } from '../../core/files/file.ts';
import { objectOf, own, type Json, type JsonObject } from '../../core/json.ts';
import type { Spending } from '../models/prices.ts';
import { freeName, type Row } from './table.ts';

export interface ResultRow extends Pick<Row, 'cells'> {
  output?: JsonObject;
  error?: string;
  /** Of a flow that asks a model. */
  spending?: Spending;
}

/** The original columns, then each output field and the error. With `spends`, then the tokens and their cost. */
export function resultLayout(
  columns: readonly string[],
  table: readonly Pick<Row, 'cells'>[],
  outputs: readonly string[],
  spends = false,
): { header: string[]; cellsOf: (row: ResultRow) => Json[] } {
  // A row with more cells than the header keeps them all, under columns without a name.
  const width = table.reduce((most, { cells }) => Math.max(most, cells.length), columns.length);
  const padded = <T>(cells: readonly T[]): (T | '')[] =>
    Array.from({ length: width }, (_, index) => cells[index] ?? '');
  const header = padded(columns);
  const taken = new Set(header);
  header.push(...[...outputs, 'error', ...(spends ? ['tokens', 'cost'] : [])].map((name) => freeName(name, taken)));
  const cellsOf = ({ cells, output = {}, error = '', spending }: ResultRow): Json[] => [
    ...padded(cells),
    ...outputs.map((name) => cellOf(own(output, name) ?? '')),
    error,
    ...(spends ? spendingCells(spending) : []),
  ];
  return { header, cellsOf };
}

/** A file that was written to disk is its path. */
function cellOf(value: Json): Json {
  const { path } = objectOf(value);
  return isFile(value) && typeof path === 'string' ? path : value;
}

function spendingCells(spending: Spending | undefined): Json[] {
  if (!spending) return ['', ''];
  const { usage, cost } = spending;
  return [usage?.total_tokens ?? '', cost === null ? 'unknown' : Number(cost.toFixed(10))];
}

/** The header and the rows, with a column for every output that any row has. */
export function resultGrid(columns: readonly string[], rows: readonly ResultRow[]): Json[][] {
  const names = new Set<string>();
  for (const { output } of rows) for (const name in output) names.add(name);
  const { header, cellsOf } = resultLayout(
    columns,
    rows,
    [...names],
    rows.some(({ spending }) => spending),
  );
  return [header, ...rows.map(cellsOf)];
}
