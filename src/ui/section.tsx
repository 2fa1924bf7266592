import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';

interface SectionProps {
  title: string;
  defaultOpen?: boolean;
  badge?: ReactNode;
  /** Controls at the far end of the title's line. */
  action?: ReactNode;
  children: ReactNode;
  className?: string;
}

export function Section({
  title,
  defaultOpen = true,
  badge,
  action,
  children,
  className = '',
}: SectionProps): ReactNode {
  return (
    <div className={`relative border-b last:border-b-0 ${className}`}>
      <details open={defaultOpen}>
        <summary className="flex h-9 list-none items-center gap-1.5 px-3 font-medium -outline-offset-2 select-none">
          <ChevronRight className="text-faint transition-transform [[open]>summary>&]:rotate-90" />
          {title}
          {badge}
        </summary>
        <div className="flex flex-col gap-3 px-3 pb-3">{children}</div>
      </details>
      {action && <div className="absolute top-0 right-2 flex h-9 items-center gap-1">{action}</div>}
    </div>
  );
}
