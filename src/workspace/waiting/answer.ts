import { FlowError } from '../../core/failure.ts';
import { Program } from '../../core/flow/program.ts';
import { restoreFile } from '../../core/flow/restore.ts';
import { own, type JsonObject } from '../../core/json.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { kinds } from '../../nodes/kinds.ts';
import { withRelativesChanges } from '../../runtime/runs/family.ts';
import { requestAnswers } from '../../runtime/runs/rerun.ts';
import { readAnswers } from '../../runtime/waiting/checkpoint.ts';
import { read } from '../../storage/transaction.ts';
import { checkpoints, waitingRuns, type WaitingRecord } from '../../storage/waiting.ts';
import { cancelRow, goOnWithRow } from '../batch/run-batch.ts';
import { goOnWithTurn } from '../chat/send.ts';
import { holdingTurn, turnOf } from '../chat/transcript.ts';
import { notify } from '../notices.ts';
import { execute, type Execution } from '../runs/execute.ts';
import { markCancelled, runHistory } from '../runs/history.ts';
import { forgetDrafts } from './drafts.ts';
import { errors } from './errors.ts';
import { claim, type Kept } from './keep.ts';

/** The flow as it was when the run began, and the run as far as it came. Undefined if it waits like that no longer. */
export async function readKept({
  id,
  stamp,
  fileId,
}: WaitingRecord): Promise<(Kept & { program: Program }) | undefined> {
  const [current, kept, file] = await read([waitingRuns.name, checkpoints.name], (transaction) =>
    Promise.all([
      transaction(waitingRuns).get(id),
      transaction(checkpoints).get(id),
      transaction(checkpoints).get(fileId),
    ]),
  );
  if (current?.stamp !== stamp) return undefined;
  if (!kept || !file) throw new FlowError(errors.lost());
  return { ...(JSON.parse(kept.text) as Kept), program: new Program(restoreFile(JSON.parse(file.text)), kinds) };
}

/** Goes on with a waiting run, turn or row until it ends or waits again. `answers` are by waiting id. */
export async function answerWaiting(record: WaitingRecord, answers: JsonObject): Promise<void> {
  const kept = await readKept(record);
  if (!kept) return void notify(describeFailure(errors.taken()), { tone: 'warning' });
  const { program, checkpoint, origin } = kept;
  if (record.row) await goOnWithRow(record, record.row.index, program, readAnswers(program, checkpoint, answers));
  else {
    const request = requestAnswers(program, checkpoint, answers);
    const goOn = await withRelativesChanges(
      runHistory,
      { id: record.id, flowId: record.flow.id, family: origin?.family },
      request.goOn!,
    );
    const standing = origin?.standing && new Set(origin.standing);
    const start = (onStart?: Execution['onStart']): ReturnType<typeof execute> =>
      execute(program, { ...request, ...origin, standing, goOn, answered: record, onStart });
    const found = await turnOf(record);
    const answered = record.waiting.flatMap((each) => {
      const answer = own(answers, each.id);
      return each.type === 'question' && answer !== undefined ? { question: each.question, answer } : [];
    });
    await (found ? goOnWithTurn(found.transcript, found.turn, answered, start) : start());
  }
  await forgetDrafts([record.id]);
}

export async function cancelWaiting(record: WaitingRecord): Promise<void> {
  const found = await turnOf(record);
  async function cancelRun(): Promise<void> {
    if (!(await claim(record))) return;
    await Promise.all([markCancelled(record.id), found?.transcript.update({ ...found.turn, status: 'cancelled' })]);
  }
  if (record.row) await cancelRow(record, record.row.index);
  else await (found ? holdingTurn(found.turn.id, cancelRun) : cancelRun());
  await forgetDrafts([record.id]);
}
