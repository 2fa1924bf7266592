import { Pencil } from 'lucide-react';
import { Fragment, memo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { filesIn } from '../../core/files/file.ts';
import type { TurnRecord } from '../../storage/conversations.ts';
import { Bubble } from '../../ui/chat/bubble.tsx';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { TextArea } from '../../ui/controls/text-area.tsx';
import { FileList } from '../../ui/files/file-chip.tsx';
import { isComposing, isSubmitKey } from '../../ui/keyboard.ts';
import { Markdown } from '../../ui/markdown.tsx';
import { confirm } from '../../ui/overlays/prompts.tsx';
import { chatStoreOf, editOf } from '../../workspace/chat/chat-state.ts';
import { currentInputs } from '../../workspace/chat/message-fields.ts';
import { sendMessage } from '../../workspace/chat/send.ts';
import { isBusy, type Transcript } from '../../workspace/chat/transcript.ts';
import { attempt } from '../../workspace/notices.ts';
import { describeAnswer } from '../waiting/index.ts';
import { Answer } from './answer.tsx';
import { t } from './messages.ts';

interface TurnProps {
  transcript: Transcript;
  turn: TurnRecord;
  isLast: boolean;
}

async function redo(transcript: Transcript, { id, files }: TurnRecord, message: string): Promise<void> {
  const count = transcript.turns.length - 1 - transcript.turns.findIndex((turn) => turn.id === id);
  const question = { title: t('replaceTitle'), message: t('replaceHint', { count }), confirmLabel: t('replace') };
  if (count > 0 && !(await confirm(question))) return;
  const onSent = (): void =>
    chatStoreOf(transcript.flowId).setState((state) =>
      editOf(state, id)?.text === message ? { editing: undefined } : state,
    );
  await sendMessage(transcript, { message, files, inputs: currentInputs(), insteadOf: id, onSent });
}

export const Turn = memo(function Turn({ transcript, turn, isLast }: TurnProps): ReactNode {
  const chatStore = chatStoreOf(transcript.flowId);
  const edited = useStore(chatStore, (state) => editOf(state, turn.id)?.text);
  // Only the last turn and one being edited have buttons to disable, so only they redraw when a message is sent.
  const busy = useStore(transcript.store, (state) => (isLast || edited !== undefined) && isBusy(state));
  const edit = (text: string): void =>
    chatStore.setState((state) => ({ editing: { turnId: turn.id, ...editOf(state, turn.id), text } }));
  const cancel = (): void => chatStore.setState({ editing: undefined });
  const canResend = (message: string): boolean => !busy && (message.trim() !== '' || turn.files !== undefined);
  function resend(message: string): void {
    if (canResend(message)) attempt(() => redo(transcript, turn, message));
  }
  return (
    // Contained, so that the browser need not look inside each turn whenever a growing answer moves them all.
    <div
      className={`flex flex-col gap-2.5 px-3 py-2.5 ${isLast ? 'contain-content' : '[contain-intrinsic-block-size:auto_240px] [content-visibility:auto]'}`}
    >
      {edited !== undefined && turn.files && <FileList files={turn.files} />}
      {edited === undefined ? (
        <div role="article" aria-label={t('you')} className="group flex items-start justify-end gap-1">
          <IconButton
            size="sm"
            icon={Pencil}
            label={t('edit')}
            className="mt-1 opacity-0 group-hover:opacity-100 focus-visible:opacity-100 pointer-coarse:opacity-100"
            onClick={() => edit(turn.message)}
          />
          <Bubble text={turn.message} files={turn.files} />
        </div>
      ) : (
        <div className="flex flex-col gap-1.5">
          <TextArea
            autoFocus
            aria-label={t('edit')}
            value={edited}
            onChange={edit}
            onFocus={({ currentTarget }) => currentTarget.setSelectionRange(edited.length, edited.length)}
            onKeyDown={(event) => {
              if (event.key === 'Escape' && !isComposing(event) && edited === turn.message) cancel();
              if (!isSubmitKey(event)) return;
              event.preventDefault();
              resend(edited);
            }}
          />
          <div className="flex justify-end gap-1.5">
            <Button size="sm" variant="ghost" onClick={cancel}>
              {t('cancel')}
            </Button>
            <Button size="sm" variant="primary" disabled={!canResend(edited)} onClick={() => resend(edited)}>
              {t('resend')}
            </Button>
          </div>
        </div>
      )}
      {turn.exchanges?.map(({ question, answer }, index) => (
        <Fragment key={index}>
          <Markdown text={question} />
          <Bubble text={describeAnswer(answer)} files={filesIn(answer)} />
        </Fragment>
      ))}
      <Answer turn={turn} isLast={isLast} onRegenerate={isLast && !busy ? () => resend(turn.message) : undefined} />
    </div>
  );
});
