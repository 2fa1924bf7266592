import { connectionFrom, createNodeHost, secretCleaner, type NodeHostOptions } from '../../adapters/host/node-host.ts';
import { loadPricer, type Price } from '../../adapters/models/prices.ts';
import { rowBinder } from '../../adapters/table/bind-rows.ts';
import { fieldsOf } from '../../adapters/table/mapping.ts';
import { checkTableFile } from '../../adapters/table/table-file.ts';
import type { ReadRowsOptions } from '../../adapters/table/table-rows.ts';
import type { Table } from '../../adapters/table/table.ts';
import { toJson } from '../../core/engine/start.ts';
import { takeFiles, unpackFiles } from '../../core/files/carry.ts';
import { memoryFiles, type FileStore } from '../../core/files/file.ts';
import type { Program } from '../../core/flow/program.ts';
import type { JsonObject } from '../../core/json.ts';
import { Evaluator, type Variant } from './evaluate.ts';
import { readEvaluation, tableOf, type Stub } from './format.ts';
import { AnswersInMemory } from './in-memory.ts';
import { reportOf, type EvaluationReport } from './report.ts';
import { withChanges, type VariantChanges } from './variants.ts';

export interface EvaluateOptions extends Omit<NodeHostOptions, 'approve' | 'store'>, ReadRowsOptions {
  /** Objects by column, or a table's file. These three default to what the flow's `evaluation` holds. */
  rows?: readonly Record<string, unknown>[] | File;
  checks?: JsonObject[];
  stubs?: Stub[];
  /** Each is the flow, or another `flow`, with these changes. The first is the baseline. Default: the flow as it is. */
  variants?: (VariantChanges & { name: string; flow?: Program })[];
  repeats?: number;
  /** Default: 4. */
  concurrency?: number;
  /** In dollars. */
  maxCost?: number;
  prices?: Price[];
  /** The tools and steps whose changes are really sent. */
  approve?: string[];
  /** The `answers` of an earlier evaluation. */
  reuse?: unknown;
  /** Hears of the counts before anything is spent, and after each run. Abort `signal` to stop. */
  onProgress?: (progress: { total: number; runs: number; done: number }) => Promise<void> | void;
  signal?: AbortSignal;
}

export interface EvaluateResult extends EvaluationReport {
  /** Plain JSON, for `reuse`. It holds no key or credential. */
  answers: JsonObject;
}

export async function evaluateFlow(flow: Program, options: EvaluateOptions): Promise<EvaluateResult> {
  const {
    repeats,
    maxCost,
    approve,
    decimalMark,
    concurrency = 4,
    signal = new AbortController().signal,
    onProgress,
  } = options;
  const { name, evaluation, tests } = flow.main.flow;
  const given = (['checks', 'stubs'] as const).flatMap((key) => (options[key] ? [[key, options[key]]] : []));
  const { checks, stubs, cases } = readEvaluation({ ...evaluation, ...(Object.fromEntries(given) as JsonObject) });
  // Every variant runs on the cases' files, whichever flow they came with.
  const files = memoryFiles();
  await unpackFiles(files, flow.file.files);
  const table = await tableFrom(options.rows ?? cases, flow, options, files);
  const variants = (options.variants ?? [{ name }]).map((variant): Variant => {
    const program = withChanges(variant.flow ?? flow, variant);
    const startOf = rowBinder(table, program.main, undefined, options);
    return { name: variant.name, program, host: createNodeHost(program.file, options, files), startOf };
  });
  const clean = secretCleaner(options);
  const store = new AnswersInMemory(clean, options.reuse);
  const evaluator = await Evaluator.prepare({
    table,
    checks,
    stubs,
    tests,
    variants: variants as [Variant, ...Variant[]],
    repeats,
    maxCost,
    decimalMark,
    store,
    clean,
    send: approve,
    connection: connectionFrom(options),
    price: await loadPricer(options.prices),
  });
  const { total, runs } = evaluator.counts;
  let done = 0;
  await onProgress?.({ total, runs, done });
  const onCell = (): Promise<void> | void => onProgress?.({ total, runs, done: ++done });
  const result = await evaluator.run({ concurrency: Math.min(concurrency, total), signal, onCell });
  return { ...reportOf(result, table), answers: store.toJson() };
}

/** The rows with each cell that is a `File`, or a list of them, put in the store. */
async function withFilesKept(rows: readonly Record<string, unknown>[], store: FileStore): Promise<object[]> {
  const kept = [...rows];
  for (const [index, row] of rows.entries())
    for (const [column, cell] of Object.entries(row))
      if ((Array.isArray(cell) ? cell[0] : cell) instanceof Blob)
        kept[index] = { ...kept[index], [column]: await takeFiles(store, cell, `rows[${index}].${column}`) };
  return kept;
}

async function tableFrom(
  rows: NonNullable<EvaluateOptions['rows']>,
  { main }: Program,
  options: ReadRowsOptions,
  files: FileStore,
): Promise<Table> {
  if (!('arrayBuffer' in rows))
    return tableOf(toJson(await withFilesKept(rows, files), ['rows']) as JsonObject[], 'rows');
  const { readTable } = await import('../../adapters/table/read-table.ts');
  checkTableFile(rows.name, rows.size);
  return readTable(new Uint8Array(await rows.arrayBuffer()), rows.name, fieldsOf(main), options);
}
