import { addUp, type Spending } from '../../adapters/models/prices.ts';
import type { Failure } from '../../core/failure.ts';
import type { JsonObject } from '../../core/json.ts';
import type { Breach } from '../tests/checks.ts';
import type { Answer, Verdict } from './answers.ts';
import { errors } from './errors.ts';
import { pairedP, passInterval, percentile, sum } from './statistics.ts';

/** How one check went. With a `failure` and no `broken`, the check worked and does not hold. */
export interface Grade extends Partial<Breach> {
  broken?: boolean;
  /** For a judge. `key` is its place among the answer's `verdicts`. */
  verdict?: Omit<Verdict, 'charge'> & { key: string };
}

/** One run of one case by one variant, graded. Plain JSON. Its `usage` and `cost` are those of the flow, reused or not. */
export interface Cell extends Spending {
  /** Indexes, from 0. */
  variant: number;
  row: number;
  repeat: number;
  status: 'passed' | 'failed' | 'error' | 'notRun';
  /** The id of its answer and recording in the store. Unset if no run began. */
  answerId?: string;
  output?: JsonObject;
  /** Why the row, its run or a check failed. */
  error?: Failure;
  /** By check. Empty if the run gave no answer. */
  grades: Grade[];
  durationMs?: number;
  judges?: Spending;
  /** The requests of the flow and its judges that were not made again, and what they had cost. */
  reused?: { requests: number; cost: number | null };
  demo?: boolean;
}

export function gradeOf(key: string, { pass, reason, overruled }: Omit<Verdict, 'charge'>): Grade {
  const failure = pass ? errors.overruled() : errors.rejected({ reason });
  return { verdict: { key, pass, reason, overruled }, ...(!(overruled ?? pass) && { failure }) };
}

export function statusOf(grades: readonly Grade[]): Pick<Cell, 'status' | 'error'> {
  const error = grades.find(({ broken }) => broken)?.failure;
  return error ? { status: 'error', error } : { status: grades.some(({ failure }) => failure) ? 'failed' : 'passed' };
}

/** A person's verdict in place of a judge's; undefined takes it back. Store both copies, and later evaluations keep it. */
export function overrule(cell: Cell, answer: Answer, check: number, pass?: boolean): { cell: Cell; answer: Answer } {
  const key = cell.grades[check]?.verdict?.key ?? '';
  const given = answer.verdicts[key];
  if (!given) return { cell, answer };
  const verdict = { ...given, overruled: pass === given.pass ? undefined : pass };
  const grades = cell.grades.with(check, gradeOf(key, verdict));
  return {
    cell: { ...cell, grades, ...statusOf(grades) },
    answer: { ...answer, verdicts: { ...answer.verdicts, [key]: verdict } },
  };
}

export interface Comparison {
  /** The indexes of the rows that passed more often, and less often. Only rows that both variants ran in full count. */
  better: number[];
  worse: number[];
  p: number;
  /** `p` is 0.05 or more. */
  couldBeChance: boolean;
}

export interface VariantSummary extends Spending {
  name: string;
  /** Runs, so cases times repeats. Those that were not run count under `errors`. */
  total: number;
  passed: number;
  failed: number;
  errors: number;
  passRate: number;
  /** With 95% confidence. */
  interval: [low: number, high: number];
  /** How many cases passed in some repeats only. */
  flaky: number;
  medianMs: number | null;
  p95Ms: number | null;
  judges: Spending;
  reused: NonNullable<Cell['reused']>;
  /** Beside the baseline, which has none itself. */
  comparison?: Comparison;
}

/** The figures of each variant. `cells` may come in any order, and those that are missing count as not run. */
export function summarize(
  { names, rows, repeats }: { names: readonly string[]; rows: number; repeats: number },
  cells: readonly Cell[],
  baseline = 0,
): VariantSummary[] {
  const tallies = names.map((name, variant) => {
    const own = cells.filter((cell) => cell.variant === variant && cell.status !== 'notRun');
    const countByRow = (counted: Cell[]): number[] => {
      const counts = Array.from({ length: rows }, () => 0);
      for (const { row } of counted) counts[row] = (counts[row] ?? 0) + 1;
      return counts;
    };
    return { name, own, ran: countByRow(own), passes: countByRow(own.filter(({ status }) => status === 'passed')) };
  });
  const base = tallies[baseline];
  return tallies.map(({ name, own, ran, passes }, variant) => {
    const [total, passed] = [rows * repeats, sum(passes)];
    const failed = own.filter(({ status }) => status === 'failed').length;
    const times = own.flatMap(({ durationMs }) => durationMs ?? []).sort((a, b) => a - b);
    const reused = own.flatMap((cell) => cell.reused ?? []);
    const differences = passes.map((count, row) =>
      ran[row] === repeats && base?.ran[row] === repeats ? count - (base.passes[row] ?? 0) : 0,
    );
    return {
      name,
      total,
      passed,
      failed,
      errors: total - passed - failed,
      ...addUp(own),
      passRate: total && passed / total,
      interval: passInterval(passes, repeats),
      flaky: passes.filter((count, row) => count > 0 && count < (ran[row] ?? 0)).length,
      medianMs: percentile(times, 0.5),
      p95Ms: percentile(times, 0.95),
      judges: addUp(own.flatMap(({ judges }) => judges ?? [])),
      reused: { requests: sum(reused.map(({ requests }) => requests)), cost: addUp(reused).cost },
      ...(variant !== baseline && { comparison: comparisonOf(differences) }),
    };
  });
}

function comparisonOf(differences: number[]): Comparison {
  const rowsWith = (sign: number): number[] => differences.flatMap((each, row) => (each * sign > 0 ? row : []));
  const p = pairedP(differences);
  return { better: rowsWith(1), worse: rowsWith(-1), p, couldBeChance: p >= 0.05 };
}
