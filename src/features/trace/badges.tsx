import { FlaskConical, History, Pencil, Pin } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SpanRecord } from '../../core/engine/trace.ts';
import { Badge } from '../../ui/badge.tsx';
import { t } from './debugger-messages.ts';
import { t as traceText } from './messages.ts';
import { marks, type State } from './status.tsx';

export function StatusBadge({ status }: { status: State }): ReactNode {
  const [icon, , tone] = marks[status];
  return <Badge {...{ icon, tone }}>{traceText(status)}</Badge>;
}

/** Where a span's result came from, if it was not worked out in this run. */
export function SourceBadge({ span: { ending, subject } }: { span: SpanRecord }): ReactNode {
  if (ending?.stubbed) return <Badge icon={FlaskConical}>{traceText('stubbed')}</Badge>;
  if (!ending?.given) return ending?.reused && <Badge icon={History}>{traceText('reused')}</Badge>;
  const isEdit = subject.role === 'tool';
  return (
    <Badge tone="accent" icon={isEdit ? Pencil : Pin}>
      {t(isEdit ? 'edited' : 'pinned')}
    </Badge>
  );
}

export function WayBadge({ way }: { way: string }): ReactNode {
  if (way === 'run') return null;
  return (
    <Badge tone="accent">
      {t(way === 'replay' || way === 'fork' || way === 'resume' ? `way_${way}` : 'way_partial')}
    </Badge>
  );
}
