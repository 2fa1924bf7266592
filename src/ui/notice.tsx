import { Bot, CircleAlert, CircleCheck, Info, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { toneClasses, type Tone } from './tone.ts';

const icons: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  agent: Bot,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface NoticeProps {
  tone?: Tone;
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
