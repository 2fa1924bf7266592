import { Hand, Square } from 'lucide-react';
import { useState, type MouseEvent, type ReactNode } from 'react';
import type { Approval } from '../../core/engine/host.ts';
import { isObject, tryParseJson } from '../../core/json.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { FormRow } from '../../ui/form-row.tsx';
import { TextArea } from '../../ui/text-area.tsx';
import { TextInput } from '../../ui/text-input.tsx';
import { stopRuns } from '../runs/actions.ts';
import { useApprovals, type Waiting } from './approvals.ts';
import { t } from './messages.ts';
import { visibleJson } from './visible-json.ts';

/** Closing the dialog answers nothing: it steps aside, so that the trace can be read first. */
export function Approvals(_props: { onClose: () => void }): ReactNode {
  const queue = useApprovals();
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
  answer,
  more,
  onClose,
}: Waiting & { more: number; onClose: () => void }): ReactNode {
  const asked = visibleJson(request.arguments);
  const [text, setText] = useState(asked);
  const [reason, setReason] = useState('');
  const parsed = tryParseJson(text);
  const edited = isObject(parsed) && visibleJson(parsed) !== asked ? parsed : undefined;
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
          <Button
            variant="primary"
            disabled={!isObject(parsed)}
            onClick={onAnswer({ approved: true, arguments: edited })}
          >
            {t(edited ? 'approveEdited' : 'approve')}
          </Button>
        </>
      }
    >
      {/* It may open in the middle of typing, which must neither edit nor answer it. */}
      <p data-autofocus tabIndex={-1} className="text-muted outline-none">
        {t('paused', { flow: flowName })} {more > 0 && t('more', { count: more })}
      </p>
      <FormRow label={t('arguments')} hint={t('editHint')} error={!isObject(parsed) && t('notObject')}>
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
