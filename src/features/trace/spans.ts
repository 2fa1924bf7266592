import { rootSpan } from '../../core/engine/events.ts';
import type { Log } from '../../core/engine/host.ts';
import { modelResult } from '../../core/engine/kind.ts';
import type { SpanRecord, Trace } from '../../core/engine/trace.ts';
import type { Json } from '../../core/json.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { kinds } from '../../nodes/kinds.ts';
import { t } from './messages.ts';

/** A span, then each one around it. */
export function outward({ spans }: Trace, key: string): SpanRecord[] {
  const chain: SpanRecord[] = [];
  for (let span = spans.get(key); span; span = spans.get(span.parent ?? '')) chain.push(span);
  return chain;
}

export function titleOf({ key, subject: { role, name } }: SpanRecord): string {
  if (role === 'iteration') return t('iteration', { number: name });
  return role === 'item' ? t('item', { name, number: parseInt(key.slice(key.lastIndexOf('/') + 1)) }) : name;
}

/** A span's output without what a model has no use for, such as HTTP headers. */
export function resultOf({ subject, ending }: SpanRecord): Json {
  return modelResult(kinds.get(subject.kind ?? ''), ending?.output ?? null);
}

export function logText({ text, notice }: Log): string {
  return notice ? describeFailure(notice) : text;
}

/** A reused reply has none to speak of. */
export function timeToFirstToken({ startedAt, firstTokenAt, ending }: SpanRecord): number | undefined {
  return firstTokenAt === undefined || ending?.reused ? undefined : firstTokenAt - startedAt;
}

/** The innermost span of the failure that ended the run. Failures that were handled ended before it. */
export function culpritOf(trace: Trace): SpanRecord | undefined {
  const lastFailed = ({ children }: SpanRecord): SpanRecord | undefined =>
    children
      .map((key) => trace.span(key))
      .filter(({ ending }) => ending?.status === 'failed')
      .sort((a, b) => (a.endedAt ?? a.startedAt) - (b.endedAt ?? b.startedAt))
      .at(-1);
  let culprit: SpanRecord | undefined;
  for (let span = trace.spans.get(rootSpan); span && (span = lastFailed(span));) culprit = span;
  return culprit;
}

export interface TreeRow {
  key: string;
  depth: number;
  /** Its place among its siblings, from 1, and their number. */
  place: number;
  siblings: number;
  /** Unset for a span with nothing inside. */
  open: boolean | undefined;
}

/** A long loop starts folded, so that what follows it stays in sight. */
const mostShownUnasked = 50;

export function visibleRows(trace: Trace, toggled: ReadonlyMap<string, boolean>): TreeRow[] {
  const rows: TreeRow[] = [];
  function add(keys: string[], depth: number): void {
    keys.forEach((key, index) => {
      const { children } = trace.span(key);
      const open = children.length > 0 ? (toggled.get(key) ?? children.length <= mostShownUnasked) : undefined;
      rows.push({ key, depth, place: index + 1, siblings: keys.length, open });
      if (open) add(children, depth + 1);
    });
  }
  add(trace.spans.get(rootSpan)?.children ?? [], 0);
  return rows;
}
