import { Hand, Square } from 'lucide-react';
import { useEffect, useState, type MouseEvent, type ReactNode } from 'react';
import { useStore, type StoreApi } from 'zustand';
import type { Approval, ApprovalEffect } from '../../core/engine/host.ts';
import { toFailure, type Failure } from '../../core/failure.ts';
import { isObject, tryParseJson } from '../../core/json.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { Button } from '../../ui/controls/button.tsx';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { TextArea } from '../../ui/controls/text-area.tsx';
import { TextInput } from '../../ui/controls/text-input.tsx';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import { stopRuns } from '../../workspace/runs/store.ts';
import { EffectView } from './approval-effect.tsx';
import { t } from './approval-messages.ts';
import { visibleJson } from './approval-text.ts';
import type { Waiting } from './approvals.ts';

/** Closing the dialog answers nothing: it steps aside, so that the trace can be read first. */
export function Approvals({ waiting }: { waiting: StoreApi<Waiting[]>; onClose: () => void }): ReactNode {
  const queue = useStore(waiting);
  const [putAside, setPutAside] = useState<number>();
  const [first] = queue;
  if (!first) return null;
  if (putAside !== first.id)
    return <ApprovalDialog key={first.id} {...first} more={queue.length - 1} onClose={() => setPutAside(first.id)} />;
  return (
    <aside
      aria-label={t('approveTitle', { tool: first.request.tool })}
      className="fixed top-2 left-1/2 z-40 -translate-x-1/2"
    >
      <Button variant="primary" icon={Hand} className="shadow-float" onClick={() => setPutAside(undefined)}>
        {t('waiting', { count: queue.length })}
      </Button>
    </aside>
  );
}

function ApprovalDialog({
  request,
  flowName,
  preview,
  answer,
  more,
  onClose,
}: Waiting & { more: number; onClose: () => void }): ReactNode {
  const asked = visibleJson(request.arguments);
  const [text, setText] = useState(asked);
  const [reason, setReason] = useState('');
  const parsed = tryParseJson(text);
  const edited = isObject(parsed) && visibleJson(parsed) !== asked ? parsed : undefined;
  const { effect, fault, isCurrent } = usePreview(
    request.effect,
    preview,
    isObject(parsed) && !edited ? undefined : text,
  );
  const error = isObject(parsed) ? fault && describeFailure(fault) : t('notObject');
  const fixed = Object.entries(request.inputs).filter(([name]) => !Object.hasOwn(request.arguments, name));
  // The second half of a double click would answer the next call unseen.
  const onAnswer = (approval: Approval) => (event: MouseEvent) => event.detail < 2 && answer(approval);
  return (
    <Dialog
      title={t('approveTitle', { tool: request.tool })}
      onClose={onClose}
      footer={
        <>
          <Button variant="ghost" icon={Square} className="mr-auto" onClick={stopRuns}>
            {t('stop')}
          </Button>
          <Button onClick={onAnswer({ approved: false, reason: reason.trim() || undefined })}>{t('decline')}</Button>
          <Button variant="primary" disabled={!isCurrent} onClick={onAnswer({ approved: true, arguments: edited })}>
            {t(edited ? 'approveEdited' : 'approve')}
          </Button>
        </>
      }
    >
      {/* It may open in the middle of typing, which must neither edit nor answer it. */}
      <p data-autofocus tabIndex={-1} className="text-muted outline-none">
        {t('paused', { flow: flowName })} {more > 0 && t('more', { count: more })}
      </p>
      {effect && <EffectView effect={effect} isStale={!isCurrent} />}
      <FormRow label={t('arguments')} hint={t('editHint')} error={error}>
        <TextArea className="font-mono text-sm" spellCheck={false} value={text} onChange={setText} />
      </FormRow>
      {fixed.length > 0 && (
        <FormRow label={t('fixed')}>
          <TextArea readOnly className="bg-subtle font-mono text-sm" value={visibleJson(Object.fromEntries(fixed))} />
        </FormRow>
      )}
      <FormRow label={t('reason')}>
        <TextInput value={reason} placeholder={t('reasonHint')} onChange={setReason} />
      </FormRow>
    </Dialog>
  );
}

interface Preview {
  effect: ApprovalEffect | undefined;
  fault?: Failure;
  /** The edit that `effect` or `fault` belongs to. */
  edit?: string;
}

/** The effect of the edited arguments. Until it is known, or if they are invalid, the last one stays on show. */
function usePreview(
  proposed: ApprovalEffect | undefined,
  preview: Waiting['preview'],
  edit: string | undefined,
): Preview & { isCurrent: boolean } {
  const [last, setLast] = useState<Preview>({ effect: proposed });
  useEffect(() => {
    const edited = edit && tryParseJson(edit);
    if (!isObject(edited)) return;
    let isLatest = true;
    Promise.resolve(preview?.(edited)).then(
      (effect) => isLatest && setLast({ effect, edit }),
      (error: unknown) => isLatest && setLast(({ effect }) => ({ effect, edit, fault: toFailure(error) })),
    );
    return () => void (isLatest = false);
  }, [preview, edit]);
  if (edit === undefined) return { effect: proposed, isCurrent: true };
  return { ...last, isCurrent: last.edit === edit && !last.fault };
}
