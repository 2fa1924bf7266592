import { realpath } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { needyNodes } from '../adapters/host/needs.ts';
import { addUp, chargesOf, loadPricer, type Pricer } from '../adapters/models/prices.ts';
import type { BoundRow } from '../adapters/table/bind-rows.ts';
import { errors } from '../adapters/table/errors.ts';
import type { ResultRow } from '../adapters/table/results.ts';
import type { Row, Table } from '../adapters/table/table.ts';
import { csvLayout } from '../adapters/table/write-csv.ts';
import type { Waiting } from '../core/engine/waiting.ts';
import { findCause, toFailure, type Failure } from '../core/failure.ts';
import { takeContents, withContents } from '../core/files/carry.ts';
import type { Program } from '../core/flow/program.ts';
import { resourcesOf } from '../core/flow/resources.ts';
import { canonical, type Json, type JsonObject } from '../core/json.ts';
import { TimeSlicer } from '../core/time-slicer.ts';
import type { RowEnding } from '../runtime/row.ts';
import { notRun, outputNames, refusedLast, runRows } from '../runtime/rows.ts';
import { readAnswers, type GoOn } from '../runtime/waiting/checkpoint.ts';
import { leftCheckpointUnused } from '../runtime/waiting/continuation.ts';
import { commandFiles, deliver, openAnswers } from './attachments.ts';
import { spend, unspend } from './checkpoint-file.ts';
import type { Runner } from './environment.ts';
import { Journal, type Outcome, type KeptRow } from './journal.ts';
import { checkExport, exportWorkbook, openTable, type OpenTable } from './open-table.ts';
import { exitCodes, parseAnswers, parseNumber, parsePrices, type Flags } from './options.ts';
import { reportWaiting } from './person.ts';
import { toJsonLine } from './progress.ts';
import { digest, hasSucceeded, inEffect, settingsOf, startingPoint } from './resume.ts';
import { flush, lostOutput, print, report, showStatus } from './terminal.ts';

const adviceByCode = {
  'table.ambiguousNumber': 'To say how the file writes numbers, pass --decimal-mark point or --decimal-mark comma.',
  'table.ambiguousDate': 'To say how the file writes dates, pass --date-order day-first or --date-order month-first.',
  'recording.notRepeated':
    'A call that may have taken effect before was not sent again. Check whether it did. To send such calls, pass --resume --resend.',
};

const adviceIfUnused = 'A row that failed for its setup before it changed anything still waits. Answer it again.';

/** How long rows that never wait may run before the command prints them and listens for Ctrl+C. */
const sliceMs = 10;
const rowsPerWrite = 100;

interface TableRow extends Row {
  index: number;
  /** A row is known by its values, so that it keeps its result when others are added, moved or corrected. */
  key: string;
  start: BoundRow;
  /** What the journal had of it when this command started. */
  earlier?: KeptRow;
  /** Set once it has succeeded before, or has ended in this command. */
  outcome?: Outcome & { waiting?: Waiting[] };
  /** It waited, and has an answer now. */
  goOn?: GoOn;
  /** The checkpoint that it went on from. */
  spent?: JsonObject;
}

/** Runs the flow at `flowPath` for each row of the table that `--rows` names. Gives the exit code. */
export async function runTable(runner: Runner, flowPath: string, defaults: JsonObject, flags: Flags): Promise<number> {
  const { rows: path = '', model, demo, message, checkpoint } = flags;
  const concurrency = parseNumber(flags, 'concurrency') ?? 4;
  const prices = parsePrices(flags.price);
  const asksModel = needyNodes(runner.program).some((node) => resourcesOf(node).model !== undefined);
  const price = asksModel ? await loadPricer(prices) : undefined;
  await checkExport(flags);
  const opened = await openTable(runner.program.main, path, defaults, flags);
  const rows = rowsOf(opened);
  const settings = settingsOf(runner.program.file, flags);
  // A replay spends nothing, so it has no progress worth keeping.
  if (flags.replay !== undefined) return new TableRun(runner, flags, opened.table, price, rows).run(concurrency);

  // What comes through a pipe has no path, and is known by its content.
  const files = [
    await realpath(flowPath).catch(() => settings.flow),
    await realpath(path).catch(() => digest(opened.bytes)),
  ];
  const name = digest(canonical({ files, sheet: opened.table.sheet, defaults, message, model, demo }));
  const journal =
    checkpoint === undefined ? new Journal(name, settings) : await Journal.inFile(name, settings, checkpoint);
  const kept = await startingPoint(journal, new Map(rows.map(({ key, number }) => [key, number])), flags);
  for (const row of rows) row.earlier = kept.get(row.key);
  await takeAnswers(runner.program, rows, flags);
  await journal.open(kept);
  return new TableRun(runner, flags, opened.table, price, rows, journal).run(concurrency);
}

/** A row's questions have ids that start with its number. */
function numbered(waiting: Waiting[] | undefined, number: number): Waiting[] | undefined {
  return waiting?.map((item) => ({ ...item, id: `${number}/${item.id}` }));
}

/** Settles which rows go on, and which stay as they are: those still waiting, and without `--resume` those that failed. */
async function takeAnswers(program: Program, rows: TableRow[], flags: Flags): Promise<void> {
  const left = new Map(Object.entries(parseAnswers(flags.answer)));
  for (const row of rows) {
    const outcome = row.earlier?.outcome;
    if (outcome?.error && !flags.resume) row.outcome = outcome;
    if (!outcome?.checkpoint) continue;
    try {
      const goOn = readAnswers(program, outcome.checkpoint, {});
      const answers = new Map<string, Json>();
      for (const { id } of goOn.waiting) {
        const answer = left.get(`${row.number}/${id}`);
        if (answer !== undefined) answers.set(id, answer);
        left.delete(`${row.number}/${id}`);
      }
      if (answers.size > 0) await takeContents(commandFiles, outcome.checkpoint);
      const opened = await openAnswers(goOn.waiting, Object.fromEntries(answers));
      row.goOn = answers.size > 0 ? { ...goOn, answers: new Map(Object.entries(opened)) } : undefined;
      row.outcome = row.goOn ? undefined : { ...outcome, waiting: numbered(goOn.waiting, row.number) };
    } catch (error) {
      // With edits allowed, such a row starts again.
      if (!flags['allow-edits']) throw new Error(`Row ${row.number}: ${toFailure(error).message}`, { cause: error });
    }
  }
  const [unknown] = left.keys();
  if (unknown !== undefined)
    throw new Error(
      `Nothing is waiting under the id "${unknown}", so nothing ran. Leave out --answer to list the ids.`,
    );
}

function rowsOf({ table, startOf }: OpenTable): TableRow[] {
  const seen = new Map<string, number>();
  return table.rows.map((row, index) => {
    const start = startOf(row);
    const values = digest(canonical(start));
    seen.set(values, (seen.get(values) ?? 0) + 1);
    return { index, start, key: `${values}-${seen.get(values)}`, ...row };
  });
}

/** One command's pass over a table. Each row is printed as soon as those before it are. */
class TableRun {
  private readonly csv: ReturnType<typeof csvLayout>;
  private readonly advice = new Set<string>();
  private readonly counts = { succeeded: 0, failed: 0, waiting: 0 };
  private printed = 0;
  private printing: Promise<void> | undefined;
  private readonly slicer = new TimeSlicer(sliceMs, async () => this.printing);

  constructor(
    private readonly runner: Runner,
    private readonly flags: Flags,
    private readonly table: Table,
    /** Unset if the flow asks no model. */
    private readonly price: Pricer | undefined,
    private readonly rows: TableRow[],
    private readonly journal?: Journal,
  ) {
    for (const { outcome } of rows) if (outcome) this.counts[outcome.waiting ? 'waiting' : 'failed']++;
    const done = rows.filter(({ earlier }) => hasSucceeded(earlier));
    for (const row of done) row.outcome = row.earlier?.outcome;
    this.counts.succeeded = done.length;
    // Rows that ran before the flow was edited may have outputs that it no longer names.
    const earlier = done.flatMap(({ outcome }) => Object.keys(outcome?.output ?? {}));
    this.csv = csvLayout(
      table.columns,
      rows,
      [...new Set([...outputNames(runner.program), ...earlier])],
      price !== undefined,
    );
  }

  async run(concurrency: number): Promise<number> {
    const { runner, journal, rows, counts, flags } = this;
    if (!flags.json) print(this.csv.header, '');
    this.printReady();
    const stop = await runRows({
      program: runner.program,
      rows: this.toRun(),
      concurrency: Math.min(concurrency, rows.length),
      signal: runner.signal,
      guard: {
        ask: async () => (flags.resend ? 'send' : undefined),
        clean: runner.clean,
      },
      startOf: ({ start }) => start,
      begin: (row, start) => ({
        earlier: inEffect(row.earlier?.changes),
        ...runner.setupFor(start, row.index),
        goOn: this.spend(row),
        onEvent: (event) => runner.labelDemo(event),
      }),
      saveChanges: ({ key, number }, changes) => journal?.addChanges(key, number, changes),
      saveEnding: (row, ending) => this.end(row, ending),
    }).then(
      (shared) => shared && `Stopped, because the other rows would fail in the same way: ${shared.message}`,
      (error: Error) => error.message,
    );
    await this.printing;

    const left = rows.length - counts.succeeded - counts.failed - counts.waiting;
    for (const row of rows) row.outcome ??= row.earlier?.outcome ?? { output: {}, error: errors.notRun() };
    this.printReady();
    await flush();
    for (const advice of this.advice) report(advice);
    if (stop && (left > 0 || counts.failed === 0)) report(stop);
    for (const { outcome } of rows) reportWaiting(outcome?.waiting ?? []);
    const waiting = counts.waiting > 0 ? `, ${counts.waiting} waiting` : '';
    report(`${counts.succeeded} succeeded, ${counts.failed} failed${waiting}${left > 0 ? `, ${left} not run` : ''}`);
    const isWhole = left === 0 && !lostOutput();
    if (journal && (!isWhole || counts.failed > 0))
      report('To run only the rows that have not succeeded, and print the whole result, add --resume.');
    const runs = rows.flatMap(({ outcome }) => outcome?.run ?? []);
    await runner.writeRecording(runs, left + counts.waiting === 0 && counts.succeeded > 0);
    await journal?.close(isWhole && !rows.some(({ outcome }) => outcome?.checkpoint));
    if (flags.export !== undefined) {
      const results = rows.map(({ cells, outcome }) => ({
        cells,
        output: outcome?.output,
        spending: outcome?.spending,
        error: outcome?.error?.message,
      }));
      await exportWorkbook(flags.export, this.table, results);
    }
    if (left > 0 && runner.signal.aborted) return exitCodes.cancelled;
    if (isWhole && !stop && counts.waiting > 0) return exitCodes.waiting;
    return isWhole && counts.failed === 0 && !stop ? exitCodes.succeeded : exitCodes.failed;
  }

  /** From here on the row counts as interrupted, until it has an outcome again. */
  private spend(row: TableRow): GoOn | undefined {
    const { key, number, earlier, goOn } = row;
    if (!goOn || !earlier?.outcome?.checkpoint) return undefined;
    spend(earlier.outcome.checkpoint);
    row.spent = earlier.outcome.checkpoint;
    earlier.outcome = { output: {}, error: errors.interrupted() };
    const ending = { ...notRun(this.runner.program.main, earlier.outcome.error), status: 'interrupted' } as const;
    if (this.flags.json) earlier.outcome.line = toJsonLine(ending);
    this.journal?.addOutcome(key, number, earlier.outcome, true);
    return goOn;
  }

  private *toRun(): Generator<TableRow> {
    const rows = this.rows.filter(({ outcome }) => !outcome);
    for (const row of refusedLast(rows, ({ earlier }) => earlier?.outcome?.error)) if (!lostOutput()) yield row;
  }

  private async end(row: TableRow, ending: RowEnding): Promise<void> {
    if (ending.status === 'cancelled') return;
    const { runner, counts, flags } = this;
    const { start, key, number } = row;
    const { error, warning, entries } = ending;
    const output = ending.files ? await deliver(ending, flags) : ending.output;
    const unused = row.goOn && leftCheckpointUnused(row.goOn, error, entries) ? row.spent : undefined;
    if (unused) unspend(unused);
    if (unused) this.advice.add(adviceIfUnused);
    const checkpoint = unused ?? (ending.checkpoint && (await withContents(commandFiles, ending.checkpoint)));
    const waiting = numbered(ending.waiting, number);
    const spending = this.price && addUp(chargesOf(entries).map(this.price));
    const outcome: Outcome = {
      output,
      spending,
      error: waiting ? errors.waiting({ ids: waiting.map(({ id }) => id).join(', ') }) : (error ?? undefined),
      line: flags.json ? toJsonLine({ ...ending, output, waiting }, spending?.cost) : undefined,
    };
    // The journal outlasts the command, so it gets no key or credential. The checkpoint has lost them already.
    const kept: Outcome = { checkpoint, ...runner.clean(outcome) };
    if (flags.record !== undefined && !start.error) [kept.run] = runner.redact([{ ...start, entries }]);
    row.outcome = { waiting, ...kept, ...outcome };
    counts[ending.status]++;
    if (!start.error) this.journal?.addOutcome(key, number, kept, checkpoint !== undefined);
    if (error) this.reportFailure(start.error ? '' : `Row ${number}: `, error);
    else if (warning) report(`Warning: Row ${number}: ${warning.message}`);
    this.printing ??= this.printSoon();
    await this.slicer.yieldIfDue();
  }

  /** Rows that end in quick succession share one write. */
  private async printSoon(): Promise<void> {
    await nextTurn();
    this.printing = undefined;
    this.printReady();
    showStatus(`${this.counts.succeeded + this.counts.failed + this.counts.waiting} of ${this.rows.length} rows`);
  }

  private reportFailure(place: string, failure: Failure): void {
    report(`${place}${failure.message}`);
    for (const [code, advice] of Object.entries(adviceByCode)) if (findCause(failure, code)) this.advice.add(advice);
  }

  private printReady(): void {
    while (this.rows[this.printed]?.outcome) {
      const ready: (ResultRow & Pick<Outcome, 'line'>)[] = [];
      for (const { cells, outcome } of this.rows.slice(this.printed, this.printed + rowsPerWrite)) {
        if (!outcome) break;
        ready.push({ cells, ...outcome, error: outcome.error?.message });
      }
      this.printed += ready.length;
      if (this.flags.json) for (const { line } of ready) print(line ?? toJsonLine(notRun(this.runner.program.main)));
      else print(this.csv.lines(ready), '');
    }
  }
}
