import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { toneClasses } from './badge.tsx';

const icons = {
  neutral: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface NoticeProps {
  tone?: keyof typeof icons;
  title?: string;
  action?: ReactNode;
  children?: ReactNode;
  className?: string;
}

export function Notice({ tone = 'neutral', title, action, children, className = '' }: NoticeProps): ReactNode {
  const Icon = icons[tone];
  return (
    <div
      role={tone === 'danger' ? 'alert' : 'status'}
      className={`flex gap-2 rounded-lg px-2.5 py-2 ${toneClasses[tone]} ${className}`}
    >
      <Icon className="mt-[3px]" />
      <div className="min-w-0 flex-1 wrap-anywhere">
        {title && <div className="font-medium">{title}</div>}
        <div className="text-ink">{children}</div>
        {action && <div className="mt-2 flex flex-wrap gap-2">{action}</div>}
      </div>
    </div>
  );
}
