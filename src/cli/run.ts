import { sameButRedacted } from '../adapters/secrets/records.ts';
import type { Conversation } from '../core/agent/conversation.ts';
import { triggerInputs } from '../core/engine/start.ts';
import { takeContents, withContents } from '../core/files/carry.ts';
import type { FileValue } from '../core/files/file.ts';
import type { Plan } from '../core/flow/plan.ts';
import type { JsonObject } from '../core/json.ts';
import type { Start } from '../runtime/recording/entry.ts';
import type { RecordedRun, Recording } from '../runtime/recording/file.ts';
import { runRecorded, runUnrecorded } from '../runtime/run.ts';
import { readAnswers, waitingIn, type GoOn } from '../runtime/waiting/checkpoint.ts';
import { Continuation, leftCheckpointUnused } from '../runtime/waiting/continuation.ts';
import { withApprovalNames } from './approve.ts';
import { commandFiles, deliver, openAnswers, openFields, openFiles, prepareFolder } from './attachments.ts';
import { CheckpointFile, spend } from './checkpoint-file.ts';
import { commandStore, Runner } from './environment.ts';
import { withPathInErrors } from './files.ts';
import { openFlow } from './open-flow.ts';
import { exitCodes, parseAnswers, parseInputs, type Flags } from './options.ts';
import { showProgress, printResult } from './progress.ts';
import { checkOutputPath, readRecording } from './recording-file.ts';
import { lostOutput, print, report } from './terminal.ts';

export async function run(path: string, passed: Flags): Promise<number> {
  const typed = passed.input && parseInputs(passed.input);
  const program = await openFlow(path, passed.replay === undefined);
  const flags = await withApprovalNames(program, passed);
  const inputs = typed && (await openFields(program.main.fields, typed));
  const files = flags.attach && (await openFiles(flags.attach));
  const messages = flags.message ?? (files && ['']);
  const replayed = flags.replay === undefined ? undefined : await readRecording(flags.replay);
  // Refuses an input or a message that the flow cannot take.
  const given = triggerInputs(program.main, inputs ?? {}, messages?.[0], files);
  const replaced = inputs && Object.keys(inputs).find((name) => given[name] !== inputs[name]);
  if (replaced)
    throw new Error(
      `--${files?.length && typeof given[replaced] !== 'string' ? 'attach' : 'message'} and --input both give the field "${replaced}". Leave out one of them.`,
    );
  if (flags.record !== undefined) await checkOutputPath('record', flags.record, [path, flags.rows, flags.checkpoint]);
  await prepareFolder(flags.out);
  const store = replayed ? undefined : await commandStore(program, flags.store);
  const runner = new Runner(program, flags, replayed, store);
  if (flags.rows !== undefined) return (await import('./rows.ts')).runTable(runner, path, given, flags);
  const turns = (): Start[] => turnsOf(program.main, inputs, messages, files, replayed);
  if (flags.checkpoint !== undefined) return runWithCheckpoint(runner, turns, flags.checkpoint, flags);
  return runTurns(runner, turns(), flags);
}

/** A replay takes from the recording whatever the flags leave out. */
function turnsOf(
  plan: Plan,
  inputs: JsonObject | undefined,
  messages: string[] | undefined,
  files: FileValue[] | undefined,
  replayed?: Recording,
): Start[] {
  if (replayed?.rows) throw new Error('This is a recording of a table’s rows. Pass the table with --rows.');
  const recorded = replayed?.runs ?? [];
  const said = messages ?? (recorded.length > 0 ? recorded.map(({ message }) => message) : [undefined]);
  if (plan.startedBy === 'chat' && said[0] === undefined)
    throw new Error('This flow starts with a chat message. Pass one with --message.');
  return said.map((message, index) => ({
    message,
    inputs: inputs ?? recorded[0]?.inputs,
    files: messages ? (index === 0 ? files : undefined) : recorded[index]?.files,
  }));
}

/** Starts the turns if the file holds no run, and otherwise goes on with that. */
async function runWithCheckpoint(runner: Runner, turns: () => Start[], path: string, flags: Flags): Promise<number> {
  const answers = parseAnswers(flags.answer);
  const file = await CheckpointFile.open(path);
  const { content, begun } = file;
  if (begun) return reportInterrupted(path, begun, flags.json);
  if (content === undefined && flags.answer)
    throw new Error(`${path}: No run is waiting here, so nothing ran. If one was, it has been answered and has ended.`);
  if (content === undefined) return runTurns(runner, turns(), flags, file);

  const goOn = await withPathInErrors(path, async () => {
    const read = readAnswers(runner.program, content, await openAnswers(waitingIn(runner.program, content), answers));
    await checkSameStart(runner.program.main, read.start, flags);
    await takeContents(commandFiles, content);
    if (flags.answer) spend(content as JsonObject);
    return read;
  });
  if (flags.answer) {
    const { start } = goOn;
    const later = flags.message?.slice(turnsBefore(start) + 1).map((message) => ({ message, inputs: start.inputs }));
    return runTurns(runner, [start, ...(later ?? [])], flags, file, goOn);
  }
  printResult(
    { status: 'waiting', waiting: goOn.waiting, output: {}, error: null, usage: null, durationMs: 0, nodes: {} },
    flags.json,
  );
  return exitCodes.waiting;
}

const turnsBefore = ({ conversation }: Start): number => conversation?.turns.length ?? 0;

/** The flags that started a run may be given again, but must not ask for another. */
async function checkSameStart(
  { fields }: Plan,
  start: Start,
  { input, message, attach, record }: Flags,
): Promise<void> {
  const earlier = start.conversation?.turns.map((turn) => turn.message) ?? [];
  const isSame =
    (!input || sameButRedacted(start.inputs, await openFields(fields, parseInputs(input)))) &&
    (!attach || sameButRedacted((start.conversation?.turns[0] ?? start).files, await openFiles(attach))) &&
    (!message || sameButRedacted([...earlier, start.message], message.slice(0, earlier.length + 1)));
  if (!isSame) {
    throw new Error(
      'The run that waits here began with another --input or --message. Leave them out to go on with it, or name another file.',
    );
  }
  if (record !== undefined && earlier.length > 0)
    throw new Error('--record cannot hold the turns before the one that waits. Leave it out.');
}

function reportInterrupted(path: string, begun: string[], json: boolean | undefined): number {
  const changes = begun.length > 0 ? 'These changes were begun, and may have taken effect:' : 'It had begun no change.';
  const message = [`The run in ${path} was interrupted, so nothing ran. ${changes}`, ...begun].join('\n  ');
  report(`${message}\nDelete the file to start a new run.`);
  const error = { message, nodeId: null };
  if (json) print(JSON.stringify({ status: 'interrupted', output: {}, error, usage: null, durationMs: 0, nodes: {} }));
  return exitCodes.failed;
}

/** With `goOn`, the first of the turns is the one that waited. */
async function runTurns(
  runner: Runner,
  turns: Start[],
  flags: Flags,
  file?: CheckpointFile,
  goOn?: GoOn,
): Promise<number> {
  const { json, record } = flags;
  const { clean } = runner;
  const recorded: RecordedRun[] = [];
  let conversation: Conversation | undefined;
  let code: number = exitCodes.succeeded;
  for (const [index, turn] of turns.entries()) {
    const going = index === 0 ? goOn : undefined;
    const progress = showProgress(going !== undefined);
    const halt = new AbortController();
    await file?.markRunning(going?.entries ?? [], clean);
    const { result, entries } = await (record === undefined && !file ? runUnrecorded : runRecorded)(runner.program, {
      conversation,
      ...turn,
      ...runner.setupFor(turn, index),
      signal: AbortSignal.any([runner.signal, halt.signal]),
      playback: going && new Continuation(going, { ask: async () => undefined, clean }),
      mayWait: file && { clean, lostSecret: goOn?.lostSecret },
      // Stops the run, or a node's `onError` could carry on past the failed write.
      onChange: file && ((soFar) => file.markRunning(soFar, clean).catch((error: unknown) => halt.abort(error))),
      onEvent(event) {
        runner.labelDemo(event);
        progress(event);
      },
    });
    halt.signal.throwIfAborted();
    const stillWaits = going && leftCheckpointUnused(going, result.error, entries);
    if (stillWaits) await file?.restore();
    // A run that was stopped leaves the file saying what it had begun.
    else if (result.status !== 'cancelled')
      await file?.write(result.checkpoint && (await withContents(commandFiles, result.checkpoint)));
    if (record !== undefined) recorded.push({ ...turn, entries });
    printResult({ ...result, output: await deliver(result, flags) }, json);
    if (stillWaits) report('Nothing was changed, and the run still waits. Mend that, then give the answer again.');
    conversation = result.conversation;
    code = exitCodes[result.status];
    const hasMore = index < turns.length - 1;
    if (result.checkpoint && hasMore) report('To run the later turns after it, give every --message again.');
    // Nobody would read the later turns.
    if (lostOutput() && hasMore) code ||= exitCodes.failed;
    if (code !== exitCodes.succeeded) break;
  }
  await runner.writeRecording(runner.redact(recorded), code === exitCodes.succeeded);
  return code;
}
