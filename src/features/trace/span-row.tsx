import { ChevronRight, RotateCw, Workflow, Wrench } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { SpanRecord } from '../../core/engine/trace.ts';
import { KindIcon } from '../../nodes/kind-icon.tsx';
import { familyOf } from '../../nodes/views.ts';
import { Badge } from '../../ui/badge.tsx';
import { formatDuration } from '../../ui/format.ts';
import type { PageRun } from '../../workspace/runs/store.ts';
import { SourceBadge } from './badges.tsx';
import { describeTokens, useCost } from './cost.ts';
import { useSpan } from './live.ts';
import { t } from './messages.ts';
import { linesOf, notePx, Notes } from './notes.tsx';
import { timeToFirstToken, titleOf } from './spans.ts';
import { StateIcon, stateOf } from './status.tsx';

/** The stretch of time that the waterfall covers. */
export interface Scale {
  from: number;
  to: number;
}

interface SpanRowProps {
  run: PageRun;
  spanKey: string;
  depth: number;
  open: boolean | undefined;
  live: boolean;
  scale: Scale | undefined;
  onToggle: (key: string, open: boolean) => void;
}

const titlePx = 24;
const indentPx = 12;
const deepestIndent = 10;

/** Known without drawing it, so that any of 10,000 rows can be scrolled to exactly. */
export function rowHeight(span: SpanRecord): number {
  return titlePx + notePx * linesOf(span).length;
}

export const SpanRow = memo(function SpanRow({
  run,
  spanKey,
  depth,
  open,
  live,
  scale,
  onToggle,
}: SpanRowProps): ReactNode {
  const span = useSpan(run, spanKey)!;
  const { subject, startedAt, endedAt, usage, progress } = span;
  const firstToken = timeToFirstToken(span);
  const state = stateOf(span, live);
  const Icon = subject.role === 'iteration' ? RotateCw : subject.role === 'flow' ? Workflow : Wrench;
  const figures = [
    firstToken !== undefined && t('firstTokenAfter', { time: formatDuration(firstToken) }),
    describeTokens(usage),
    useCost(run, span),
  ].filter(Boolean);
  return (
    <div className="flex pr-2" style={{ paddingLeft: Math.min(depth, deepestIndent) * indentPx }}>
      <span
        className="flex h-6 w-5 shrink-0 items-center justify-center text-faint"
        data-toggle
        onClick={(event) => {
          if (open === undefined) return;
          event.stopPropagation();
          onToggle(spanKey, !open);
        }}
      >
        {open !== undefined && <ChevronRight className={`size-3 ${open ? 'rotate-90' : ''}`} />}
      </span>
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-1.5 text-sm" style={{ height: titlePx }}>
          {subject.kind ? <KindIcon kind={subject.kind} /> : <Icon className="text-muted" />}
          <span
            className={`truncate ${state === 'skipped' ? 'text-faint' : subject.role === 'iteration' ? '' : 'font-medium'}`}
          >
            {titleOf(span)}
          </span>
          {progress && progress.unit !== 'iterations' && <Badge>{`${progress.done}/${progress.total}`}</Badge>}
          <SourceBadge span={span} />
          <span className="min-w-0 flex-1 truncate text-xs text-faint tabular-nums">
            {figures.toReversed().join(' · ')}
          </span>
          {endedAt !== undefined && state !== 'skipped' && (
            <span className="shrink-0 text-xs text-faint tabular-nums">{formatDuration(endedAt - startedAt)}</span>
          )}
          <StateIcon state={state} />
          {scale && <Bar span={span} scale={scale} />}
        </div>
        <Notes span={span} running={state === 'running'} />
      </div>
    </div>
  );
});

/** The wait for the first token is the paler part. */
function Bar({ span, scale: { from, to } }: { span: SpanRecord; scale: Scale }): ReactNode {
  const { startedAt, endedAt = to, firstTokenAt, ending, subject } = span;
  const share = (ms: number): string => `${Math.max(0, Math.min(100, (100 * ms) / (to - from || 1)))}%`;
  const colour = ending?.status === 'failed' ? 'bg-danger' : 'bg-family';
  const family = subject.role === 'iteration' ? 'ai' : familyOf(subject.kind ?? '');
  return (
    <span
      data-family={family}
      className="flex h-2 w-[18cqw] shrink-0 overflow-hidden rounded-xs bg-hover @lg:w-[35cqw]"
    >
      <span style={{ width: share(startedAt - from) }} />
      {firstTokenAt !== undefined && (
        <span className={`${colour} opacity-35`} style={{ width: share(firstTokenAt - startedAt) }} />
      )}
      {ending?.status !== 'skipped' && (
        <span className={`min-w-0.5 ${colour}`} style={{ width: share(endedAt - (firstTokenAt ?? startedAt)) }} />
      )}
    </span>
  );
}
