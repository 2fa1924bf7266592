import { ChevronRight } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';

interface SectionProps {
  title: string;
  /** Opens the section, also when it becomes true later. Becoming false does not close it. */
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
  const details = useRef<HTMLDetailsElement>(null);
  const [startsOpen] = useState(defaultOpen);
  useEffect(() => {
    if (defaultOpen && details.current) details.current.open = true;
  }, [defaultOpen]);
  return (
    <div className={`relative border-b last:border-b-0 ${className}`}>
      <details ref={details} open={startsOpen}>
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
