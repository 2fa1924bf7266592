import type { Start } from '../adapters/recording/entry.ts';
import type { Conversation } from '../core/agent/conversation.ts';
import { triggerInputs } from '../core/engine/start.ts';
import type { Plan } from '../core/flow/plan.ts';
import type { JsonObject } from '../core/json.ts';
import { openFlow } from './open-flow.ts';
import { exitCodes, type Flags } from './options.ts';
import { showProgress } from './progress.ts';
import { checkRecordingPath, readRecording, type Recording } from './recording-file.ts';
import { printResult } from './result.ts';
import { Runner } from './runner.ts';

/** Work that has been checked and is ready to start. It gives the exit code. */
export type Job = (runner: Runner) => Promise<number>;

export async function run(path: string, flags: Flags): Promise<number> {
  const inputs = flags.input && parseInputs(flags.input);
  const program = await openFlow(path);
  const replayed = flags.replay === undefined ? undefined : await readRecording(flags.replay);
  // Refuses an input or a message that the flow cannot take.
  const given = triggerInputs(program.main, inputs ?? {}, flags.message?.[0]);
  const job =
    flags.rows === undefined
      ? turnsJob(turnsOf(program.main, inputs, flags.message, replayed), flags)
      : await (await import('./rows.ts')).rowsJob(program.main, flags.rows, given, flags);
  if (flags.record !== undefined) await checkRecordingPath(flags.record, [path, flags.rows]);
  const runner = new Runner(program, flags, replayed);
  try {
    return await job(runner);
  } finally {
    await runner.finish();
  }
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

function turnsJob(turns: Start[], { json }: Flags): Job {
  return async (runner) => {
    let conversation: Conversation | undefined;
    for (const turn of turns) {
      const result = await runner.run({ ...turn, conversation }, showProgress());
      printResult(result, json);
      if (result.status !== 'succeeded') return exitCodes[result.status];
      conversation = result.conversation;
    }
    return exitCodes.succeeded;
  };
}

function parseInputs(pairs: string[]): JsonObject {
  return Object.fromEntries(
    pairs.map((pair) => {
      const at = pair.indexOf('=');
      if (at < 1) throw new Error(`--input needs NAME=VALUE, but got "${pair}".`);
      // A blank value is absent, as in a form.
      return [pair.slice(0, at), pair.slice(at + 1) || null];
    }),
  );
}
