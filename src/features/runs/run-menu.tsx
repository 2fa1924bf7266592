import type { ReactNode } from 'react';
import { ContextMenu } from '../../ui/overlays/menu.tsx';
import { attempt } from '../../workspace/notices.ts';
import { commands } from './commands.ts';

export function RunMenu({ anchor, onClose }: { anchor: Element; onClose: () => void }): ReactNode {
  const items = commands()
    .filter(({ id }) => id !== 'run' && id !== 'stop')
    .map(({ label, icon, shortcut, disabled, run }) => ({
      label,
      icon,
      shortcut,
      disabled,
      onSelect: () => attempt(run),
    }));
  return <ContextMenu anchor={anchor} align="end" items={items} onClose={onClose} />;
}
