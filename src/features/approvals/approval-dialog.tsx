import { Hand, Square } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Approval, ApprovalRequest, EffectContext } from '../../core/engine/host.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import { stopRuns } from '../../workspace/runs/store.ts';
import { openOverlay } from '../editor/index.ts';
import { ApprovalForm } from './approval-form.tsx';
import { EffectSummary } from './effect-view.tsx';
import { t } from './messages.ts';
import { updateWaiting, useWaiting, waitForAnswer } from './waiting.ts';

let isMounted = false;

export function askApproval(file: FlowFile, request: ApprovalRequest, context: EffectContext): Promise<Approval> {
  // It stays mounted from now on. It is not loaded on demand: if that failed, a run would wait without anyone being asked.
  if (!isMounted) void openOverlay(async () => ApprovalDialog, {});
  isMounted = true;
  return waitForAnswer(file, request, context);
}

/** Asks for whatever the chat does not. Closing it answers nothing: it leaves a button, so that the trace can be read first. */
function ApprovalDialog(_props: { onClose: () => void }): ReactNode {
  const { queue, inChat } = useWaiting();
  const [reopened, setReopened] = useState<number>();
  const [first, ...others] = queue.filter(({ file }) => !inChat.includes(file));
  if (!first) return null;
  const title = t('approveTitle', { tool: first.request.tool });
  if (first.seen && reopened !== first.id)
    return (
      <aside aria-label={title} className="fixed top-14 left-1/2 z-40 -translate-x-1/2">
        <Button variant="primary" icon={Hand} className="shadow-float" onClick={() => setReopened(first.id)}>
          {t('waiting', { count: others.length + 1 })}
        </Button>
      </aside>
    );

  const putAside = (): void => (updateWaiting(first.id, { seen: true }), setReopened(undefined));
  const stop = (
    <Button variant="ghost" icon={Square} className="mr-auto" onClick={stopRuns}>
      {t('stop')}
    </Button>
  );
  return (
    <ApprovalForm key={first.id} waiting={first}>
      {(form, buttons, effect) => (
        <Dialog
          title={title}
          onClose={putAside}
          footer={
            <>
              {stop}
              {buttons}
            </>
          }
        >
          {/* It may open in the middle of typing, which must neither edit nor answer it. */}
          <p data-autofocus tabIndex={-1} className="text-muted outline-none">
            {t('paused', { flow: first.file.flows[0].name })} {others.length > 0 && t('more', { count: others.length })}
          </p>
          {effect && <EffectSummary effect={effect} />}
          {form}
        </Dialog>
      )}
    </ApprovalForm>
  );
}
