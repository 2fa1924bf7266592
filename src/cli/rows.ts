import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';
import { rowBinder, type BoundRow, type Conventions } from '../adapters/table/bind-rows.ts';
import { errors } from '../adapters/table/errors.ts';
import { fieldsOf, mapByName, type Taker } from '../adapters/table/mapping.ts';
import { checkTableFile, readTable } from '../adapters/table/read-table.ts';
import type { Row } from '../adapters/table/table.ts';
import { writeCsv, type ResultRow } from '../adapters/table/write-csv.ts';
import type { RunResult } from '../core/engine/run.ts';
import { findCause } from '../core/failure.ts';
import type { Plan } from '../core/flow/plan.ts';
import { own, type JsonObject } from '../core/json.ts';
import { naming } from './open-flow.ts';
import { exitCodes, type Flags } from './options.ts';
import { toJsonLine } from './result.ts';
import type { Job } from './run.ts';
import type { Runner } from './runner.ts';
import { print, report, showStatus } from './terminal.ts';

const cures = {
  'table.ambiguousNumber': 'To say how the file writes numbers, pass --decimal-mark point or --decimal-mark comma.',
  'table.ambiguousDate': 'To say how the file writes dates, pass --date-order day-first or --date-order month-first.',
};

function conventionsOf(flags: Flags): Conventions {
  function choice<const T>(flag: 'decimal-mark' | 'date-order', meanings: Record<string, T>): T | undefined {
    const given = flags[flag];
    if (given === undefined || Object.hasOwn(meanings, given)) return given === undefined ? given : meanings[given];
    throw new Error(`--${flag} needs ${Object.keys(meanings).join(' or ')}, but got "${given}".`);
  }
  return {
    decimalMark: choice('decimal-mark', { point: '.', comma: ',' }),
    dateOrder: choice('date-order', { 'day-first': 'dayFirst', 'month-first': 'monthFirst' }),
  };
}

/** `defaults` fill the fields that a row leaves blank or has no column for. */
export async function rowsJob(plan: Plan, path: string, defaults: JsonObject, flags: Flags): Promise<Job> {
  const { encoding = 'utf-8', concurrency = '4', json, message: [message] = [] } = flags;
  if (!/^[1-9]\d*$/.test(concurrency))
    throw new Error(`--concurrency needs a whole number from 1 up, but got "${concurrency}".`);
  const taker: Taker = {
    flow: plan.flow,
    startedBy: message === undefined ? plan.startedBy : 'person',
    fields: plan.fields.map((field) => ({ ...field, default: own(defaults, field.name) ?? field.default })),
  };
  const bytes = await naming(path, async () => {
    checkTableFile(basename(path), (await stat(path)).size);
    return readFile(path);
  });
  const table = readTable(bytes, basename(path), encoding, fieldsOf(taker));
  const bind = rowBinder(table, taker, mapByName(table, taker), conventionsOf(flags));
  const fixedMessage = plan.startedBy === 'chat' ? message : undefined;

  function start(runner: Runner, bound: BoundRow): RunResult | Promise<RunResult> {
    if (!bound.error)
      return runner.run({ inputs: { ...defaults, ...bound.inputs }, message: bound.message ?? fixedMessage });
    const nodes = Object.fromEntries(
      plan.nodes.map(({ node }) => [node.id, { status: 'skipped', output: null } as const]),
    );
    return { status: 'failed', output: {}, error: { ...bound.error, nodeId: null }, usage: null, durationMs: 0, nodes };
  }

  return async (runner) => {
    const counts = { succeeded: 0, failed: 0, cancelled: 0 };
    const advice = new Set<string>();
    async function runOne(row: Row): Promise<ResultRow & { line?: string }> {
      // Rows that never wait would keep Ctrl+C from being heard.
      await nextTurn();
      const bound = bind(row);
      const result = await start(runner, bound);
      const { status, output, error } = result;
      counts[status]++;
      if (error) report(bound.error ? error.message : `Row ${row.number}: ${error.message}`);
      for (const [code, cure] of Object.entries(cures)) if (error && findCause(error, code)) advice.add(cure);
      showStatus(`${counts.succeeded + counts.failed} of ${table.rows.length} rows`);
      if (json) return { cells: [], line: toJsonLine(result) };
      return { cells: row.cells, output, error: status === 'cancelled' ? errors.notRun().message : error?.message };
    }

    const limit = pLimit(Number(concurrency));
    const results: ResultRow[] = [];
    for (const pending of table.rows.map((row) => limit(runOne, row))) {
      const result = await pending;
      if (result.line) print(result.line);
      else results.push(result);
    }
    if (!json) print(writeCsv(table.columns, results), '');
    for (const cure of advice) report(cure);
    report(
      `${counts.succeeded} succeeded, ${counts.failed} failed${counts.cancelled ? `, ${counts.cancelled} interrupted` : ''}`,
    );
    return exitCodes[counts.cancelled ? 'cancelled' : counts.failed ? 'failed' : 'succeeded'];
  };
}
