import { MessageSquare } from 'lucide-react';
import { memo, useEffect, useRef, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { describeValue } from '../core/files/file.ts';
import { own } from '../core/json.ts';
import { FieldsForm, isFilledIn } from '../features/forms/index.ts';
import { Fold } from '../features/trace/index.ts';
import { Bubble } from '../ui/chat/bubble.tsx';
import { MessageBox } from '../ui/chat/message-box.tsx';
import { DropCover } from '../ui/files/attachments.tsx';
import { useAttachments, useIsAdding } from '../ui/files/use-attachments.ts';
import { Markdown } from '../ui/markdown.tsx';
import { t } from './messages.ts';
import { Announcer, canAnswer, Outcome, Refusal } from './outcome.tsx';
import { Loading } from './screens.tsx';
import { isBusy, type Session, type ShownRun } from './session.ts';

const column = 'mx-auto flex w-full max-w-160 flex-col px-3.5';

export function Chat({ session }: { session: Session }): ReactNode {
  const { store, backend } = session;
  const { runs, text, inputs, attachments: files, refusal } = useStore(store);
  const { fields, greeting, description, suggestions } = backend.app;
  const attachments = useAttachments(files, (next) => store.setState({ attachments: next }));
  const [incompleteTries, setIncompleteTries] = useState(0);
  const scroller = useRef<HTMLDivElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  const last = runs?.at(-1);
  const isEmpty = runs?.length === 0;
  const isAdding = useIsAdding();
  const canSend = (message: string): boolean =>
    runs !== undefined && !isBusy(runs) && !isAdding && (message.trim() !== '' || files.length > 0);
  useEffect(() => {
    // On a phone the keyboard would cover the greeting.
    if (isEmpty && matchMedia('(pointer: fine)').matches) box.current?.focus();
  }, [isEmpty]);

  function send(message: string): void {
    if (!canSend(message)) return;
    if (!isFilledIn(fields, inputs)) return setIncompleteTries(incompleteTries + 1);
    void session.send(message);
    scroller.current?.scrollTo({ top: 0 });
  }

  return (
    <main {...attachments.handlers} className="relative flex min-h-0 flex-1 flex-col bg-surface">
      {/* A reversed column scrolls from its end, so the browser itself follows a growing answer. */}
      <div
        ref={scroller}
        role="region"
        aria-label={t('conversation')}
        tabIndex={0}
        className={`flex min-h-0 flex-1 overflow-y-auto -outline-offset-2 has-data-waiting:scroll-pt-14 has-data-waiting:scroll-pb-18 ${isEmpty ? 'flex-col' : 'flex-col-reverse'}`}
      >
        {!runs && <Loading />}
        {isEmpty && (
          <div className={`${column} my-auto gap-4 py-6`}>
            <MessageSquare className="size-10 rounded-xl bg-accent-soft p-2.5 text-accent" />
            <Markdown className="text-lg" text={greeting || description || t('hello')} />
            {suggestions.length > 0 && (
              <div role="group" aria-label={t('suggestions')} className="grid gap-2 sm:grid-cols-2">
                {suggestions.map((suggestion, index) => (
                  <button
                    key={index}
                    type="button"
                    className="rounded-xl border px-3 py-2 text-left wrap-anywhere text-muted transition-colors hover:bg-subtle hover:text-ink"
                    onClick={() => send(suggestion)}
                  >
                    {suggestion}
                  </button>
                ))}
              </div>
            )}
          </div>
        )}
        {last && (
          <div className={`${column} shrink-0 grow gap-3 py-4`}>
            {greeting && <Markdown text={greeting} />}
            {runs?.map((run) => (
              <Turn key={run.key} session={session} run={run} />
            ))}
          </div>
        )}
      </div>
      <div className={`${column} shrink-0 gap-2 pt-1 pb-3.5`}>
        {refusal && <Refusal session={session} failure={refusal} />}
        {fields.length > 0 && (
          <Fold
            key={incompleteTries}
            title={t('details')}
            summary={fields
              .map(({ name, default: fallback }) => describeValue(own(inputs, name) ?? fallback) || name)
              .join(', ')}
            defaultOpen={!isFilledIn(fields, inputs)}
          >
            <div className="-mx-1 max-h-[35dvh] overflow-y-auto p-1">
              <FieldsForm
                fields={fields}
                values={inputs}
                showMissing={incompleteTries > 0}
                onChange={(values) => store.setState({ inputs: values })}
              />
            </div>
          </Fold>
        )}
        <MessageBox
          ref={box}
          text={text}
          attachments={attachments}
          placeholder={t(
            last?.status !== 'waiting' ? 'placeholder' : last.waiting?.some(canAnswer) ? 'answerAbove' : 'pending',
          )}
          canSend={canSend(text)}
          onChange={(typed) => store.setState({ text: typed })}
          onSend={() => send(text)}
          onStop={last?.status === 'running' ? () => void session.stop() : undefined}
        />
      </div>
      <DropCover attachments={attachments} />
      <Announcer run={last} />
    </main>
  );
}

const Turn = memo(function Turn({ session, run }: { session: Session; run: ShownRun }): ReactNode {
  const { message, files } = run;
  return (
    <div className="flex flex-col gap-3">
      <div role="article" aria-label={t('you')} className="flex flex-col items-end gap-1.5">
        <Bubble text={message} files={files} />
      </div>
      <Outcome session={session} run={run} />
    </div>
  );
});
