import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { EffectContext } from '../../core/engine/host.ts';
import { own, type JsonObject } from '../../core/json.ts';
import type { WaitingRecord } from '../../storage/waiting.ts';
import { Button } from '../../ui/controls/button.tsx';
import { attempt } from '../../workspace/notices.ts';
import { answerWaiting, cancelWaiting } from '../../workspace/waiting/answer.ts';
import { draftsStore, keepDraft } from '../../workspace/waiting/drafts.ts';
import { openPreview } from '../../workspace/waiting/preview.ts';
import { t } from './messages.ts';
import { WaitingForm, type WaitingFormProps } from './waiting-form.tsx';

interface StoredFormProps extends Pick<WaitingFormProps, 'children'> {
  record: WaitingRecord;
  /** It has been answered or cancelled here. */
  onDone?: () => void;
}

/** The form for the first thing that a stored run waits for. An answer that was refused comes before the others. */
export function StoredForm({ record, onDone, children }: StoredFormProps): ReactNode {
  const waiting = record.waiting.find(({ problem }) => problem) ?? record.waiting[0]!;
  const draft = useStore(draftsStore, (drafts) => own(drafts[record.id] ?? {}, waiting.id));
  const preview = usePreviewOf(record, waiting.id);
  const isSent = useRef(false);
  function send(work: () => Promise<void>): void {
    if (isSent.current) return;
    isSent.current = true;
    onDone?.();
    attempt(() => work().finally(() => (isSent.current = false)));
  }
  const cancel = (
    <Button variant="ghost" className="mr-auto" onClick={() => send(() => cancelWaiting(record))}>
      {t(record.row ? 'cancelRow' : 'cancelRun')}
    </Button>
  );
  return (
    <WaitingForm
      waiting={waiting}
      draft={draft}
      preview={preview}
      onDraft={(next) => keepDraft(record.id, waiting.id, next)}
      onAnswer={(answer) => send(() => answerWaiting(record, { [waiting.id]: answer }))}
    >
      {(parts) =>
        children({
          ...parts,
          buttons: (
            <>
              {cancel}
              {parts.buttons}
            </>
          ),
        })
      }
    </WaitingForm>
  );
}

/** The run is played back only once its arguments are edited, and let go with the form. */
function usePreviewOf(given: WaitingRecord, id: string): EffectContext['preview'] {
  const [record] = useState(given);
  const held = useRef<{ abort: AbortController; opening: ReturnType<typeof openPreview> }>(undefined);
  useEffect(
    () => () => {
      held.current?.abort.abort();
      held.current = undefined;
    },
    [],
  );
  return useMemo(
    () => async (edited: JsonObject) => {
      const abort = new AbortController();
      held.current ??= { abort, opening: openPreview(record, id, abort.signal) };
      return (await held.current.opening)?.(edited);
    },
    [record, id],
  );
}
