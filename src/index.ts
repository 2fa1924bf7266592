import { readFlowData } from './adapters/flow-file/read.ts';
import { errors } from './adapters/host/errors.ts';
import {
  assertKnowledgeBundled,
  assertNeedsNoStore,
  assertServersKnown,
  needyNodes,
  connectionsOf,
  mayWaitForAnswer,
} from './adapters/host/needs.ts';
import { createNodeHost, secretCleaner, warmSandbox, type NodeHostOptions } from './adapters/host/node-host.ts';
import { checkOptions } from './adapters/host/options.ts';
import { withOwnKinds } from './adapters/host/own-kinds.ts';
import { nextTask } from './adapters/host/sleep.ts';
import { syntaxFindings } from './adapters/sandbox/syntax.ts';
import { sameButRedacted } from './adapters/secrets/records.ts';
import { remoteWarnings } from './adapters/stdio/remote.ts';
import type { BoundRow } from './adapters/table/bind-rows.ts';
import type { ReadRowsOptions, TableRows } from './adapters/table/table-rows.ts';
import { filesOfConversation, type Conversation } from './core/agent/conversation.ts';
import { onDemand } from './core/cached.ts';
import type { NodeKind } from './core/engine/kind.ts';
import type { RunOptions, RunResult } from './core/engine/run.ts';
import { toJson, triggerInputs } from './core/engine/start.ts';
import { givenUser } from './core/engine/state.ts';
import { FlowError, toFailure, type Failure } from './core/failure.ts';
import { takesFiles, type FileStore, type FileValue } from './core/files/file.ts';
import { Program } from './core/flow/program.ts';
import { bigIntPlaces, withIntegersWritten } from './core/integers.ts';
import type { Json, JsonObject } from './core/json.ts';
import { TimeSlicer } from './core/time-slicer.ts';
import { kinds } from './nodes/kinds.ts';
import type { EvaluateOptions, EvaluateResult } from './runtime/evaluation/library.ts';
import type { SetupFor, RecordedRun, Recording } from './runtime/recording/file.ts';
import type { Playback } from './runtime/recording/recorder.ts';
import type { RowEnding } from './runtime/row.ts';
import { runRecorded, runUnrecorded } from './runtime/run.ts';
import { completeStart } from './runtime/start.ts';
import type { TestReport } from './runtime/tests/run-test.ts';
import { readAnswers, waitingIn, type GoOn } from './runtime/waiting/checkpoint.ts';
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
export type { FileValue } from './core/files/file.ts';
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
  /** JSON values, BigInts, Dates and for file fields `File`s, by the names of the trigger's fields. */
  inputs?: Record<string, unknown>;
  message?: string;
  /** Attached to the message. A file of an earlier result, which carries its `base64`, will do too. */
  files?: (File | { name?: string; mediaType?: string; base64: string })[];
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

const carry = onDemand(() => import('./core/files/carry.ts'));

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

/** As `loadFlow`, for a JSON or YAML file. One in a folder of flows gets its subflows, recordings and cases from there. */
export async function readFlow(path: string, options: LoadFlowOptions = {}): Promise<Program> {
  const { file } = await (await import('./adapters/folder/open-file.ts')).openFlowFile(path);
  return loadFlow(file, options);
}

/** Resolves however the run ends: see `status`. Rejects only for an option, input, message or checkpoint that does not fit. */
export async function runFlow(flow: Program, options: RunFlowOptions = {}): Promise<RunFlowResult> {
  assertLoaded('runFlow', flow);
  checkOptions('runFlow', options);
  const { signal, record } = options;
  const { program, setupFor, replayed, store } = await prepare(flow, options);
  const conversation = await arriving(store, options.conversation);
  if (replayed?.rows) throw new FlowError(errors.ofRows());
  const first = replayed?.runs[0];
  const given = await toStart(flow, options, store);
  const { playback, goOn } = (await continuationOf(flow, options, given, store)) ?? {};
  const start = goOn?.start ?? {
    inputs: options.inputs ? given.inputs : (first?.inputs ?? {}),
    message: given.message ?? first?.message,
    files: options.files || options.message !== undefined ? given.files : first?.files,
  };
  const warnings = new Map(flow.warnings.map((warning) => [warning.message, warning]));
  const { defaults, region } = goOn?.start ?? {};
  const { host, ...kept } = { defaults, region, ...setupFor(start, 0) };
  const canWait = !replayed && (goOn || options.approve === 'wait' || mayWaitForAnswer(flow));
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
  if (userId && result.conversation) result.conversation = { ...result.conversation, userId };
  return {
    ...(await leaving(store, result)),
    ...(await extrasOf(flow, [...warnings.values()], [{ ...start, ...kept, entries }], false, options, store)),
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
  const [runtime, { program, setupFor, store }] = await Promise.all([
    import('./runtime/rows.ts'),
    prepare(flow, options),
  ]);
  const starts: BoundRow[] = [];
  for (const row of rows) starts.push(await bindRow(flow, row, store));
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
    async saveEnding([row], { entries, ...ended }) {
      const result = await leaving(store, ended);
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
    ...(await extrasOf(flow, flow.warnings, Object.values(runs), true, options, store)),
  };
}

/** Runs the flow's saved tests in order. Rejects if one of them cannot be read. */
export async function runTests(flow: Program, options: RunTestsOptions = {}): Promise<TestReport[]> {
  assertLoaded('runTests', flow);
  checkOptions('runTests', options);
  const { live, approve, signal = new AbortController().signal } = options;
  if (live) assertConnectionsApart(flow, options);
  if (live) assertServersKnown(flow, options.mcpServers);
  const [{ readTest }, { reportOf, runTest, sendOnlyNamed }] = await Promise.all([
    import('./runtime/tests/format.ts'),
    import('./runtime/tests/run-test.ts'),
  ]);
  const host = createNodeHost(flow.file, options);
  const sending = sendOnlyNamed(flow, host, live && Array.isArray(approve) ? approve : []);
  const clean = secretCleaner(options);
  const reports: TestReport[] = [];
  for (const test of (flow.main.flow.tests ?? []).map(readTest))
    reports.push(reportOf(test.name, await runTest(flow, test, { ...sending, live, signal, clean })));
  return reports;
}

/** Grades variants of the flow on cases. Rejects, before anything is spent, for a check or variant that cannot work. */
export async function evaluate(flow: Program, options: EvaluateOptions = {}): Promise<EvaluateResult> {
  assertLoaded('evaluate', flow);
  checkOptions('evaluate', options);
  const variants: EvaluateOptions['variants'] = options.variants ?? [{ name: '' }];
  for (const { flow: each = flow, model, connection } of variants) {
    assertLoaded('evaluate', each);
    assertServersKnown(each, options.mcpServers);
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
  assertServersKnown(flow, options.mcpServers);
  for (const { message } of remoteWarnings(options.mcpServers)) options.log?.(`Warning: ${message}`);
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

type Given = { inputs: JsonObject; message?: string; files?: FileValue[] };

async function toStart({ main }: Program, { inputs, message, files = [] }: RunStart, store: FileStore): Promise<Given> {
  const values =
    inputs && main.fields.some(takesFiles)
      ? await (await carry()).withFileFields(main.fields, inputs, taking(store))
      : inputs;
  const json = toJson(values ?? {}, ['inputs']) as JsonObject;
  const start = { inputs: withIntegersWritten(json, main.fields, bigIntPlaces(inputs)), message };
  if (files.length === 0) return start;
  return { ...start, message: message ?? '', files: (await taking(store)(files, 'files')) as FileValue[] };
}

function taking(store: FileStore): (given: unknown, place: string) => Promise<Json> {
  return async (given, place) => (await carry()).takeFiles(store, given, place);
}

/** A conversation without the bytes of its files, which go to the store. */
async function arriving(
  store: FileStore,
  given: (Conversation & { contents?: unknown }) | undefined,
): Promise<Conversation | undefined> {
  if (!given?.contents) return given;
  await (await carry()).takeContents(store, given);
  const { contents: _contents, ...conversation } = given;
  return conversation;
}

/** A result whose output, conversation and checkpoint carry the bytes of their files. */
async function leaving<Result extends RunResult>(store: FileStore, result: Result): Promise<Result> {
  const { output, files, conversation, checkpoint } = result;
  const talksOfFiles = conversation && filesOfConversation(conversation).length > 0;
  if (!files && !talksOfFiles && !checkpoint) return result;
  const { withBase64, withContents } = await carry();
  return {
    ...result,
    output: await withBase64(store, output, files),
    ...(talksOfFiles && { conversation: await withContents(store, conversation) }),
    ...(checkpoint && { checkpoint: await withContents(store, checkpoint) }),
  };
}

async function continuationOf(
  flow: Program,
  options: RunFlowOptions,
  given: Given,
  store: FileStore,
): Promise<{ goOn: GoOn; playback: Playback } | undefined> {
  const { checkpoint, answers } = options;
  if (checkpoint === undefined && answers) throw new FlowError(errors.noCheckpoint());
  if (checkpoint === undefined) return undefined;
  const { Continuation } = await import('./runtime/waiting/continuation.ts');
  const { takeContents, withFileAnswers } = await carry();
  const taken = await withFileAnswers(waitingIn(flow, checkpoint), answers ?? {}, taking(store));
  const goOn = readAnswers(flow, checkpoint, toJson(taken, ['answers']) as JsonObject);
  await takeContents(store, checkpoint);
  const option = (['inputs', 'message', 'files'] as const).find(
    (key) => options[key] && !sameButRedacted(goOn.start[key], given[key]),
  );
  if (option || options.replay) throw new FlowError(errors.besideCheckpoint({ option: option ?? 'replay' }));
  return { goOn, playback: new Continuation(goOn, { ask: async () => undefined, clean: secretCleaner(options) }) };
}

async function bindRow(flow: Program, row: RunStart & { error?: Failure }, store: FileStore): Promise<BoundRow> {
  if (row.error) return { error: row.error };
  try {
    const start = await toStart(flow, row, store);
    // Refuses an input or a message that the flow cannot take.
    triggerInputs(flow.main, start.inputs, start.message, start.files);
    return start;
  } catch (error) {
    return { error: toFailure(error) };
  }
}

/** The program and the Hosts that the options ask for: the real one, or those that answer from `replay`. */
async function prepare(
  flow: Program,
  options: SharedOptions & RecordingOptions,
): Promise<{ program: Program; setupFor: SetupFor; store: FileStore; replayed?: Recording }> {
  const host = createNodeHost(flow.file, options);
  if (options.replay === undefined) {
    assertConnectionsApart(flow, options);
    assertServersKnown(flow, options.mcpServers);
    if (!options.store) assertNeedsNoStore(flow);
    return { program: flow, setupFor: () => ({ host }), store: host.files };
  }
  const { parseRecording, replaySetups, withModel } = await import('./runtime/recording/file.ts');
  const replayed = parseRecording(options.replay);
  await (await carry()).takeContents(host.files, replayed);
  const setupFor = replaySetups(replayed, host, secretCleaner(options));
  return { program: withModel(flow, replayed.model), setupFor, store: host.files, replayed };
}

async function extrasOf(
  { main }: Program,
  ofRuns: Failure[],
  runs: RecordedRun[],
  rows: boolean,
  options: SharedOptions & RecordingOptions,
  store: FileStore,
): Promise<RunExtras> {
  const warnings = [...ofRuns, ...remoteWarnings(options.mcpServers)];
  if (!options.record) return { warnings };
  const { formatRecording, redactRuns } = await import('./runtime/recording/file.ts');
  const complete = runs.map((run) => completeStart(main, run));
  const { text, replaced } = await formatRecording(
    { rows },
    redactRuns(complete, secretCleaner(options), options.keepSecrets),
    store,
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
