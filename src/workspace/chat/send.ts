import { nextTask } from '../../adapters/host/sleep.ts';
import { answerText, type Conversation } from '../../core/agent/conversation.ts';
import type { FileValue } from '../../core/files/file.ts';
import { toText, type JsonObject } from '../../core/json.ts';
import { newId } from '../../core/new-id.ts';
import { defineMessages, describeFailure } from '../../i18n/messages.ts';
import { kinds } from '../../nodes/kinds.ts';
import type { Entry } from '../../runtime/recording/entry.ts';
import { sourcesOf } from '../../runtime/runs/sources.ts';
import { addTurn, turns, type AnsweredQuestion, type TurnRecord } from '../../storage/conversations.ts';
import { holdFiles } from '../../storage/file-holds.ts';
import { currentProgram } from '../analysis.ts';
import { currentFlow } from '../document.ts';
import { attempt, notify, reportError } from '../notices.ts';
import { startRun } from '../runs/execute.ts';
import type { PageRun } from '../runs/store.ts';
import { chatStoreOf, editOf } from './chat-state.ts';
import { editorUser } from './message-fields.ts';
import { holdingTurn, type Transcript } from './transcript.ts';

export const t = defineMessages({
  answerKept: [
    'The new answer failed, so the earlier one stays. {cause}',
    '未能生成新的回答，已保留原来的回答。{cause}',
  ],
  movedOn: [
    'The conversation has gone on since this turn, so it keeps its answer.',
    '此轮之后对话已有新内容，因此对话中仍保留原来的回答。',
  ],
});

export function toConversation(id: string, records: readonly TurnRecord[]): Conversation {
  return {
    id,
    userId: editorUser(currentProgram().main),
    turns: records.map(({ message, files, output, state, memory, handoffs }) => ({
      message,
      ...(files && { files }),
      answer: output ? answerText(output, currentFlow(), kinds) : null,
      memory,
      ...(state && { state }),
      ...(handoffs && { handoffs }),
    })),
  };
}

export interface Sending {
  message: string;
  files?: FileValue[];
  inputs: JsonObject;
  /** The turn that this one does over, with all that follow it. */
  insteadOf?: string;
  /** The message is now in the conversation. Until then, whoever typed it must keep it. */
  onSent?: () => void;
  /** Default: a plain run of the open flow. */
  start?: typeof startRun;
}

/** Runs one turn to its end, whatever is on screen meanwhile. */
export async function sendMessage(transcript: Transcript, sending: Sending): Promise<void> {
  if (transcript.store.getState().sending) return;
  const id = `${transcript.id}/${newId()}`;
  transcript.store.setState({ sending: true });
  const release = holdFiles(sending.files);
  try {
    await holdingTurn(id, () => runTurn(transcript, id, sending));
  } finally {
    release();
    transcript.store.setState({ sending: false });
  }
}

async function runTurn(
  transcript: Transcript,
  id: string,
  { message, files, inputs, insteadOf, onSent, start = startRun }: Sending,
): Promise<void> {
  const all = transcript.turns;
  const from = all.findIndex((turn) => turn.id === insteadOf);
  const [kept, replaced] = from < 0 ? [all, []] : [all.slice(0, from), all.slice(from)];
  const replacedIds = replaced.map((turn) => turn.id);
  // Later than the turn before it, even if the clock was set back.
  const at = Math.max(Date.now(), (kept.at(-1)?.at ?? 0) + 1);
  const said = { message, inputs, ...(files?.length && { files }) };
  const begun = { id, ownerId: transcript.flowId, at, ...said, status: 'running', memory: {} } as const;
  let stored = Promise.resolve(false);
  // A good answer stays stored until the one that replaces it has succeeded.
  const keepsOldAnswer = replaced.some(({ status }) => status === 'succeeded');

  const run = await start({
    ...said,
    conversation: toConversation(transcript.id, kept),
    redoes: replaced.map(({ runId }) => runId),
    onStart({ id: runId }) {
      if (insteadOf) carryEdit(transcript.flowId, insteadOf, begun);
      transcript.change([{ ...begun, runId }], replacedIds);
      if (keepsOldAnswer) return;
      onSent?.();
      stored = addTurn({ ...begun, runId }, replacedIds).then(
        () => true,
        () => false,
      );
    },
  });
  if (!run) return;
  // The canvas and the trace draw the run's end in this task. Drawing the answer too would make it a long one.
  await nextTask();
  const ended: TurnRecord = { ...begun, ...endingOf(run) };
  if (keepsOldAnswer && ended.status === 'waiting') ended.replaced = [...replaced];
  // Its conversation may have been deleted meanwhile, and must stay so.
  if (!transcript.turns.some((turn) => turn.id === id)) return;
  if (keepsOldAnswer && ended.status !== 'succeeded' && ended.status !== 'waiting') {
    transcript.change(replaced, [id]);
    return tellAnswerKept(ended);
  }
  if (keepsOldAnswer) onSent?.();
  // A form is shown only once a reload would bring it back.
  if (ended.status !== 'waiting') transcript.change([ended]);
  await ((await stored) ? turns.update(id, (current) => current && ended) : addTurn(ended, replacedIds)).catch(
    reportError,
  );
  if (ended.status === 'waiting') transcript.change([ended]);
}

/** Takes a waiting turn to its end, or to where it waits again. `start` gives undefined if nothing ran. */
export function goOnWithTurn(
  transcript: Transcript,
  turn: TurnRecord,
  answered: readonly AnsweredQuestion[],
  start: (onStart: () => void) => Promise<PageRun | undefined>,
): Promise<void> {
  return holdingTurn(turn.id, async () => {
    const exchanges = [...(turn.exchanges ?? []), ...answered];
    const run = await start(() => attempt(() => transcript.update({ ...turn, exchanges, status: 'running' })));
    if (!run) return;
    await nextTask();
    if (!transcript.turns.some(({ id }) => id === turn.id)) return;
    const ended = { ...turn, ...endingOf(run) };
    if (turn.replaced) tellAnswerKept(ended);
    await transcript.update(ended);
  });
}

function tellAnswerKept({ status, error }: TurnRecord): void {
  if (status === 'failed' && error) notify(t('answerKept', { cause: describeFailure(error) }), { tone: 'danger' });
}

/** An edit that is not the message being sent stays open on the turn that takes its turn's place. */
function carryEdit(flowId: string, turnId: string, { id, message }: Pick<TurnRecord, 'id' | 'message'>): void {
  const store = chatStoreOf(flowId);
  const text = editOf(store.getState(), turnId)?.text;
  if (text !== undefined && text !== message) store.setState({ editing: { turnId, rerunId: id, text } });
}

function endingOf({
  id,
  result,
  trace,
  recording,
  interrupted,
}: PageRun): Omit<TurnRecord, 'id' | 'ownerId' | 'at' | 'message' | 'inputs'> {
  const { status, output, error, durationMs, usage, conversation } = result!;
  return {
    runId: id,
    status: interrupted ? 'interrupted' : status,
    durationMs,
    usage,
    demo: trace.demo,
    exchanges: exchangesIn(recording.entries),
    memory: conversation?.turns.at(-1)?.memory ?? {},
    state: conversation?.turns.at(-1)?.state,
    handoffs: conversation?.turns.at(-1)?.handoffs,
    ...(status === 'succeeded' ? { output, sources: sourcesOf(trace) } : { error: error ?? undefined }),
  };
}

/** Of a question that was asked again, the last answer counts. */
function exchangesIn(entries: readonly Entry[]): AnsweredQuestion[] | undefined {
  const latest = new Map(entries.filter(({ effect }) => effect === 'ask').map((entry) => [entry.span, entry]));
  const exchanges = [...latest.values()].flatMap(({ request, response }) =>
    response === undefined ? [] : { question: toText(request.question), answer: response },
  );
  return exchanges.length > 0 ? exchanges : undefined;
}
