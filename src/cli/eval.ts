import { realpath } from 'node:fs/promises';
import { dirname } from 'node:path';
import { activeNodes, connectionsOf } from '../adapters/host/needs.ts';
import { loadPricer } from '../adapters/models/prices.ts';
import { replaceFile } from '../adapters/store/replace-file.ts';
import type { Table } from '../adapters/table/table.ts';
import { findCause, toFailure } from '../core/failure.ts';
import { unpackFiles } from '../core/files/carry.ts';
import { namer } from '../core/flow/edits/names.ts';
import type { Program } from '../core/flow/program.ts';
import { textOf } from '../core/json.ts';
import { filesColumn, isChatColumn } from '../runtime/evaluation/chat-case.ts';
import { Evaluator, type EvaluationJob, type Variant } from '../runtime/evaluation/evaluate.ts';
import { readEvaluation, suggestRowChecks, tableOf } from '../runtime/evaluation/format.ts';
import { reportOf } from '../runtime/evaluation/report.ts';
import { withChanges } from '../runtime/evaluation/variants.ts';
import { AnswerJournal } from './answer-journal.ts';
import { commandFiles, openFiles } from './attachments.ts';
import { commandHost, interruption } from './environment.ts';
import { counted, toJunit, toText } from './eval-report.ts';
import { withPathInErrors } from './files.ts';
import { openFlow } from './open-flow.ts';
import { conventionsOf, openTable, type OpenTable } from './open-table.ts';
import { exitCodes, parseNumber, parsePrices, type Flags } from './options.ts';
import { checkOutputPath } from './recording-file.ts';
import { digest } from './resume.ts';
import { print, report, showStatus } from './terminal.ts';

const adviceByCode: Record<string, (name: string) => string> = {
  'evaluation.noAnswer': (name) =>
    `Add a stub for "${name}" to evaluation.stubs, or pass --approve ${name} to really call it.`,
  'evaluation.inDoubt': () => 'Check whether such calls took effect. To send them again, pass --resume --resend.',
};

/** A log file has no status line, so it gets a line this often. */
const progressMs = 10_000;

export async function evaluate(path: string, flags: Flags): Promise<number> {
  const minPass = parseNumber(flags, 'min-pass') ?? 1;
  const concurrency = parseNumber(flags, 'concurrency') ?? 4;
  const repeats = parseNumber(flags, 'repeat') ?? 1;
  const maxCost = parseNumber(flags, 'max-cost');
  const prices = parsePrices(flags.price);
  const program = await openFlow(path, true);
  const { flow } = program.main;
  const { checks, stubs, cases } = await withPathInErrors(path, async () => readEvaluation(flow.evaluation));
  if (flags.junit !== undefined)
    await checkOutputPath('junit', flags.junit, [path, flags.rows, ...(flags.against ?? [])]);
  if (flags.rows === undefined && cases.length === 0)
    throw new Error(`${path}: This flow has no cases of its own. Name a table with --rows.`);

  const judgeConnections = checks.flatMap(({ connection }) => textOf(connection) || []);
  const { table, variants, clean, connection } = await openVariants(
    path,
    program,
    flags,
    judgeConnections,
    tableOf(cases, path),
  );
  const [suggested] = checks.length === 0 ? suggestRowChecks(table.columns, program) : [];
  if (suggested) report(`This check fits the table: ${JSON.stringify(suggested)}`);
  const files = await Promise.all([path, flags.rows ?? path].map((each) => realpath(each).catch(() => each)));
  const store = new AnswerJournal(digest(JSON.stringify(['eval', ...files])), clean, flags.restart);
  const evaluator = await Evaluator.prepare({
    table,
    checks,
    stubs,
    tests: flow.tests,
    variants,
    repeats,
    maxCost,
    store,
    connection,
    clean,
    price: await loadPricer(prices),
    decimalMark: conventionsOf(flags).decimalMark,
    send: flags.approve,
    resend: flags.resend,
    fresh: flags.restart,
  });

  const { total, runs, regraded } = evaluator.counts;
  const size = [
    counted(table.rows.length, 'case'),
    counted(variants.length, 'variant'),
    ...(repeats > 1 ? [counted(repeats, 'repeat')] : []),
  ];
  const kept = regraded > 0 ? `, and ${counted(regraded, 'kept answer')} to grade again (--restart asks anew)` : '';
  report(`${size.join(' × ')}: ${counted(runs, 'run')} to make${kept}.`);
  if (flags.demo) report('Answered by the scripted demo model.');
  const signal = interruption();
  const advice = new Set<string>();
  const progress = { done: 0, passed: 0, loggedAt: Date.now() };
  const result = await evaluator.run({
    concurrency: Math.min(concurrency, total),
    signal,
    onCell({ status, error }) {
      progress.passed += Number(status === 'passed');
      const line = `${++progress.done} of ${total} done, ${progress.passed} passed`;
      if (process.stderr.isTTY) showStatus(line);
      else if (Date.now() - progress.loggedAt > progressMs) {
        progress.loggedAt = Date.now();
        report(line);
      }
      for (const [code, adviceFor] of Object.entries(adviceByCode)) {
        const cause = error && findCause(error, code);
        if (cause) advice.add(adviceFor(textOf(cause.values.name)));
      }
    },
  });

  const outcome = reportOf(result, table);
  print(flags.json ? JSON.stringify(outcome) : toText(outcome));
  const { junit } = flags;
  if (junit !== undefined) await withPathInErrors(junit, () => replaceFile(junit, toJunit(outcome)));
  await store.close(progress.done === total);
  for (const line of [...advice, ...outcome.stoppedBy.map((reason) => `Stopped: ${reason}`)]) report(line);
  if (progress.done < total)
    report(
      `${counted(total - progress.done, 'run')} not made. To go on, run the command again${flags.restart ? ' without --restart' : ''}.`,
    );
  if (signal.aborted && progress.done < total) return exitCodes.cancelled;
  return result.variants.some(({ passRate }) => passRate < minPass) ? exitCodes.failed : exitCodes.succeeded;
}

/** Puts files in the place of their paths. One that cannot be read stays a path, which fails only its row. */
async function openAttachments({ columns, rows }: Table, folder: string): Promise<void> {
  const at = columns.indexOf(filesColumn);
  for (const { number, cells } of rows) {
    const paths = [cells[at]].flat();
    if (!cells[at] || paths.some((each) => typeof each !== 'string')) continue;
    try {
      cells[at] = await openFiles(cells[at], folder);
    } catch (error) {
      report(`Row ${number}: ${toFailure(error).message}`);
    }
  }
}

/** The flow, or the flow on each `--model`, and then each `--against` file. Each reads the table by its own fields. */
async function openVariants(
  path: string,
  main: Program,
  flags: Flags,
  judgeConnections: string[],
  cases: Table,
): Promise<Required<Pick<EvaluationJob, 'table' | 'variants' | 'clean' | 'connection'>>> {
  const { models = [], against = [], demo, rows } = flags;
  const sources: { name: string; program: Program; model?: string }[] =
    models.length > 0
      ? models.map((model) => ({ name: model, program: main, model }))
      : [{ name: path, program: main }];
  for (const other of against) sources.push({ name: other, program: await openFlow(other, true) });
  // The files of the flow's own cases come in its file, and the other flows run on them too.
  if (against.length > 0) await unpackFiles(commandFiles, main.file.files);
  const connections = [...connectionsOf(sources.flatMap(({ program }) => activeNodes(program))), ...judgeConnections];
  const hosts = sources.map((source) => ({
    ...source,
    ...commandHost(source.program, { demo, model: source.model, mcp: flags.mcp }, true, undefined, connections),
  }));
  const tables = new Map<Program, OpenTable>();
  const readers = sources.map(({ program }) => program.main);
  for (const { program } of sources)
    if (rows !== undefined && !tables.has(program))
      tables.set(program, await openTable(program.main, rows, {}, flags, readers));
  const table = tables.get(main)?.table ?? cases;
  // A flow may come from anyone, so its own cases must not name a file on this machine.
  if (rows !== undefined && isChatColumn(main.main, filesColumn)) await openAttachments(table, dirname(rows));
  const freeName = namer([], ' ');
  const variants = hosts.map(({ name, program, model, host }) => ({
    name: freeName(name),
    program: withChanges(program, { model }),
    host,
    startOf: tables.get(program)?.startOf,
  }));
  const cleaners = [...new Map(hosts.map(({ program, clean }) => [program, clean])).values()];
  return {
    table,
    variants: variants as [Variant, ...Variant[]],
    clean: (value) => cleaners.reduce((cleaned, clean) => clean(cleaned), value),
    connection: hosts[0]!.connection,
  };
}
