import {
  Check,
  CircleSlash,
  CircleX,
  Hourglass,
  LoaderCircle,
  Square,
  TriangleAlert,
  Unplug,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status } from '../../core/engine/events.ts';
import type { SpanRecord } from '../../core/engine/trace.ts';
import { t } from './messages.ts';

export type State = Status | 'running' | 'warned' | 'interrupted';

const marks: Record<State, [LucideIcon, string]> = {
  running: [LoaderCircle, 'animate-spin text-accent'],
  succeeded: [Check, 'text-success'],
  warned: [TriangleAlert, 'text-warning'],
  failed: [CircleX, 'text-danger'],
  skipped: [CircleSlash, 'text-faint'],
  cancelled: [Square, 'fill-current p-0.5 text-faint'],
  waiting: [Hourglass, 'text-warning'],
  interrupted: [Unplug, 'text-warning'],
};

export function stateOf({ ending, warnings }: SpanRecord, live: boolean): State {
  if (!ending) return live ? 'running' : 'interrupted';
  return ending.status === 'succeeded' && warnings.length > 0 ? 'warned' : ending.status;
}

export function StateIcon({ state }: { state: State }): ReactNode {
  const [Icon, colour] = marks[state];
  return <Icon role="img" aria-label={t(state)} className={colour} />;
}
