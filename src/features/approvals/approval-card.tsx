import { Hand } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import type { FlowFile } from '../../core/flow/types.ts';
import { ApprovalForm } from './approval-form.tsx';
import { EffectSummary } from './effect-view.tsx';
import { t } from './messages.ts';
import { updateWaiting, useWaiting, type Waiting } from './waiting.ts';

export function useIsWaiting(file: FlowFile | undefined): boolean {
  return useWaiting(({ queue }) => queue.some((waiting) => waiting.file === file));
}

/** Asks in the chat for the approvals of the run of `file`, one after another, for as long as the chat is on screen. */
export function ChatApprovals({ file }: { file: FlowFile }): ReactNode {
  const place = useRef<HTMLDivElement>(null);
  const isShown = useWaiting(({ inChat }) => inChat.includes(file));
  const [first, ...others] = useWaiting(({ queue }) => queue).filter((waiting) => waiting.file === file);
  useEffect(() => {
    const setShown = (shown: boolean): void =>
      useWaiting.setState(({ inChat }) => ({
        inChat: [...inChat.filter((other) => other !== file), ...(shown ? [file] : [])],
      }));
    // A panel that is folded away may stay mounted, but has no width.
    const observer = new ResizeObserver(([entry]) => setShown(Boolean(entry?.contentRect.width)));
    if (place.current) observer.observe(place.current);
    return () => (observer.disconnect(), setShown(false));
  }, [file]);
  return <div ref={place}>{isShown && first && <Card key={first.id} waiting={first} more={others.length} />}</div>;
}

function Card({ waiting, more }: { waiting: Waiting; more: number }): ReactNode {
  const { id, request } = waiting;
  const [card, setCard] = useState<HTMLElement | null>(null);
  useEffect(() => {
    if (!card) return;
    updateWaiting(id, { seen: true });
    card.scrollIntoView({ block: 'start' });
    // Answering the call before this one leaves the focus nowhere. Someone who is typing keeps it.
    if (document.activeElement === document.body) card.focus({ preventScroll: true });
  }, [card, id]);
  const title = t('approveTitle', { tool: request.tool });
  return (
    <ApprovalForm waiting={waiting}>
      {(form, buttons, effect) => (
        <div
          ref={setCard}
          role="group"
          aria-label={title}
          tabIndex={-1}
          data-approval
          className="-scroll-mt-13 overflow-clip rounded-xl border border-line-strong bg-surface shadow-card outline-none"
        >
          <div className="sticky top-0 z-10 bg-warning-soft px-3 py-1.5">
            <div role="alert" className="flex items-center gap-2">
              <Hand className="text-warning" />
              <span className="min-w-0 flex-1 font-semibold wrap-anywhere">{title}</span>
              {more > 0 && <span className="shrink-0 text-xs text-warning">{t('moreShort', { count: more })}</span>}
            </div>
            {effect && <EffectSummary effect={effect} />}
          </div>
          <div className="flex flex-col gap-3 p-3">{form}</div>
          <div className="sticky bottom-0 z-10 flex flex-wrap justify-end gap-2 border-t bg-surface px-3 py-1.5">
            {buttons}
          </div>
        </div>
      )}
    </ApprovalForm>
  );
}
