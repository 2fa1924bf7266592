import { readFlowData } from './adapters/flow-file/read.ts';
import { errors } from './adapters/host/errors.ts';
import {
  assertKnowledgeBundled,
  assertNeedsNoStore,
  needyNodes,
  connectionsOf,
  askingNodes,
} from './adapters/host/needs.ts';
import { createNodeHost, secretCleaner, warmSandbox, type NodeHostOptions } from './adapters/host/node-host.ts';
import { checkOptions } from './adapters/host/options.ts';
import { withOwnKinds } from './adapters/host/own-kinds.ts';
import { nextTask } from './adapters/host/sleep.ts';
import { syntaxFindings } from './adapters/sandbox/syntax.ts';
import { sameButRedacted } from './adapters/secrets/records.ts';
import type { BoundRow } from './adapters/table/bind-rows.ts';
import type { ReadRowsOptions, TableRows } from './adapters/table/table-rows.ts';
import { onDemand } from './core/cached.ts';
import type { NodeKind } from './core/engine/kind.ts';
import type { RunOptions, RunResult } from './core/engine/run.ts';
import { toJson, triggerInputs } from './core/engine/start.ts';
import { givenUser } from './core/engine/state.ts';
import { FlowError, toFailure, type Failure } from './core/failure.ts';
import { Program } from './core/flow/program.ts';
import { bigIntPlaces, withIntegersWritten } from './core/integers.ts';
import type { JsonObject } from './core/json.ts';
import { TimeSlicer } from './core/time-slicer.ts';
import { kinds } from './nodes/kinds.ts';
import type { EvaluateOptions, EvaluateResult } from './runtime/evaluation/library.ts';
import type { SetupFor, RecordedRun, Recording } from './runtime/recording/file.ts';
import type { Playback } from './runtime/recording/recorder.ts';
import type { RowEnding } from './runtime/row.ts';
import { runRecorded, runUnrecorded } from './runtime/run.ts';
import { completeStart } from './runtime/start.ts';
import type { TestReport } from './runtime/tests/run-test.ts';
import type { GoOn } from './runtime/waiting/checkpoint.ts';
import type { HandlerOptions } from './server/options.ts';

export { openStore } from './adapters/store/open-store.ts';
export type { Store } from './adapters/store/store.ts';
export type { Conversation } from './core/agent/conversation.ts';
export type { Message, Usage } from './core/agent/message.ts';
export type { RunEvent } from './core/engine/events.ts';
export type { Approval, ApprovalEffect, ApprovalRequest } from './core/engine/host.ts';
export { defineKind, withReferences, type NodeContext, type NodeKind } from './core/engine/kind.ts';
export type { Waiting } from './core/engine/waiting.ts';
export { FlowError, type Failure } from './core/failure.ts';
export { ProblemsError } from './core/flow/program.ts';
export type { FlowFile } from './core/flow/types.ts';
export type { Json, JsonObject } from './core/json.ts';
export type { HandlerOptions };
export type { EvaluateOptions, EvaluateResult, Program, ReadRowsOptions, TableRows, RunResult, TestReport };

export type RowResult = Omit<RowEnding, 'entries'>;

export interface LoadFlowOptions {
  /** Kinds of your own, made with `defineKind`. The flow may use them beside the built-in ones. */
  kinds?: readonly NodeKind[];
}

interface SharedOptions extends NodeHostOptions {
  signal?: AbortSignal;
}

interface RecordingOptions {
  /** Adds a `recording` to the result. */
  record?: boolean;
  /** Leaves in the recording what only looks like a secret. The options' keys and credentials never stay. */
  keepSecrets?: boolean;
  /** A recording, or the parsed file of the command's `--record`. It answers in place of models and servers. */
  replay?: unknown;
}

export interface RunStart {
  /** JSON values, BigInts and Dates, by the names of the trigger's fields. */
  inputs?: Record<string, unknown>;
  message?: string;
}

interface RunExtras {
  /** What did not go as written without failing a run, each once. The flow's own warnings come first. */
  warnings: Failure[];
  /** With `record`: plain JSON, for `replay` or the command's `--replay`. */
  recording?: JsonObject;
}

interface WaitingOptions {
  /** The `checkpoint` of a run that ended as waiting. Use each only once: a second use would repeat what follows. */
  checkpoint?: unknown;
  /** By the ids in its `waiting`: a question's fields, or `{ approved }`. Those left out go on waiting. */
  answers?: Record<string, unknown>;
}

export type RunFlowOptions = SharedOptions &
  RecordingOptions &
  WaitingOptions &
  RunStart &
  Pick<RunOptions, 'conversation' | 'onEvent'>;
export type RunFlowResult = RunResult & RunExtras;

export interface RunRowsOptions extends SharedOptions, RecordingOptions {
  /** How many rows run at a time. Default: 4. */
  concurrency?: number;
  /** Hears of each row as it ends, and is awaited before another starts in its place. */
  onRow?: (result: RowResult, index: number) => Promise<void> | void;
}

export interface RunRowsResult extends RunExtras {
  /** In the order given. A row that was stopped or never started is `cancelled`. */
  rows: RowResult[];
  /** The failure that ended the work early, because the other rows would share it. */
  stoppedBy?: Failure;
}

export interface RunTestsOptions extends SharedOptions {
  /** Asks the real models and servers instead of the tests' recordings. */
  live?: boolean;
}

/** Validates and compiles a parsed flow file, or throws with every problem. The result can be run any number of times. */
export function loadFlow(data: unknown, options: LoadFlowOptions = {}): Program {
  checkOptions('loadFlow', options);
  const known = withOwnKinds(kinds, options.kinds);
  const program = new Program(readFlowData(data).file, known, syntaxFindings);
  program.assertRunnable();
  assertKnowledgeBundled(program);
  warmSandbox(program);
  return program;
}

/** Resolves however the run ends: see `status`. Rejects only for an option, input, message or checkpoint that does not fit. */
export async function runFlow(flow: Program, options: RunFlowOptions = {}): Promise<RunFlowResult> {
  assertLoaded('runFlow', flow);
  checkOptions('runFlow', options);
  const { conversation, signal, record } = options;
  const { program, setupFor, replayed } = await prepare(flow, options);
  if (replayed?.rows) throw new FlowError(errors.ofRows());
  const first = replayed?.runs[0];
  const { playback, goOn } = (await continuationOf(flow, options)) ?? {};
  const start = toStart(
    flow,
    goOn?.start ?? { inputs: options.inputs ?? first?.inputs, message: options.message ?? first?.message },
  );
  const warnings = new Map(flow.warnings.map((warning) => [warning.message, warning]));
  const { defaults, region } = goOn?.start ?? {};
  const { host, ...kept } = { defaults, region, ...setupFor(start, 0) };
  const canWait = !replayed && (goOn || options.approve === 'wait' || askingNodes(flow).length > 0);
  const { result, entries } = await (record || canWait ? runRecorded : runUnrecorded)(program, {
    ...start,
    ...kept,
    conversation,
    ...goOn?.start,
    playback,
    mayWait: canWait ? { clean: secretCleaner(options), lostSecret: goOn?.lostSecret } : undefined,
    signal,
    host,
    onEvent(event) {
      if (event.type === 'warning') warnings.set(event.warning.message, event.warning);
      options.onEvent?.(event);
    },
  });
  // The next turn is the same user's, unless it names another.
  const userId = flow.main.startedBy === 'chat' && givenUser(start.inputs ?? {}, result.conversation);
  return {
    ...result,
    ...(userId && result.conversation && { conversation: { ...result.conversation, userId } }),
    ...(await extrasOf(flow, [...warnings.values()], [{ ...start, ...kept, entries }], false, options)),
  };
}

/** Reads a table for `runRows`, matching its columns to the flow's fields by name. Rejects if a required field has none. */
export async function readRows(flow: Program, file: File, options: ReadRowsOptions = {}): Promise<TableRows> {
  assertLoaded('readRows', flow);
  checkOptions('readRows', { ...options, file });
  return (await import('./adapters/table/table-rows.ts')).tableRows(flow.main, file, options);
}

/** Runs the flow once for each row, past those that fail. A row that the flow cannot take fails too. */
export async function runRows(
  flow: Program,
  rows: readonly (RunStart & { error?: Failure })[],
  options: RunRowsOptions = {},
): Promise<RunRowsResult> {
  assertLoaded('runRows', flow);
  checkOptions('runRows', { ...options, rows });
  const { concurrency = 4, signal = new AbortController().signal } = options;
  const [runtime, { program, setupFor }] = await Promise.all([import('./runtime/rows.ts'), prepare(flow, options)]);
  const starts = rows.map((row) => bindRow(flow, row));
  const results: RowResult[] = [];
  const runs: RecordedRun[] = [];
  // Rows that never wait would otherwise keep the caller's timers, and so its signal, from firing.
  const slicer = new TimeSlicer(15, nextTask);
  const stoppedBy = await runtime.runRows({
    program,
    rows: starts.entries(),
    concurrency: Math.min(concurrency, rows.length),
    signal,
    // Each row is tried once, so there is no earlier change to ask about.
    guard: { ask: async () => undefined, clean: secretCleaner(options) },
    startOf: ([, start]) => start,
    begin([row], start) {
      const { host, ...kept } = setupFor(start, row);
      if (options.record) runs[row] = { ...start, ...kept, entries: [] };
      return { host, ...kept };
    },
    async saveEnding([row], { entries, ...result }) {
      const run = runs[row];
      if (run) run.entries = entries;
      results[row] = result;
      await options.onRow?.(result, row);
      await slicer.yieldIfDue();
    },
  });
  const { entries: _entries, ...notRun } = runtime.notRun(flow.main);
  return {
    rows: starts.map((_start, row) => results[row] ?? notRun),
    stoppedBy,
    ...(await extrasOf(flow, flow.warnings, Object.values(runs), true, options)),
  };
}

/** Runs the flow's saved tests in order. Rejects if one of them cannot be read. */
export async function runTests(flow: Program, options: RunTestsOptions = {}): Promise<TestReport[]> {
  assertLoaded('runTests', flow);
  checkOptions('runTests', options);
  const { live, approve, signal = new AbortController().signal } = options;
  if (live) assertConnectionsApart(flow, options);
  const [{ readTest }, { reportOf, runTest, sendOnlyNamed }] = await Promise.all([
    import('./runtime/tests/format.ts'),
    import('./runtime/tests/run-test.ts'),
  ]);
  const host = createNodeHost(flow.file, options);
  const ask = sendOnlyNamed(Array.isArray(approve) ? approve : []);
  const clean = secretCleaner(options);
  const reports: TestReport[] = [];
  for (const test of (flow.main.flow.tests ?? []).map(readTest))
    reports.push(reportOf(test.name, await runTest(flow, test, { host, live, signal, ask, clean })));
  return reports;
}

/** Grades variants of the flow on cases. Rejects, before anything is spent, for a check or variant that cannot work. */
export async function evaluate(flow: Program, options: EvaluateOptions = {}): Promise<EvaluateResult> {
  assertLoaded('evaluate', flow);
  checkOptions('evaluate', options);
  const variants: EvaluateOptions['variants'] = options.variants ?? [{ name: '' }];
  for (const { flow: each = flow, model, connection } of variants) {
    assertLoaded('evaluate', each);
    if (connection !== undefined && !options.demo && !Object.hasOwn(options.connections ?? {}, connection))
      throw new FlowError(errors.unknownConnection({ name: connection }));
    if (model === undefined && connection === undefined) assertConnectionsApart(each, options);
  }
  return (await import('./runtime/evaluation/library.ts')).evaluateFlow(flow, options);
}

/** A served flow, for any server that speaks `Request` and `Response`. */
export interface Handler {
  (request: Request): Promise<Response>;
  /** Rejects if a connection, a credential or the store is not set up. Await it before you listen. */
  ready(): Promise<void>;
  /** Takes no more runs, and resolves when those under way have ended. */
  close(): Promise<void>;
}

export function createHandler(flow: Program, options: HandlerOptions = {}): Handler {
  assertLoaded('createHandler', flow);
  checkOptions('createHandler', options);
  assertConnectionsApart(flow, options);
  const opened = onDemand(async () => {
    const [{ Service }, { routesOf }] = await Promise.all([
      import('./server/service.ts'),
      import('./server/handler.ts'),
    ]);
    const service = new Service(flow, options);
    return { service, routes: routesOf(service) };
  });
  return Object.assign(async (request: Request) => (await opened()).routes.fetch(request), {
    ready: async () => {
      await (await opened()).service.ready();
    },
    close: () =>
      opened().then(
        ({ service }) => service.close(),
        () => undefined,
      ),
  });
}

function assertLoaded(call: string, flow: unknown): void {
  if (!(flow instanceof Program)) throw new FlowError(errors.notLoaded({ call }));
}

function toStart({ main }: Program, { inputs, message }: RunStart): { inputs: JsonObject; message?: string } {
  const json = toJson(inputs ?? {}, ['inputs']) as JsonObject;
  return { inputs: withIntegersWritten(json, main.fields, bigIntPlaces(inputs)), message };
}

async function continuationOf(
  flow: Program,
  options: RunFlowOptions,
): Promise<{ goOn: GoOn; playback: Playback } | undefined> {
  const { checkpoint, answers } = options;
  if (checkpoint === undefined && answers) throw new FlowError(errors.noCheckpoint());
  if (checkpoint === undefined) return undefined;
  const [{ readAnswers }, { Continuation }] = await Promise.all([
    import('./runtime/waiting/checkpoint.ts'),
    import('./runtime/waiting/continuation.ts'),
  ]);
  const goOn = readAnswers(flow, checkpoint, toJson(answers ?? {}, ['answers']) as JsonObject);
  const given = toStart(flow, options);
  const option = (['inputs', 'message'] as const).find(
    (key) => options[key] && !sameButRedacted(goOn.start[key], given[key]),
  );
  if (option || options.replay) throw new FlowError(errors.besideCheckpoint({ option: option ?? 'replay' }));
  return { goOn, playback: new Continuation(goOn, { ask: async () => undefined, clean: secretCleaner(options) }) };
}

function bindRow(flow: Program, row: RunStart & { error?: Failure }): BoundRow {
  if (row.error) return { error: row.error };
  try {
    const start = toStart(flow, row);
    // Refuses an input or a message that the flow cannot take.
    triggerInputs(flow.main, start.inputs, start.message);
    return start;
  } catch (error) {
    return { error: toFailure(error) };
  }
}

/** The program and the Hosts that the options ask for: the real one, or those that answer from `replay`. */
async function prepare(
  flow: Program,
  options: SharedOptions & RecordingOptions,
): Promise<{ program: Program; setupFor: SetupFor; replayed?: Recording }> {
  const host = createNodeHost(flow.file, options);
  if (options.replay === undefined) {
    assertConnectionsApart(flow, options);
    if (!options.store) assertNeedsNoStore(flow);
    return { program: flow, setupFor: () => ({ host }) };
  }
  const { parseRecording, replaySetups, withModel } = await import('./runtime/recording/file.ts');
  const replayed = parseRecording(options.replay);
  const setupFor = replaySetups(replayed, host, secretCleaner(options));
  return { program: withModel(flow, replayed.model), setupFor, replayed };
}

async function extrasOf(
  { main }: Program,
  warnings: Failure[],
  runs: RecordedRun[],
  rows: boolean,
  options: SharedOptions & RecordingOptions,
): Promise<RunExtras> {
  if (!options.record) return { warnings };
  const { formatRecording, redactRuns } = await import('./runtime/recording/file.ts');
  const complete = runs.map((run) => completeStart(main, run));
  const { text, replaced } = formatRecording(
    { rows },
    redactRuns(complete, secretCleaner(options), options.keepSecrets),
  );
  const redactions = replaced.map((place) => errors.redacted({ place }));
  return { warnings: [...warnings, ...redactions], recording: JSON.parse(text) as JsonObject };
}

/** A flow that compares two connections must not quietly compare one with itself. */
function assertConnectionsApart(flow: Program, { connection, connections = {}, demo }: NodeHostOptions): void {
  if (demo || !connection) return;
  const merged = connectionsOf(needyNodes(flow)).filter((name) => !Object.hasOwn(connections, name));
  if (merged.length > 1) throw new FlowError(errors.mergedConnections({ names: merged.join(', ') }));
}
