import type { Conversation } from '../core/agent/conversation.ts';
import { triggerInputs } from '../core/engine/start.ts';
import type { Plan } from '../core/flow/plan.ts';
import type { JsonObject } from '../core/json.ts';
import type { Start } from '../runtime/recording/entry.ts';
import type { RecordedRun, Recording } from '../runtime/recording/file.ts';
import { runRecorded, runUnrecorded } from '../runtime/run.ts';
import { commandStore, Runner } from './environment.ts';
import { openFlow } from './open-flow.ts';
import { exitCodes, type Flags } from './options.ts';
import { showProgress, printResult } from './progress.ts';
import { checkRecordingPath, readRecording } from './recording-file.ts';
import { lostOutput } from './terminal.ts';

export async function run(path: string, flags: Flags): Promise<number> {
  const inputs = flags.input && parseInputs(flags.input);
  const program = await openFlow(path, flags.replay === undefined);
  const replayed = flags.replay === undefined ? undefined : await readRecording(flags.replay);
  // Refuses an input or a message that the flow cannot take.
  const given = triggerInputs(program.main, inputs ?? {}, flags.message?.[0]);
  const replaced = inputs && Object.keys(inputs).find((name) => given[name] !== inputs[name]);
  if (replaced) throw new Error(`--message and --input both give the field "${replaced}". Leave out one of them.`);
  if (flags.record !== undefined) await checkRecordingPath(flags.record, [path, flags.rows]);
  const store = replayed ? undefined : await commandStore(program, flags.store);
  const runner = new Runner(program, flags, replayed, store);
  if (flags.rows !== undefined) return (await import('./rows.ts')).runTable(runner, path, given, flags);
  return runTurns(runner, turnsOf(program.main, inputs, flags.message, replayed), flags);
}

/** A replay takes from the recording whatever the flags leave out. */
function turnsOf(
  plan: Plan,
  inputs: JsonObject | undefined,
  messages: string[] | undefined,
  replayed?: Recording,
): Start[] {
  if (replayed?.rows) throw new Error('This is a recording of a table’s rows. Pass the table with --rows.');
  const recorded = replayed?.runs ?? [];
  const said = messages ?? (recorded.length > 0 ? recorded.map(({ message }) => message) : [undefined]);
  if (plan.startedBy === 'chat' && said[0] === undefined)
    throw new Error('This flow starts with a chat message. Pass one with --message.');
  return said.map((message) => ({ message, inputs: inputs ?? recorded[0]?.inputs }));
}

async function runTurns(runner: Runner, turns: Start[], { json, record }: Flags): Promise<number> {
  const recorded: RecordedRun[] = [];
  let conversation: Conversation | undefined;
  let code: number = exitCodes.succeeded;
  for (const [index, turn] of turns.entries()) {
    const progress = showProgress();
    const { result, entries } = await (record === undefined ? runUnrecorded : runRecorded)(runner.program, {
      ...turn,
      conversation,
      ...runner.setupFor(turn, index),
      signal: runner.signal,
      onEvent(event) {
        runner.labelDemo(event);
        progress(event);
      },
    });
    if (record !== undefined) recorded.push({ ...turn, entries });
    printResult(result, json);
    conversation = result.conversation;
    code = exitCodes[result.status];
    // Nobody would read the later turns.
    if (lostOutput() && index < turns.length - 1) code ||= exitCodes.failed;
    if (code !== exitCodes.succeeded) break;
  }
  await runner.writeRecording(runner.redact(recorded), code === exitCodes.succeeded);
  return code;
}

function parseInputs(pairs: string[]): JsonObject {
  const inputs = new Map<string, string>();
  for (const pair of pairs) {
    const at = pair.indexOf('=');
    if (at < 1) throw new Error(`--input needs NAME=VALUE, but got "${pair}".`);
    const name = pair.slice(0, at);
    if (inputs.has(name)) throw new Error(`--input gives "${name}" twice. Give it once, and a list as JSON.`);
    inputs.set(name, pair.slice(at + 1));
  }
  return Object.fromEntries(inputs);
}
