import { useState, type ReactNode } from 'react';
import { views } from '../../nodes/views.ts';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import { Picker } from '../../ui/overlays/picker.tsx';
import { currentFlow } from '../../workspace/document.ts';
import { attempt } from '../../workspace/notices.ts';
import { reveal } from '../../workspace/view.ts';
import type { Command } from '../editor/index.ts';
import { t } from './messages.ts';

function entries(commands: Command[]): Command[] {
  const nodes = currentFlow().nodes.map(({ id, name, kind, tool }) => ({
    id: `node-${id}`,
    label: name,
    description: tool?.name,
    group: t('goTo'),
    icon: views.get(kind)?.icon,
    run: () => reveal(id),
  }));
  return [...commands.filter(({ id, disabled }) => !disabled && id !== 'palette'), ...nodes];
}

export function CommandPalette({
  allCommands,
  onClose,
}: {
  allCommands: () => Command[];
  onClose: () => void;
}): ReactNode {
  const [items] = useState(() => entries(allCommands()));
  function pick(command: Command): void {
    onClose();
    // Once the dialog has closed and given the focus back, so that the command can move it.
    setTimeout(() => attempt(command.run));
  }
  return (
    <Dialog bare title={t('palette')} onClose={onClose}>
      <Picker items={items} onPick={pick} placeholder={t('search')} />
    </Dialog>
  );
}
