import type { ReactNode } from 'react';
import { Badge } from '../../ui/badge.tsx';
import { formatCount } from '../../ui/format.ts';

interface StepProps {
  number: number;
  title: string;
  hint: string;
  count?: number;
  actions?: ReactNode;
  children: ReactNode;
}

/** One part of the setup. */
export function Step({ number, title, hint, count, actions, children }: StepProps): ReactNode {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-3 rounded-xl border bg-surface p-4 shadow-card">
      <div className="flex flex-wrap items-start gap-x-3 gap-y-2">
        <span aria-hidden className="grid size-6 place-items-center rounded-md bg-hover font-semibold text-muted">
          {number}
        </span>
        <div className="min-w-48 flex-1">
          <h3 className="flex items-center gap-2 text-lg font-semibold">
            {title}
            {count ? <Badge>{formatCount(count)}</Badge> : null}
          </h3>
          <p className="text-sm text-faint">{hint}</p>
        </div>
        {actions && <div className="flex flex-wrap gap-1.5">{actions}</div>}
      </div>
      {children}
    </section>
  );
}
