import { Languages, X } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { GeneralPanel } from '../features/settings/index.ts';
import { IconButton } from '../ui/controls/button.tsx';
import { Popover } from '../ui/overlays/menu.tsx';
import { isBubble, tellParent } from './frame.ts';
import { t } from './messages.ts';

export function Header({ title, children }: { title: string; children: ReactNode }): ReactNode {
  useEffect(() => {
    document.title = title;
    tellParent('tabloom-ready');
  }, [title]);
  return (
    <header className="flex h-11 shrink-0 items-center gap-0.5 border-b bg-surface pr-1.5 pl-3.5">
      <h1 className="mr-1 min-w-12 flex-1 truncate font-semibold" title={title}>
        {title}
      </h1>
      {children}
      <Popover
        align="end"
        label={t('options')}
        className="p-3"
        trigger={<IconButton icon={Languages} label={t('options')} />}
      >
        {() => <GeneralPanel />}
      </Popover>
      {isBubble && <IconButton icon={X} label={t('close')} onClick={() => tellParent('tabloom-close')} />}
    </header>
  );
}
