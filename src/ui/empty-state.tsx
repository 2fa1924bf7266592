import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
  className?: string;
}

export function EmptyState({ icon: Icon, title, action, children, className = '' }: EmptyStateProps): ReactNode {
  return (
    <div className={`flex flex-col items-center justify-center gap-1 px-6 py-8 text-center ${className}`}>
      {Icon && <Icon className="mb-2 size-9 rounded-lg bg-hover p-2.5 text-muted" />}
      <div className="font-medium">{title}</div>
      {children && <div className="max-w-xs text-sm text-balance text-faint">{children}</div>}
      {action && <div className="mt-3 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}
