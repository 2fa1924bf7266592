import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../ui/controls/button.tsx';
import { t } from './messages.ts';

interface DetailsPaneProps {
  title: string;
  icon?: ReactNode;
  onClose?: () => void;
  className?: string;
  children: ReactNode;
}

/** In a low drawer the pane would open below the bottom edge. */
function scrollTo(pane: HTMLElement | null): void {
  pane?.scrollIntoView({ block: 'nearest' });
}

/** The pane under a list that tells all about its chosen row. */
export function DetailsPane({ title, icon, onClose, className = '', children }: DetailsPaneProps): ReactNode {
  return (
    <div
      ref={scrollTo}
      role="group"
      aria-label={t('details', { name: title })}
      className={`flex min-h-0 flex-col border-t ${className}`}
    >
      <div className="flex h-9 shrink-0 items-center gap-1.5 pr-1.5 pl-3">
        {icon}
        <span className="flex-1 truncate font-medium">{title}</span>
        {onClose && <IconButton size="sm" icon={X} label={t('closeDetails')} onClick={onClose} />}
      </div>
      <div className="flex flex-col gap-2 overflow-y-auto px-3 pb-3 *:shrink-0">{children}</div>
    </div>
  );
}
