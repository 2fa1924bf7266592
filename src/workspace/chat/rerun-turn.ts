import type { Program } from '../../core/flow/program.ts';
import { familyOf } from '../../runtime/runs/run-data.ts';
import { runs } from '../../storage/runs.ts';
import { notify } from '../notices.ts';
import { execute, type Execution } from '../runs/execute.ts';
import { stillDeclared } from '../runs/launch.ts';
import type { PageRun } from '../runs/store.ts';
import { sendMessage, t, toConversation } from './send.ts';
import { isBusy, transcriptOf } from './transcript.ts';

/**
 * Runs something that builds on a turn's run, after all that was said before that turn: history keeps only part of it.
 * Resuming or forking the last turn takes its place in the conversation.
 */
export async function rerunTurn(base: PageRun, program: Program, given: Execution): Promise<unknown> {
  const { conversation } = base.recording.start;
  const transcript = transcriptOf(base.file.flows[0].id, conversation!.id);
  const [records] = await Promise.all([runs.list(transcript.flowId), transcript.loaded]);
  const family = new Set([base, ...records.filter((run) => run.family === familyOf(base))].map(({ id }) => id));
  const { turns } = transcript;
  const turn = turns.find(({ runId }) => family.has(runId));
  if (!turn) return execute(program, given);

  const earlier = toConversation(transcript.id, turns.slice(0, turns.indexOf(turn)));
  // The conversation still has what history has lost to redaction.
  const typed = given.start.startIsRedacted && {
    message: turn.message,
    files: turn.files,
    inputs: stillDeclared(turn.inputs),
    startIsRedacted: undefined,
  };
  const execution = { ...given, start: { ...given.start, ...typed, conversation: earlier } };
  const { message = '', files, inputs = {} } = execution.start;
  if ((given.way !== 'resume' && given.way !== 'fork') || turn.message !== message) return execute(program, execution);
  if (turn !== turns.at(-1) || isBusy(transcript.store.getState())) {
    if (turn.status !== 'waiting') notify(t('movedOn'));
    return execute(program, execution);
  }
  return sendMessage(transcript, {
    message,
    files,
    inputs,
    insteadOf: turn.id,
    // The chat and the trace both show it, so neither need give way to the other.
    start: ({ onStart } = {}) => execute(program, { ...execution, onStart }),
  });
}
