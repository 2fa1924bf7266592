import {
  ArrowRight,
  Brain,
  CircleX,
  CornerDownLeft,
  Info,
  MessageSquareText,
  Scissors,
  Terminal,
  Timer,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { SpanRecord } from '../../core/engine/trace.ts';
import type { Json } from '../../core/json.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { kinds } from '../../nodes/kinds.ts';
import { formatDuration } from '../../ui/format.ts';
import { useNow } from './live.ts';
import { t } from './messages.ts';

const noteLength = 200;
const mostLines = 3;
const previews = new WeakMap<object, string>();

/** The start of a value. A result may be megabytes long, and its row is drawn many times. */
function preview(value: Json): string {
  if (typeof value !== 'object' || value === null) return String(value).slice(0, noteLength);
  if (!previews.has(value)) {
    let room = noteLength;
    const start = JSON.stringify(value, (_key, part: Json) => {
      if (room-- < 0) return undefined;
      return typeof part === 'string' || Array.isArray(part) ? part.slice(0, noteLength) : part;
    });
    previews.set(value, start.slice(0, noteLength));
  }
  return previews.get(value)!;
}

interface NoteProps {
  icon: LucideIcon;
  label?: string;
  className?: string;
  children: ReactNode;
}

function Note({ icon: Icon, label, className = 'text-muted', children }: NoteProps): ReactNode {
  return (
    <div className={`flex h-[18px] items-center gap-1.5 text-xs ${className}`} title={label}>
      <Icon className="mx-px size-3 opacity-70" role={label && 'img'} aria-label={label} />
      <span className="truncate">{children}</span>
    </div>
  );
}

type Wait = SpanRecord['waits'][number];

/** Counts down while the wait lasts. A request that was adjusted goes again at once, so only its cause is told. */
export function WaitText({ wait: { at, ms, cause }, live }: { wait: Wait; live: boolean }): ReactNode {
  const seconds = Math.ceil((at + ms - Math.max(at, useNow(live && ms > 0))) / 1000);
  if (ms === 0) return describeFailure(cause);
  return live && seconds > 0
    ? t('retryIn', { seconds, cause: describeFailure(cause) })
    : t('retried', { time: formatDuration(ms), cause: describeFailure(cause) });
}

/** What happened in a span, a line each. `SpanDetails` has the whole of it. */
export function Notes({ span, running }: { span: SpanRecord; running: boolean }): ReactNode {
  const { subject, inputs, ending, reasoning, text, logs, waits, warnings, trimmed, children } = span;
  const called = subject.role === 'tool' || subject.role === 'item';
  const code = 'font-mono text-muted';
  return (
    <>
      {trimmed && <Note icon={Scissors}>{t('dropped', { count: trimmed.length })}</Note>}
      {waits.slice(-mostLines).map((wait, index) => (
        <Note
          key={`${wait.at} ${index}`}
          icon={wait.ms ? Timer : Info}
          className={wait.ms ? 'text-warning' : undefined}
        >
          <WaitText wait={wait} live={running} />
        </Note>
      ))}
      {reasoning && (
        <Note icon={Brain} label={t('reasoning')}>
          {running && !text ? reasoning.slice(-50) : preview(reasoning)}
        </Note>
      )}
      {text.length > 0 && (children.length > 0 || ending?.status !== 'succeeded') && (
        <Note icon={MessageSquareText} label={t('text')}>
          {preview(text)}
        </Note>
      )}
      {called && inputs && (
        <Note icon={ArrowRight} label={t('arguments')} className={code}>
          {preview(inputs)}
        </Note>
      )}
      {logs.slice(0, mostLines).map((log, index) => (
        <Note key={index} icon={Terminal} label={t('console')} className={code}>
          {preview(log.text)}
        </Note>
      ))}
      {logs.length > mostLines && <Note icon={Terminal}>{t('moreLines', { count: logs.length - mostLines })}</Note>}
      {called && ending?.status === 'succeeded' && (
        <Note icon={CornerDownLeft} label={t('result')} className={code}>
          {preview(resultOf(span))}
        </Note>
      )}
      {warnings.map((warning, index) => (
        <Note key={index} icon={TriangleAlert} className="text-warning">
          {describeFailure(warning)}
        </Note>
      ))}
      {ending?.error && (subject.role !== 'iteration' || children.length === 0) && (
        <Note icon={CircleX} className="text-danger">
          {describeFailure(ending.error)}
        </Note>
      )}
    </>
  );
}

/** A call's output without what a model has no use for, such as HTTP headers. */
function resultOf({ subject, ending }: SpanRecord): Json {
  const output = ending?.output ?? null;
  return kinds.get(subject.kind ?? '')?.forModel?.(output) ?? output;
}
