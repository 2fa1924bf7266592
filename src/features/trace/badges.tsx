import {
  CircleCheck,
  CircleMinus,
  CircleStop,
  CircleX,
  History,
  Hourglass,
  LoaderCircle,
  Pencil,
  Pin,
  Unplug,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { SpanRecord } from '../../core/engine/trace.ts';
import { Badge } from '../../ui/badge.tsx';
import { t } from './debugger-messages.ts';
import { t as traceText } from './messages.ts';

const looks = {
  running: { tone: 'accent', icon: LoaderCircle },
  succeeded: { tone: 'success', icon: CircleCheck },
  failed: { tone: 'danger', icon: CircleX },
  cancelled: { tone: 'neutral', icon: CircleStop },
  skipped: { tone: 'neutral', icon: CircleMinus },
  interrupted: { tone: 'warning', icon: Unplug },
  waiting: { tone: 'warning', icon: Hourglass },
} as const;

export function StatusBadge({ status }: { status: keyof typeof looks }): ReactNode {
  return <Badge {...looks[status]}>{traceText(status)}</Badge>;
}

/** Where a span's result came from, if it was not worked out in this run. */
export function SourceBadge({ span: { ending, subject } }: { span: SpanRecord }): ReactNode {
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
