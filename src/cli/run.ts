import type { Conversation } from '../core/agent/conversation.ts';
import { runProgram } from '../core/engine/run.ts';
import type { JsonObject } from '../core/json.ts';
import { commandHost } from './environment.ts';
import { openFlow } from './open-flow.ts';
import { exitCodes, type Flags } from './options.ts';
import { showProgress } from './progress.ts';
import { printResult } from './result.ts';

export async function run(path: string, flags: Flags): Promise<number> {
  const inputs = parseInputs(flags.input ?? []);
  const program = await openFlow(path);
  if (program.main.startedBy === 'chat' && !flags.message)
    throw new Error('This flow starts with a chat message. Pass one with --message.');
  const host = commandHost(program.file, flags);
  const interrupt = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => interrupt.abort());

  let conversation: Conversation | undefined;
  for (const message of flags.message ?? [undefined]) {
    const result = await runProgram(program, {
      host,
      inputs,
      message,
      conversation,
      signal: interrupt.signal,
      onEvent: showProgress(),
    });
    printResult(result, flags.json);
    if (result.status !== 'succeeded') return exitCodes[result.status];
    conversation = result.conversation;
  }
  return exitCodes.succeeded;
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
