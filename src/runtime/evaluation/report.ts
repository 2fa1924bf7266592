import { priceList } from '../../adapters/models/prices.ts';
import type { Table } from '../../adapters/table/table.ts';
import type { Usage } from '../../core/agent/message.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import { errors } from './errors.ts';
import type { EvaluationResult } from './evaluate.ts';
import type { VariantSummary } from './results.ts';

/** An evaluation as the command prints it and the library gives it. Rows are named by their numbers in the table. */
export interface EvaluationReport {
  variants: VariantSummary[];
  rows: RowReport[];
  spent: EvaluationResult['spent'];
  /** The day of the price list. */
  pricesDate: string;
  /** Why some rows were not run. */
  stoppedBy: string[];
}

export interface RowReport {
  variant: string;
  row: number;
  /** From 1. */
  repeat: number;
  status: 'passed' | 'failed' | 'error';
  output?: JsonObject;
  error?: string;
  /** `reason` is a judge's. */
  checks: { passed: boolean; message?: string; expected?: Json; actual?: Json; reason?: string }[];
  usage: Usage | null;
  cost: number | null;
  durationMs?: number;
}

export function reportOf({ variants, cells, spent, stoppedBy }: EvaluationResult, table: Table): EvaluationReport {
  const numberOf = (row: number): number => table.rows[row]?.number ?? row;
  const rows = cells.map(
    ({ variant, row, repeat, status, output, error, grades, usage, cost, durationMs }): RowReport => ({
      variant: variants[variant]?.name ?? '',
      row: numberOf(row),
      repeat: repeat + 1,
      status: status === 'notRun' ? 'error' : status,
      output,
      error: (status === 'notRun' ? errors.notRun() : error)?.message,
      checks: grades.map(({ failure, expected, actual, verdict }) => ({
        passed: !failure,
        message: failure?.message,
        expected,
        actual,
        reason: verdict?.reason,
      })),
      usage,
      cost,
      durationMs: durationMs && Math.round(durationMs),
    }),
  );
  return {
    variants: variants.map(({ comparison, ...variant }) => ({
      ...variant,
      comparison: comparison && {
        ...comparison,
        better: comparison.better.map(numberOf),
        worse: comparison.worse.map(numberOf),
      },
    })),
    rows,
    spent,
    pricesDate: priceList.date,
    stoppedBy: stoppedBy.map(({ message }) => message),
  };
}
