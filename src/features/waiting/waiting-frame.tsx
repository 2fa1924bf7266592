import { Hand, MessageCircleQuestion } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { t } from './messages.ts';
import type { FormParts } from './waiting-form.tsx';

interface FrameProps extends FormParts {
  /** How many others wait after it. */
  more: number;
  /** It is one of several on show, and so takes neither the view nor the focus. */
  isListed?: boolean;
}

/** A form as a card. */
export function WaitingFrame({ title, summary, form, buttons, isQuestion, more, isListed }: FrameProps): ReactNode {
  const [card, setCard] = useState<HTMLElement | null>(null);
  useEffect(() => {
    if (!card || isListed) return;
    card.scrollIntoView({ block: 'start' });
    // Answering the form before this one leaves the focus nowhere. Someone who is typing keeps it.
    if (document.activeElement === document.body) card.focus({ preventScroll: true });
  }, [card, isListed]);
  return (
    <div
      ref={setCard}
      role="group"
      aria-label={title}
      tabIndex={-1}
      data-waiting
      className="-scroll-mt-13 overflow-clip rounded-xl border border-line-strong bg-surface shadow-card outline-none"
    >
      <div className={`sticky top-0 z-10 px-3 py-1.5 ${isQuestion ? 'bg-accent-soft' : 'bg-warning-soft'}`}>
        <div role="alert" className="flex items-center gap-2">
          {isQuestion ? <MessageCircleQuestion className="text-accent" /> : <Hand className="text-warning" />}
          <span className="min-w-0 flex-1 font-semibold wrap-anywhere">{title}</span>
          {more > 0 && <span className="shrink-0 text-xs text-muted">{t('moreShort', { count: more })}</span>}
        </div>
        {summary}
      </div>
      <div className="flex flex-col gap-3 p-3">{form}</div>
      <div className="sticky bottom-0 z-10 flex flex-wrap justify-end gap-2 border-t bg-surface px-2 py-1.5">
        {buttons}
      </div>
    </div>
  );
}
