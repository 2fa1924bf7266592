import { useEffect, useState, type ReactNode } from 'react';
import type { EffectContext } from '../../core/engine/host.ts';
import type { Waiting } from '../../core/engine/waiting.ts';
import type { Json } from '../../core/json.ts';
import { rowId, rowsOf, waitingRuns } from '../../storage/waiting.ts';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import { attempt } from '../../workspace/notices.ts';
import type { AnswerDraft } from '../../workspace/waiting/drafts.ts';
import { t } from './messages.ts';
import { StoredForm } from './stored-form.tsx';
import { useWaitingRun } from './use-waiting-run.ts';
import { WaitingForm, type FormParts } from './waiting-form.tsx';

/** Asks for what a stored run waits for. Closing it answers nothing. After a batch's row comes its next one that waits. */
export function WaitingDialog({ id: first, onClose }: { id: string; onClose: () => void }): ReactNode {
  const [id, setId] = useState(first);
  const record = useWaitingRun(id);
  useEffect(() => {
    if (record === null) onClose();
  }, [record, onClose]);
  if (!record) return null;

  const { ownerId, flow, row, asked, waiting } = record;
  function next(): void {
    if (!row) return onClose();
    attempt(async () => {
      const after = rowsOf(await waitingRuns.ids(ownerId)).find((index) => index > row.index);
      if (after === undefined) onClose();
      else setId(rowId(ownerId, after));
    });
  }
  const note = [
    row ? t('rowPaused', { flow: flow.name, number: row.number }) : t('paused', { flow: flow.name }),
    waiting.length > 1 && t('more', { count: waiting.length - 1 }),
  ];
  return (
    <StoredForm key={record.stamp} record={record} onDone={next}>
      {(parts) => <Frame {...parts} note={note.filter(Boolean).join(' ')} asked={asked} onClose={onClose} />}
    </StoredForm>
  );
}

interface AskNowProps {
  flowName: string;
  waiting: Waiting;
  typed: AnswerDraft | undefined;
  context: EffectContext;
  onClose: (answer?: Json) => void;
}

/** The same form for work that is not stored, and so must have its answer now. */
export function AskNowDialog({ flowName, waiting, typed, context, onClose }: AskNowProps): ReactNode {
  const { signal, preview } = context;
  const [draft, setDraft] = useState(typed);
  useEffect(() => {
    const close = (): void => onClose();
    if (signal.aborted) close();
    signal.addEventListener('abort', close);
    return () => signal.removeEventListener('abort', close);
  }, [signal, onClose]);
  return (
    <WaitingForm waiting={waiting} draft={draft} preview={preview} onDraft={setDraft} onAnswer={onClose}>
      {(parts) => <Frame {...parts} note={t('paused', { flow: flowName })} onClose={() => onClose()} />}
    </WaitingForm>
  );
}

interface FrameProps extends FormParts {
  note: string;
  asked?: string;
  onClose: () => void;
}

function Frame({ title, summary, form, buttons, note, asked, onClose }: FrameProps): ReactNode {
  return (
    <Dialog title={title} onClose={onClose} footer={buttons}>
      {/* It may open in the middle of typing, which must neither edit nor answer it. */}
      <div data-autofocus tabIndex={-1} className="text-muted outline-none">
        <p>{note}</p>
        {asked && <p className="truncate text-sm text-faint">{t('input', { asked })}</p>}
      </div>
      {summary}
      {form}
    </Dialog>
  );
}
