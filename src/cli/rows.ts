import { realpath } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { BoundRow } from '../adapters/table/bind-rows.ts';
import { errors } from '../adapters/table/errors.ts';
import { csvLayout, type ResultRow } from '../adapters/table/write-csv.ts';
import { findCause, type Failure } from '../core/failure.ts';
import type { Program } from '../core/flow/program.ts';
import { canonical, type JsonObject } from '../core/json.ts';
import { TimeSlicer } from '../core/time-slicer.ts';
import type { RowEnding } from '../runtime/row.ts';
import { notRun, refusedLast, runRows } from '../runtime/rows.ts';
import { Journal, type Outcome, type Progress } from './journal.ts';
import { openTable, type OpenTable } from './open-table.ts';
import { exitCodes, type Flags } from './options.ts';
import { toJsonLine } from './result.ts';
import { digest, hasSucceeded, inEffect, settingsOf, startingPoint } from './resume.ts';
import type { Runner } from './runner.ts';
import { flush, lostOutput, print, report, showStatus } from './terminal.ts';

const adviceByCode = {
  'table.ambiguousNumber': 'To say how the file writes numbers, pass --decimal-mark point or --decimal-mark comma.',
  'table.ambiguousDate': 'To say how the file writes dates, pass --date-order day-first or --date-order month-first.',
  'recording.notRepeated':
    'A call that may have taken effect before was not sent again. Check whether it did. To send such calls, pass --resume --resend.',
};

/** How long rows that never wait may run before the command prints them and listens for Ctrl+C. */
const sliceMs = 10;
const rowsPerWrite = 100;

/** Runs the flow at `flowPath` for each row of the table that `--rows` names. Gives the exit code. */
export async function runTable(runner: Runner, flowPath: string, defaults: JsonObject, flags: Flags): Promise<number> {
  const { rows: path = '', concurrency = '4', model, demo, message } = flags;
  if (!/^[1-9]\d*$/.test(concurrency))
    throw new Error(`--concurrency needs a whole number from 1 up, but got "${concurrency}".`);
  const opened = await openTable(runner.program.main, path, defaults, flags);
  const keys = keysOf(opened.starts);
  const settings = settingsOf(runner.program.file, flags);
  // A replay spends nothing, so it has no progress worth keeping.
  if (flags.replay !== undefined) return new TableRun(runner, flags, opened, keys, new Map()).run(Number(concurrency));

  // What comes through a pipe has no path, and is known by its content.
  const files = [
    await realpath(flowPath).catch(() => settings.flow),
    await realpath(path).catch(() => digest(opened.bytes)),
  ];
  const journal = new Journal(digest(canonical({ files, defaults, message, model, demo })));
  const numbers = new Map(keys.map((key, row) => [key, opened.table.rows[row]!.number]));
  const progress = await startingPoint(journal, numbers, settings, flags);
  await journal.open(progress);
  return new TableRun(runner, flags, opened, keys, progress.rows, journal).run(Number(concurrency));
}

/** A row is known by its values, so that it keeps its result when others are added, moved or corrected. */
function keysOf(starts: BoundRow[]): string[] {
  const seen = new Map<string, number>();
  return starts.map((start) => {
    const values = digest(canonical(start));
    seen.set(values, (seen.get(values) ?? 0) + 1);
    return `${values}-${seen.get(values)}`;
  });
}

function outputNames({ main, findPlan }: Program): string[] {
  const outputs = main.endingNodes.flatMap(({ kind, config, node, step }) =>
    step ? (kind!.outputs?.({ config, node, findPlan }) ?? []) : [],
  );
  return outputs.map(({ name }) => name);
}

/** One command's pass over a table. Each row is printed as soon as those before it are. */
class TableRun {
  private readonly runner: Runner;
  private readonly flags: Flags;
  private readonly opened: OpenTable;
  private readonly keys: string[];
  private readonly kept: Progress['rows'];
  private readonly journal: Journal | undefined;
  private readonly csv: ReturnType<typeof csvLayout>;
  /** Of the rows that succeeded before, or have ended in this pass. */
  private readonly outcomes: (Outcome | undefined)[];
  private readonly advice = new Set<string>();
  private readonly counts = { succeeded: 0, failed: 0 };
  private printed = 0;
  private printing: Promise<void> | undefined;
  private readonly slicer = new TimeSlicer(sliceMs, async () => this.printing);

  constructor(
    runner: Runner,
    flags: Flags,
    opened: OpenTable,
    keys: string[],
    kept: Progress['rows'],
    journal?: Journal,
  ) {
    this.runner = runner;
    this.flags = flags;
    this.opened = opened;
    this.keys = keys;
    this.kept = kept;
    this.journal = journal;
    this.outcomes = keys.map((key) => (hasSucceeded(kept.get(key)) ? kept.get(key)!.outcome : undefined));
    this.counts.succeeded = this.outcomes.filter(Boolean).length;
    // Rows that ran before the flow was edited may have outputs that it no longer names.
    const earlier = this.outcomes.flatMap((outcome) => Object.keys(outcome?.output ?? {}));
    const names = [...new Set([...outputNames(runner.program), ...earlier])];
    this.csv = csvLayout(opened.table.columns, opened.table.rows, names);
  }

  async run(concurrency: number): Promise<number> {
    const { runner, journal, keys, outcomes, counts, flags } = this;
    if (!flags.json) print(this.csv.header, '');
    this.printReady();
    const stop = await runRows({
      program: runner.program,
      rows: this.waiting(),
      concurrency: Math.min(concurrency, keys.length),
      signal: runner.signal,
      guard: { ask: async () => (flags.resend ? 'send' : undefined) },
      startOf: (row) => this.opened.starts[row]!,
      begin: (row, start) => ({
        ...runner.setupFor(start, row),
        earlier: inEffect(this.kept.get(keys[row]!)?.changes),
        onEvent: (event) => runner.labelDemo(event),
      }),
      saveChanges: (row, changes) => journal?.addChanges(keys[row]!, this.numberOf(row), changes),
      saveEnding: (row, ending) => this.end(row, ending),
    }).then(
      (shared) => shared && `Stopped, because the other rows would fail in the same way: ${shared.message}`,
      (error: Error) => error.message,
    );
    await this.printing;

    const left = keys.length - counts.succeeded - counts.failed;
    for (const [row, key] of keys.entries())
      outcomes[row] ??= this.kept.get(key)?.outcome ?? { output: {}, error: errors.notRun() };
    this.printReady();
    await flush();
    for (const advice of this.advice) report(advice);
    if (stop && (left > 0 || counts.failed === 0)) report(stop);
    report(`${counts.succeeded} succeeded, ${counts.failed} failed${left > 0 ? `, ${left} not run` : ''}`);
    const isWhole = left === 0 && !lostOutput();
    if (journal && (!isWhole || counts.failed > 0))
      report('To run only the rows that have not succeeded, and print the whole result, add --resume.');
    const runs = outcomes.flatMap((outcome) => outcome?.run ?? []);
    await runner.writeRecording(runs, left === 0 && counts.succeeded > 0);
    await journal?.close(isWhole);
    if (left > 0 && runner.signal.aborted) return exitCodes.cancelled;
    return isWhole && counts.failed === 0 && !stop ? exitCodes.succeeded : exitCodes.failed;
  }

  private *waiting(): Generator<number> {
    const { keys, outcomes, kept } = this;
    const rows = [...keys.keys()].filter((row) => !outcomes[row]);
    for (const row of refusedLast(rows, (each) => kept.get(keys[each]!)?.outcome?.error)) if (!lostOutput()) yield row;
  }

  private async end(row: number, ending: RowEnding): Promise<void> {
    if (ending.status === 'cancelled') return;
    const { runner, counts, flags } = this;
    const start = this.opened.starts[row]!;
    const { output, error, warning, entries } = ending;
    const outcome: Outcome = { output, error: error ?? undefined, line: flags.json ? toJsonLine(ending) : undefined };
    if (flags.record !== undefined && !start.error) [outcome.run] = runner.redact([{ ...start, entries }]);
    this.outcomes[row] = outcome;
    counts[ending.status]++;
    if (!start.error) this.journal?.addOutcome(this.keys[row]!, this.numberOf(row), outcome);
    if (error) this.reportFailure(start.error ? '' : `Row ${this.numberOf(row)}: `, error);
    else if (warning) report(`Warning: Row ${this.numberOf(row)}: ${warning.message}`);
    this.printing ??= this.printSoon();
    await this.slicer.yieldIfDue();
  }

  /** Rows that end in quick succession share one write. */
  private async printSoon(): Promise<void> {
    await nextTurn();
    this.printing = undefined;
    this.printReady();
    showStatus(`${this.counts.succeeded + this.counts.failed} of ${this.keys.length} rows`);
  }

  private reportFailure(place: string, failure: Failure): void {
    report(`${place}${failure.message}`);
    for (const [code, advice] of Object.entries(adviceByCode)) if (findCause(failure, code)) this.advice.add(advice);
  }

  private printReady(): void {
    const { outcomes, opened, runner } = this;
    while (outcomes[this.printed]) {
      const ready: (ResultRow & Pick<Outcome, 'line'>)[] = [];
      for (; ready.length < rowsPerWrite && outcomes[this.printed]; this.printed++) {
        const { output, error, line } = outcomes[this.printed]!;
        ready.push({ cells: opened.table.rows[this.printed]!.cells, output, error: error?.message, line });
      }
      if (this.flags.json) for (const { line } of ready) print(line ?? toJsonLine(notRun(runner.program.main)));
      else print(this.csv.lines(ready), '');
    }
  }

  private numberOf(row: number): number {
    return this.opened.table.rows[row]!.number;
  }
}
