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
import type { Tone } from '../../ui/badge.tsx';
import { t } from './messages.ts';

export type State = Status | 'running' | 'warned' | 'interrupted';

/** How each state looks, on a card, in the trace and in a badge. */
export const marks: Record<State, [icon: LucideIcon, colour: string, tone: Tone]> = {
  running: [LoaderCircle, 'text-accent', 'accent'],
  succeeded: [Check, 'text-success', 'success'],
  warned: [TriangleAlert, 'text-warning', 'warning'],
  failed: [CircleX, 'text-danger', 'danger'],
  skipped: [CircleSlash, 'text-faint', 'neutral'],
  cancelled: [Square, 'fill-current p-0.5 text-faint', 'neutral'],
  waiting: [Hourglass, 'text-warning', 'warning'],
  interrupted: [Unplug, 'text-warning', 'warning'],
};

export function stateOf({ ending, warnings }: SpanRecord, live: boolean): State {
  if (!ending) return live ? 'running' : 'interrupted';
  return ending.status === 'succeeded' && warnings.length > 0 ? 'warned' : ending.status;
}

export function StateIcon({ state }: { state: State }): ReactNode {
  const [Icon, colour] = marks[state];
  return <Icon role="img" aria-label={t(state)} className={state === 'running' ? `animate-spin ${colour}` : colour} />;
}
