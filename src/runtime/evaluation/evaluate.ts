import { activeNodes } from '../../adapters/host/needs.ts';
import { nextTask } from '../../adapters/host/sleep.ts';
import type { Connection } from '../../adapters/models/connection.ts';
import { addUp, chargeOf, chargesOf, type Charge, type Pricer, type Spending } from '../../adapters/models/prices.ts';
import { rowBinder, type BoundRow } from '../../adapters/table/bind-rows.ts';
import type { DecimalMark } from '../../adapters/table/numbers.ts';
import type { Row, Table } from '../../adapters/table/table.ts';
import { answerText, historyOf } from '../../core/agent/conversation.ts';
import { cached } from '../../core/cached.ts';
import type { Host } from '../../core/engine/host.ts';
import { Span } from '../../core/engine/span.ts';
import { Trace } from '../../core/engine/trace.ts';
import { FlowError, toFailure, type Failure } from '../../core/failure.ts';
import type { Program } from '../../core/flow/program.ts';
import { resourcesOf } from '../../core/flow/resources.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import { newId } from '../../core/new-id.ts';
import { TimeSlicer } from '../../core/time-slicer.ts';
import { withResources } from '../../nodes/resources.ts';
import { succeeded, type Entry, type Start } from '../recording/entry.ts';
import { unpackRuns } from '../recording/pack.ts';
import { ScratchState } from '../recording/scratch-state.ts';
import type { Clean } from '../recording/tape.ts';
import { runRow } from '../row.ts';
import { sideBySide, type Turn } from '../rows.ts';
import { FailureWatch } from '../shared-failure.ts';
import { conductOf, findBreach, missingOutput, valueOf } from '../tests/checks.ts';
import { errors as testErrors } from '../tests/errors.ts';
import { readTests } from '../tests/format.ts';
import { bySlot, digestOf, type Answer, type AnswerStore, type KeptEntry } from './answers.ts';
import { Budget } from './budget.ts';
import { Cells } from './cells.ts';
import { withChat, withUser, type CaseStart } from './chat-case.ts';
import { errors } from './errors.ts';
import type { Stub } from './format.ts';
import { judgeRequest, readVerdict, type JudgeCheck } from './judge.ts';
import { assertNamed, CasePlayback, isRequest, wasHeldBack, type Permissions } from './playback.ts';
import { gradeOf, statusOf, summarize, type Cell, type Grade, type VariantSummary } from './results.ts';

export interface Variant {
  /** After an edit, a variant builds on the recordings of the one that had its name. */
  name: string;
  program: Program;
  /** Its `state`, `approve` and `ask` are never used. The first variant's also serves the checks. */
  host: Host;
  /** Default: each field takes the column of its name. */
  startOf?: (row: Row) => BoundRow;
}

export interface EvaluationJob extends Permissions {
  table: Table;
  checks: readonly JsonObject[];
  stubs?: readonly Stub[];
  /** The saved tests whose recordings may answer a change. */
  tests?: readonly JsonObject[];
  variants: readonly [Variant, ...Variant[]];
  repeats?: number;
  /** Without one, nothing is reused or kept. */
  store?: AnswerStore;
  /** As the Hosts resolve a name. An answer from another server or default model is not reused. */
  connection: (name: string | undefined) => Connection | 'demo';
  /** Whatever else the answers depend on, such as the state of knowledge bases that are not in the flows' files. */
  context?: Json;
  price: Pricer;
  /** In dollars. Requests under way when it is reached still end, and may pass it. */
  maxCost?: number;
  decimalMark?: DecimalMark;
  clean?: Clean;
}

export interface EvaluationRun {
  concurrency: number;
  signal: AbortSignal;
  onCell?: (cell: Cell) => Promise<void> | void;
}

export interface EvaluationResult {
  variants: VariantSummary[];
  /** By row, then repeat, then variant. */
  cells: Cell[];
  /** What was really asked of models this time, judges included. */
  spent: Spending & { requests: number };
  /** Why some cells were not run, if the signal is not the reason. */
  stoppedBy: Failure[];
}

interface Contender extends Variant {
  logic: string;
  watch: FailureWatch;
}

interface Task {
  place: Pick<Cell, 'variant' | 'row' | 'repeat'>;
  variant: Contender;
  /** The row's cells by column. */
  row: JsonObject;
  start: CaseStart;
  slot: string;
  logic: string;
  /** The slot's answers from before this evaluation, newest first. Within one, no run is answered from another. */
  earlier: Answer[];
  /** The one among them that needs no new run. */
  standing?: Answer;
}

/** An evaluation that has been checked and counted, and has spent nothing until `run` is called. */
export class Evaluator {
  private readonly tasks: Task[] = [];
  private readonly cells: Cells;
  private readonly budget: Budget;
  private readonly judges = new FailureWatch();
  private readonly vias = new Map<string, string>();
  private readonly ofTests: Entry[];

  /** Rejects for whatever would spoil every row: a check, a variant's problems, a missing column, a cap that cannot be kept. */
  static async prepare(job: EvaluationJob): Promise<Evaluator> {
    return new Evaluator(job, bySlot((await job.store?.answers()) ?? []));
  }

  private constructor(
    private readonly job: EvaluationJob,
    kept: Map<string, Answer[]>,
  ) {
    const { table, checks, stubs = [], variants, repeats = 1 } = job;
    if (checks.length === 0) throw new FlowError(errors.noChecks());
    if (table.rows.length === 0) throw new FlowError(errors.noCases());
    this.cells = new Cells(table.columns, job.decimalMark, table);
    this.cells.validate(checks, stubs);
    assertNamed([...stubs.map(({ name }) => name), ...(job.send ?? [])], variants);
    this.budget = new Budget(job.price, job.maxCost);
    for (const check of checks) if (check.type === 'judge') this.checkJudge(check as JudgeCheck);
    const turns = readTests(job.tests).flatMap(({ test }) => (test ? unpackRuns(test.turns) : []));
    this.ofTests = turns.flatMap(({ entries }) => entries.filter((entry) => entry.changes && succeeded(entry)));

    const contenders = variants.map((variant) => ({ ...this.enter(variant), seen: new Map<string, number>() }));
    for (const [index, line] of table.rows.entries()) {
      const row = Object.fromEntries(table.columns.map((column, at) => [column, line.cells[at] ?? null]));
      const fault = this.faultIn(row);
      const stubbed = stubs.length > 0 ? digestOf(stubs.map(({ result }) => this.cells.fill(result, row))) : '';
      const cases = contenders.map((variant) => {
        const bound = variant.startOf(line);
        const start = bound.error ? bound : fault ? { error: fault } : withChat(bound, row, variant.program.main);
        const digest = digestOf(start);
        // Rows that start alike are repeats too.
        const copy = variant.seen.get(digest) ?? 0;
        variant.seen.set(digest, copy + 1);
        return { variant, start, key: `${digest}-${copy}` };
      });
      for (let repeat = 0; repeat < repeats; repeat++) {
        for (const [at, { variant, start, key }] of cases.entries()) {
          const slot = `${key}-${repeat}`;
          const earlier = kept.get(slot) ?? [];
          const logic = variant.logic + stubbed;
          const alike = earlier.filter((answer) => answer.logic === logic);
          const latest = alike.find((answer) => answer.variant === variant.name) ?? alike[0];
          const standing = !job.fresh && latest?.status === 'succeeded' ? latest : undefined;
          this.tasks.push({
            place: { variant: at, row: index, repeat },
            variant,
            row,
            start,
            slot,
            logic,
            earlier,
            standing,
          });
        }
      }
    }
  }

  /** `runs` are the cells for which the flow will run, though it may still reuse some of their requests. */
  get counts(): { total: number; runs: number; regraded: number; badRows: number } {
    const count = (test: (task: Task) => unknown): number => this.tasks.filter(test).length;
    const [total, regraded, badRows] = [
      this.tasks.length,
      count((task) => task.standing),
      count((task) => task.start.error),
    ];
    return { total, runs: total - regraded - badRows, regraded, badRows };
  }

  /** Resolves however the cells end. Rejects only if something cannot be stored. */
  async run({ concurrency, signal, onCell }: EvaluationRun): Promise<EvaluationResult> {
    const { job, tasks, budget } = this;
    const cells = tasks.map(({ place }): Cell => ({ status: 'notRun', ...place, ...addUp([]), grades: [] }));
    const subject = { role: 'flow', name: 'checks', flowId: '' } as const;
    const span = Span.root(budget.around(job.variants[0].host), () => undefined, 'checks', subject);
    const stop = (): void => span.cancel();
    signal.addEventListener('abort', stop);
    // Regrading never waits for anything, and would keep the page from drawing and the signal from firing.
    const slicer = new TimeSlicer(15, nextTask);
    await sideBySide({ rows: tasks.entries(), concurrency, signal }, async ([index, task], turn) => {
      if (!task.standing && (task.variant.watch.shared ?? this.judges.shared ?? budget.stoppedBy)) return;
      const cell = await this.settle(task, span, turn);
      // A run that was stopped says nothing of its variant, and is left for going on.
      if (cell.error && (turn.signal.aborted || budget.cut(cell.error))) return;
      cells[index] = cell;
      await onCell?.(cell);
      await slicer.yieldIfDue();
    }).finally(() => signal.removeEventListener('abort', stop));

    const variants = [...new Set(tasks.map(({ variant }) => variant))];
    const shared = variants.map(({ name, watch }) => watch.shared && errors.inVariant({ name, cause: watch.shared }));
    const shape = { names: variants.map(({ name }) => name), rows: job.table.rows.length, repeats: job.repeats ?? 1 };
    return {
      variants: summarize(shape, cells),
      cells,
      spent: { ...budget.spent, requests: budget.requests },
      stoppedBy: [budget.stoppedBy, this.judges.shared, ...shared].filter((failure) => failure !== undefined),
    };
  }

  private enter(variant: Variant): Contender & Required<Variant> {
    const { name, program, host } = variant;
    const { table, variants, stubs, send, context } = this.job;
    if (variants.some((other) => other !== variant && other.name === name))
      throw new FlowError(errors.sameName({ name }));
    try {
      program.assertRunnable();
      const asked = activeNodes(program)
        .map(resourcesOf)
        .filter(({ model }) => model !== undefined);
      for (const { connection, model } of asked) this.checkModel(connection || undefined, model);
      const flows = program.reachablePlans().map(({ flow: { id, nodes, edges } }) => ({
        id,
        edges,
        nodes: nodes.map(({ position: _position, folded: _folded, ...node }) =>
          withResources(node, { model: undefined }),
        ),
      }));
      // These stand for the nodes' models, so it makes no difference whether a node or its connection names one.
      const vias = asked.map(this.via);
      return {
        ...variant,
        host: this.budget.around(host),
        startOf: variant.startOf ?? rowBinder(table, program.main),
        logic: digestOf([flows, program.file.knowledge, vias, stubs ?? [], send?.toSorted() ?? [], context]),
        watch: new FailureWatch(),
      };
    } catch (error) {
      throw variants.length > 1 ? new FlowError(errors.inVariant({ name, cause: toFailure(error) })) : error;
    }
  }

  /** Gives the model that will answer, if one is set. */
  private checkModel(name: string | undefined, asked: string | undefined): string | undefined {
    const connection = this.job.connection(name);
    if (connection === 'demo') return undefined;
    const model = asked || connection.model;
    if (model) this.budget.assertPriced(connection, model);
    return model;
  }

  private checkJudge({ connection, model }: JudgeCheck): void {
    if (this.job.connection(connection) === 'demo') throw new FlowError(errors.demoJudge());
    if (!this.checkModel(connection, model)) throw new FlowError(errors.noJudge());
  }

  private readonly via = ({ connection: name, model: asked }: { connection?: string; model?: string }): string =>
    cached(this.vias, JSON.stringify([name, asked]), () => {
      const connection = this.job.connection(name || undefined);
      if (connection === 'demo') return connection;
      const { baseURL, model, api, body } = connection;
      return digestOf([baseURL, asked || model, api, body]);
    });

  /** Why a row's cells do not fit the checks. Such a row is not worth a run. */
  private faultIn(row: JsonObject): Failure | undefined {
    for (const [index, check] of this.job.checks.entries()) {
      try {
        this.cells.check(check, row);
      } catch (error) {
        return errors.inCheck({ number: index + 1, cause: toFailure(error) });
      }
    }
    return undefined;
  }

  private async settle(task: Task, span: Span, turn: Turn): Promise<Cell> {
    const { place, start, standing } = task;
    const { checks, store, price } = this.job;
    if (start.error) return { ...place, ...addUp([]), status: 'error', error: start.error, grades: [] };
    const { answer, reused } = standing
      ? { answer: standing, reused: { requests: standing.requests, charges: [...standing.charges] } }
      : await this.ask(task, withUser(start, task.variant.program), turn);
    const { id: answerId, output, durationMs, charges, error } = answer;
    const verdictCount = Object.keys(answer.verdicts).length;
    const judged: Judged = { charges: [], reused };
    const grades: Grade[] = [];
    if (answer.status === 'succeeded')
      for (const check of checks) grades.push(await this.grade(check, task, answer, span, judged));
    if (Object.keys(answer.verdicts).length > verdictCount) await turn.saving(() => store?.save(answer));

    const total = (list: Charge[]): Spending => addUp(list.map(price));
    const cell: Cell = { answerId, grades, ...place, ...total(charges), ...statusOf(grades) };
    if (answer.status === 'succeeded') Object.assign(cell, { output, durationMs });
    else Object.assign(cell, { status: 'error', error: error ?? errors.notRun() });
    if (judged.charges.length > 0) cell.judges = total(judged.charges);
    if (reused.requests > 0) cell.reused = { requests: reused.requests, cost: total(reused.charges).cost };
    if (charges.some(({ demo }) => demo)) cell.demo = true;
    return cell;
  }

  /** Runs the flow for a cell, on a copy of state that begins empty. */
  private async ask(
    { variant, row, slot, logic, earlier }: Task,
    start: Start,
    { signal, saving }: Turn,
  ): Promise<{ answer: Answer; reused: Judged['reused'] }> {
    const { name, program, host } = variant;
    const { store, stubs = [], send, resend, fresh, clean = (value) => value } = this.job;
    const base = earlier.find((answer) => answer.variant === name) ?? earlier[0];
    const playback = new CasePlayback({
      earlier: (base && (await store?.entries(base.id))) ?? [],
      failedStep: base?.status === 'failed' && base.error && !wasHeldBack(base.error) ? base.error.nodeId : undefined,
      ofTests: this.ofTests,
      stubs,
      fill: (value, like) => this.cells.fill(value, row, like),
      via: this.via,
      now: host.now,
      send,
      resend,
      fresh,
      clean,
    });
    const { file } = program;
    const about = { id: newId(), slot, variant: name, logic, at: host.now() };
    const blank = { output: {}, toolCalls: [], durationMs: 0, charges: [], requests: 0, verdicts: {} };
    const trace = new Trace();
    const { entries, ...result } = await runRow(
      program,
      new ScratchState([]).around(host),
      { ask: async () => undefined, clean },
      {
        playback,
        ...start,
        signal,
        onEvent(event) {
          trace.add(event);
          playback.note(event);
        },
        onSending: (soFar) =>
          saving(() =>
            store?.save(
              { ...about, ...blank, status: 'unfinished', changed: true },
              { file, start, entries: [...soFar], carried: playback.unused() },
            ),
          ),
      },
    );
    const { status, error } = result;
    const isCut = status === 'cancelled' || (error && this.budget.cut(error));
    variant.watch.add(error);
    const carried = playback.unused();
    const answer: Answer = {
      verdicts: {},
      ...about,
      ...clean({ error, ...conductOf(result.output, trace) }),
      status: isCut ? 'unfinished' : status === 'succeeded' ? status : 'failed',
      durationMs: result.durationMs + playback.savedMs(),
      charges: chargesOf(entries),
      requests: entries.filter(isRequest).length,
      changed: carried.length > 0 || entries.some(({ changes, stubbed }: KeptEntry) => changes && !stubbed),
    };
    await saving(() => store?.save(answer, { file, start, entries, carried, trace, result }));
    return { answer, reused: { requests: playback.reused.length, charges: chargesOf(playback.reused) } };
  }

  private async grade(written: JsonObject, task: Task, answer: Answer, span: Span, judged: Judged): Promise<Grade> {
    const { row, variant } = task;
    try {
      const check = this.cells.check(written, row, answer);
      if (check.type === 'judge') return await this.judge(check, task, answer, span, judged);
      return (await findBreach(check, { conduct: answer, flow: variant.program.main.flow, span, row })) ?? {};
    } catch (error) {
      return { failure: testErrors.broken({ cause: toFailure(error) }), broken: true };
    }
  }

  private async judge(check: JudgeCheck, task: Task, answer: Answer, span: Span, judged: Judged): Promise<Grade> {
    const { fresh, clean = (value) => value } = this.job;
    const { main, kinds } = task.variant.program;
    const subject = check.field ? valueOf(answer.output, check.field) : answerText(answer.output, main.flow, kinds);
    if (subject === undefined) return missingOutput(check.field, answer.output);
    const { inputs, message, files, conversation } = task.start as Start;
    const given = {
      ...(conversation && { earlierTurns: historyOf(conversation) }),
      ...inputs,
      ...(message !== undefined && { message }),
      ...(files && { files: files.map(({ name }) => name) }),
    };
    const request = judgeRequest(check, clean(given), subject);
    const key = digestOf([{ ...request, model: undefined }, this.via(check)]);
    let verdict = [answer, ...(fresh ? [] : task.earlier)].find(({ verdicts }) => verdicts[key])?.verdicts[key];
    if (verdict) {
      judged.reused.requests++;
      judged.reused.charges.push(verdict.charge);
      judged.charges.push(verdict.charge);
    } else {
      if (this.judges.shared) throw new FlowError(this.judges.shared);
      const reply = await span.perform('model', request).catch((error: unknown) => {
        this.judges.add(toFailure(error));
        throw error;
      });
      const charge = chargeOf(request, reply);
      judged.charges.push(charge);
      verdict = { ...readVerdict(reply), charge };
    }
    answer.verdicts[key] = verdict;
    return gradeOf(key, verdict);
  }
}

/** What a cell's judges cost, and all of the cell's requests that were not made again. */
interface Judged {
  charges: Charge[];
  reused: { requests: number; charges: Charge[] };
}
