import { Hourglass, LoaderCircle } from 'lucide-react';
import { Fragment, useState, type ReactNode } from 'react';
import type { Waiting } from '../core/engine/waiting.ts';
import type { Failure } from '../core/failure.ts';
import { filesIn } from '../core/files/file.ts';
import { Sources, OutputView } from '../features/trace/index.ts';
import { describeAnswer, WaitingForm, WaitingFrame } from '../features/waiting/index.ts';
import { describeFailure } from '../i18n/messages.ts';
import type { ServedWaiting } from '../runtime/app/wire.ts';
import { tryStorage } from '../storage/preferences.ts';
import { Bubble } from '../ui/chat/bubble.tsx';
import { Button } from '../ui/controls/button.tsx';
import { CopyButton } from '../ui/controls/copy-button.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { Notice } from '../ui/notice.tsx';
import type { AnswerDraft } from '../workspace/waiting/drafts.ts';
import { t } from './messages.ts';
import type { Session, ShownRun } from './session.ts';

/** A browser that blocks third-party cookies also keeps storage from the bubble's frame. */
const remembersVisitor = tryStorage(() => localStorage.length) !== undefined;

interface RunProps {
  session: Session;
  run: ShownRun;
}

export function Refusal({ session, failure }: { session: Session; failure: Failure }): ReactNode {
  const { FailureNotice } = session.backend;
  if (FailureNotice) return <FailureNotice failure={failure} />;
  return (
    <Notice tone="danger">
      <span className="whitespace-pre-wrap">{describeFailure(failure)}</span>
    </Notice>
  );
}

/** All that came of a message or a form: the questions on the way, and the answer, or why there is none. */
export function Outcome({ session, run }: RunProps): ReactNode {
  const { status, answer, draft, error, exchanges = [] } = run;
  // Of an earlier turn, only the text may be known.
  const known = run.output ?? (answer === undefined ? undefined : { text: answer });
  const output = status === 'succeeded' ? known : undefined;
  const canCopy = output && filesIn(output).length === 0 && Object.keys(output).length > 0;
  return (
    <>
      {exchanges.map((exchange, index) => (
        <Fragment key={index}>
          <Markdown text={exchange.question} />
          <Bubble text={describeAnswer(exchange.answer)} files={filesIn(exchange.answer)} />
        </Fragment>
      ))}
      <div
        role="article"
        aria-label={t('answer')}
        aria-busy={status === 'running'}
        className="flex flex-col gap-2 empty:hidden"
      >
        <OutputView output={output} draft={draft} />
        {status === 'running' && !draft && (
          <p className="flex items-center gap-1.5 text-faint">
            <LoaderCircle className="animate-spin" />
            {t('running')}
          </p>
        )}
        {status === 'failed' && error && <Refusal session={session} failure={error} />}
        {(status === 'cancelled' || status === 'interrupted' || (status === 'failed' && !error)) && (
          <p className="text-faint">{t(status)}</p>
        )}
        <Sources chunks={run.sources ?? []} />
        {canCopy && (
          <CopyButton
            className="-ml-1 self-start"
            label={t('copy')}
            text={() => answer ?? JSON.stringify(output, null, 2)}
          />
        )}
      </div>
      <Waits session={session} run={run} />
    </>
  );
}

/** A visitor is told only that an approval is pending. */
export const canAnswer = (waiting: ServedWaiting): waiting is Waiting =>
  waiting.type === 'question' || 'tool' in waiting;

function Waits({ session, run }: RunProps): ReactNode {
  // By what is waited for, so that an answer which is refused is still there to be corrected.
  const [drafts, setDrafts] = useState<Record<string, AnswerDraft>>({});
  if (run.status !== 'waiting') return null;
  const open = run.waiting?.filter(canAnswer) ?? [];
  const waiting = open.find(({ problem }) => problem) ?? open[0];
  const cancel = (
    <Button variant="ghost" className="mr-auto" onClick={() => void session.stop()}>
      {t('cancel')}
    </Button>
  );
  if (!waiting)
    return (
      <div role="status" className="flex items-start gap-2.5 rounded-xl border bg-subtle py-2.5 pr-1.5 pl-3">
        <Hourglass className="mt-0.75 text-warning" />
        <div className="min-w-0 flex-1">
          <div className="font-medium">{t('pending')}</div>
          <p className="text-sm text-muted">{t(remembersVisitor ? 'pendingHint' : 'pendingHintUnkept')}</p>
        </div>
        {cancel}
      </div>
    );
  return (
    <WaitingForm
      key={waiting.id}
      waiting={waiting}
      draft={drafts[waiting.id]}
      preview={undefined}
      onDraft={(draft) => setDrafts({ ...drafts, [waiting.id]: draft })}
      onAnswer={(answer) => void session.answer(run, waiting, answer)}
    >
      {(parts) => (
        <WaitingFrame
          {...parts}
          more={open.length - 1}
          buttons={
            <>
              {cancel}
              {parts.buttons}
            </>
          }
        />
      )}
    </WaitingForm>
  );
}

/** Tells a screen reader how the latest run stands. Reading out a growing answer would drown all else. */
export function Announcer({ run }: { run: ShownRun | undefined }): ReactNode {
  const status = run?.status;
  return (
    <span aria-live="polite" className="sr-only">
      {(status === 'running' || status === 'succeeded' || status === 'cancelled') && t(status)}
    </span>
  );
}
