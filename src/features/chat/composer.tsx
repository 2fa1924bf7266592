import { useEffect, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { triggerInputs } from '../../core/engine/start.ts';
import { toFailure, type Failure } from '../../core/failure.ts';
import { describeValue, type FileValue } from '../../core/files/file.ts';
import { own } from '../../core/json.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { MessageBox } from '../../ui/chat/message-box.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { Hint } from '../../ui/controls/form-row.tsx';
import { useIsAdding, type Attachments } from '../../ui/files/use-attachments.ts';
import { Notice } from '../../ui/notice.tsx';
import { analysisStore, currentProgram } from '../../workspace/analysis.ts';
import { chatStoreOf, messageBox } from '../../workspace/chat/chat-state.ts';
import { currentInputs, takesMessages, otherFields } from '../../workspace/chat/message-fields.ts';
import { sendMessage } from '../../workspace/chat/send.ts';
import { isBusy, type Transcript } from '../../workspace/chat/transcript.ts';
import { runsStore } from '../../workspace/runs/store.ts';
import { reveal } from '../../workspace/view.ts';
import { FieldsForm, isFilledIn } from '../forms/index.ts';
import { FailureNotice } from '../runs/index.ts';
import { Fold } from '../trace/index.ts';
import { t } from './messages.ts';
import { Samples } from './samples.tsx';
import { refusalOf, UnreadFiles } from './unread-files.tsx';

export function Composer({ transcript, attachments }: { transcript: Transcript; attachments: Attachments }): ReactNode {
  const { files } = attachments;
  const isAdding = useIsAdding();
  const chatStore = chatStoreOf(transcript.flowId);
  const text = useStore(chatStore, (state) => state.text);
  const inputs = useStore(chatStore, (state) => state.inputs);
  const fields = useStore(
    analysisStore,
    useShallow(({ program }) => otherFields(program.main)),
  );
  const busy = useStore(transcript.store, isBusy);
  const turns = useStore(transcript.store, (state) => state.turns);
  const run = useStore(runsStore, ({ active }) =>
    active.find(({ id }) => turns?.findLast(({ runId }) => runId === id)),
  );
  const isWaiting = turns?.at(-1)?.status === 'waiting';
  const blocked = useStore(
    analysisStore,
    ({ program, problems }) => !takesMessages(program.main) || problems.some(({ warning }) => !warning),
  );
  const [refusal, setRefusal] = useState<Failure>();
  const [incompleteTries, setIncompleteTries] = useState(0);
  useEffect(() => {
    // Someone who moves along the tabs by arrow keys keeps their place, and a new flow keeps the canvas's shortcuts.
    if (takesMessages(currentProgram().main) && !document.activeElement?.matches('[role=tab]:focus-visible'))
      messageBox.current?.focus();
  }, []);

  useEffect(() => {
    // Regenerate and Resend disappear when the run starts, and would leave the focus nowhere.
    if (run && document.activeElement === document.body) messageBox.current?.focus();
  }, [run]);

  const canSend = (message: string, attached: readonly FileValue[]): boolean =>
    !busy &&
    !blocked &&
    !isAdding &&
    (message.trim() !== '' || attached.length > 0) &&
    !refusalOf(currentProgram().main, attached);

  function send(message: string, attached = files): void {
    messageBox.current?.focus();
    if (!canSend(message, attached)) return;
    // Without a Chat trigger, attachments fill a field.
    const filled = attached.length > 0 ? triggerInputs(currentProgram().main, {}, message, [...attached]) : {};
    if (!isFilledIn(fields, { ...inputs, ...filled })) return setIncompleteTries(incompleteTries + 1);
    setRefusal(undefined);
    // What was typed or attached while the run was starting stays in the box.
    const onSent = (): void =>
      chatStore.setState(({ text: typed, files: waiting }) => ({
        conversationId: transcript.id,
        text: typed.startsWith(message) ? typed.slice(message.length) : typed,
        files: waiting?.filter((file) => !attached.includes(file)),
      }));
    sendMessage(transcript, { message, files: [...attached], inputs: currentInputs(), onSent }).catch(
      (error: unknown) => setRefusal(toFailure(error)),
    );
  }

  const given = fields.flatMap(({ name, default: fallback }) => {
    const value = describeValue(own(inputs, name) ?? fallback);
    return value ? `${name} = ${value.slice(0, 40)}` : name;
  });
  return (
    <div className="flex shrink-0 flex-col gap-2 px-3 pt-1 pb-3">
      {!busy && !blocked && turns && <Samples turns={turns} onChoose={send} />}
      <Obstacle />
      {refusal && !blocked && <FailureNotice failure={refusal} />}
      {fields.length > 0 && (
        <Fold
          key={incompleteTries}
          title={t('fields')}
          summary={given.join(', ')}
          defaultOpen={!isFilledIn(fields, inputs)}
        >
          <div className="-mx-1 max-h-[35cqh] overflow-y-auto p-1">
            <FieldsForm
              fields={fields}
              values={inputs}
              showMissing={incompleteTries > 0}
              onChange={(values) => chatStore.setState({ inputs: values })}
            />
          </div>
        </Fold>
      )}
      {isWaiting && text.trim() && <Hint>{t('heldBack')}</Hint>}
      {files.length > 0 && !blocked && <UnreadFiles files={files} />}
      <MessageBox
        ref={messageBox}
        text={text}
        attachments={attachments}
        placeholder={t(isWaiting ? 'answerAbove' : 'placeholder')}
        canSend={canSend(text, files)}
        onChange={(typed) => chatStore.setState({ text: typed })}
        onSend={() => send(text)}
        onStop={run && (() => run.abort.abort())}
      />
    </div>
  );
}

/** Why no message can be sent, if that is so. */
function Obstacle(): ReactNode {
  const { program, problems } = useStore(analysisStore);
  const blocking = problems.filter(({ warning }) => !warning);
  const [first] = blocking;
  if (!first) return takesMessages(program.main) ? null : <Notice>{t('noEntry')}</Notice>;
  const show = (
    <Button size="sm" onClick={() => reveal(first.nodeId, first.at)}>
      {t('showProblem')}
    </Button>
  );
  return (
    <Notice tone="warning" title={t('problems', { count: blocking.length })} action={show}>
      {[program.main.node(first.nodeId).node.name, describeFailure(first.failure)].join(' · ')}
    </Notice>
  );
}
