import { cached } from '../../core/cached.ts';
import {
  ArrowRight,
  Brain,
  CircleX,
  CornerDownLeft,
  Gauge,
  Info,
  MessageSquareText,
  Scissors,
  Terminal,
  Timer,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { describeAdvance, type SpanRecord } from '../../core/engine/trace.ts';
import type { Json } from '../../core/json.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { formatDuration } from '../../ui/format.ts';
import { useNow } from './live.ts';
import { t } from './messages.ts';
import { logText, resultOf } from './spans.ts';

const noteLength = 200;
const mostLines = 3;
const previews = new WeakMap<object, string>();

/** The start of a value. A result may be megabytes long, and its row is drawn many times. */
function preview(value: Json): string {
  if (typeof value !== 'object' || value === null) return String(value).slice(0, noteLength);
  return cached(previews, value, () => {
    let room = noteLength;
    const start = JSON.stringify(value, (_key, part: Json) => {
      if (room-- < 0) return undefined;
      return typeof part === 'string' || Array.isArray(part) ? part.slice(0, noteLength) : part;
    });
    return start.slice(0, noteLength);
  });
}

interface NoteProps {
  icon: LucideIcon;
  label?: string;
  className?: string;
  children: ReactNode;
}

function Note({ icon: Icon, label, className = 'text-muted', children }: NoteProps): ReactNode {
  return (
    <div style={{ height: notePx }} className={`flex items-center gap-1.5 text-xs ${className}`} title={label}>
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

export const notePx = 18;

type Line = (running: boolean) => NoteProps;

const code = 'font-mono text-muted';
const warn = 'text-warning';

/** What happened in a span, a line each. They are worded only when drawn, since every row needs their number. */
export function linesOf(span: SpanRecord): Line[] {
  const { subject, inputs, ending, reasoning, text, logs, waits, warnings, trimmed, advance, children } = span;
  const called = subject.role === 'tool' || subject.role === 'item';
  const succeeded = ending?.status === 'succeeded';
  const lines: Line[] = [];
  if (trimmed) lines.push(() => ({ icon: Scissors, children: t('dropped', { count: trimmed.length }) }));
  for (const wait of waits.slice(-mostLines)) {
    const look = wait.ms ? { icon: Timer, className: warn } : { icon: Info };
    lines.push((running) => ({ ...look, children: <WaitText key={wait.at} wait={wait} live={running} /> }));
  }
  if (reasoning)
    lines.push((running) => ({
      icon: Brain,
      label: t('reasoning'),
      children: running && !text ? reasoning.slice(-50) : preview(reasoning),
    }));
  // The text of a last iteration is the answer, which shows elsewhere.
  if (text && (children.length > 0 || !succeeded))
    lines.push(() => ({ icon: MessageSquareText, label: t('text'), children: preview(text) }));
  if (called && inputs)
    lines.push(() => ({ icon: ArrowRight, label: t('arguments'), className: code, children: preview(inputs) }));
  if (advance) lines.push(() => ({ icon: Gauge, label: t('advance'), children: preview(describeAdvance(advance)) }));
  for (const log of logs.slice(0, mostLines))
    lines.push(() => ({ icon: Terminal, label: t('console'), className: code, children: preview(logText(log)) }));
  if (logs.length > mostLines)
    lines.push(() => ({ icon: Terminal, children: t('moreLines', { count: logs.length - mostLines }) }));
  if (called && succeeded)
    lines.push(() => ({
      icon: CornerDownLeft,
      label: t('result'),
      className: code,
      children: preview(resultOf(span)),
    }));
  for (const warning of warnings)
    lines.push(() => ({ icon: TriangleAlert, className: warn, children: describeFailure(warning) }));
  const error = ending?.error;
  if (error && (subject.role !== 'iteration' || children.length === 0))
    lines.push(() => ({ icon: CircleX, className: 'text-danger', children: describeFailure(error) }));
  return lines;
}

export function Notes({ span, running }: { span: SpanRecord; running: boolean }): ReactNode {
  return linesOf(span).map((line, index) => <Note key={index} {...line(running)} />);
}
