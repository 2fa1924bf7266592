import { ArrowDown, MessageSquare } from 'lucide-react';
import { startTransition, useEffect, useRef, useState, type ReactNode, type UIEvent } from 'react';
import { useStore } from 'zustand';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { analysisStore } from '../../workspace/analysis.ts';
import { messageField } from '../../workspace/chat/message-fields.ts';
import type { Transcript } from '../../workspace/chat/transcript.ts';
import { t } from './messages.ts';
import { Turn } from './turn.tsx';

const turnsPerPage = 8;
const nearPx = 300;

/** The latest turns, with earlier ones added a page at a time as the user scrolls up to them. */
export function TurnList({ transcript }: { transcript: Transcript }): ReactNode {
  const turns = useStore(transcript.store, (state) => state.turns);
  const sending = useStore(transcript.store, (state) => state.sending);
  const field = useStore(analysisStore, ({ program }) => messageField(program.main)?.name);
  const scroller = useRef<HTMLDivElement>(null);
  const [count, setCount] = useState(turnsPerPage);
  const [away, setAway] = useState(false);
  const showMore = (): void => startTransition(() => setCount(count + turnsPerPage));
  const toLatest = (): void => scroller.current?.scrollTo({ top: 0 });
  useEffect(() => {
    // Scrolling forces a layout, so it waits for the next frame, which needs one anyway.
    if (sending) requestAnimationFrame(() => scroller.current?.scrollTo({ top: 0 }));
  }, [sending]);

  if (!turns) return <div className="flex-1" />;
  if (turns.length === 0)
    return (
      <EmptyState icon={MessageSquare} title={t('empty')} className="min-h-0 flex-1 overflow-hidden">
        {t('emptyHint')} {field && t('fillsField', { field })}
      </EmptyState>
    );

  const hasEarlier = turns.length > count;
  function onScroll({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: UIEvent): void {
    setAway(scrollTop < -nearPx);
    if (scrollTop >= 0 && sending) setCount(turnsPerPage);
    if (hasEarlier && scrollTop < 0 && scrollHeight - clientHeight + scrollTop < nearPx) showMore();
  }
  return (
    <div className="group/turns relative flex min-h-0 flex-1 flex-col">
      {/* A reversed column scrolls from its end, so the browser itself follows a growing answer.
          The scroll padding keeps a focused box clear of a waiting form's sticky title and buttons. */}
      <div
        ref={scroller}
        role="region"
        aria-label={t('conversation')}
        className="absolute inset-0 flex flex-col-reverse overflow-y-auto contain-strict has-data-waiting:scroll-pt-14 has-data-waiting:scroll-pb-18"
        onScroll={onScroll}
      >
        <div className="flex shrink-0 grow flex-col py-0.5">
          {hasEarlier && (
            <Button size="sm" variant="ghost" className="self-center [overflow-anchor:none]" onClick={showMore}>
              {t('earlier')}
            </Button>
          )}
          {turns.slice(-count).map((turn) => (
            <Turn key={turn.id} transcript={transcript} turn={turn} isLast={turn === turns.at(-1)} />
          ))}
        </div>
      </div>
      {away && (
        <div className="absolute bottom-1.5 left-1/2 -translate-x-1/2 rounded-md shadow-float group-has-data-waiting/turns:left-9">
          <IconButton variant="secondary" icon={ArrowDown} label={t('latest')} onClick={toLatest} />
        </div>
      )}
      <span aria-live="polite" className="sr-only">
        {turns.at(-1)?.status === 'succeeded' && t('answered')}
      </span>
    </div>
  );
}
