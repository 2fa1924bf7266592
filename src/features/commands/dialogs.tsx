import { useState, type ReactNode } from 'react';
import { views } from '../../nodes/views.ts';
import { Kbd } from '../../ui/kbd.tsx';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import { Picker } from '../../ui/overlays/picker.tsx';
import { currentFlow } from '../../workspace/document.ts';
import { attempt } from '../../workspace/notices.ts';
import { reveal } from '../../workspace/view.ts';
import type { Command } from '../editor/index.ts';
import { t } from './messages.ts';

interface Props {
  allCommands: () => Command[];
  onClose: () => void;
}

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

export function CommandPalette({ allCommands, onClose }: Props): ReactNode {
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

export function ShortcutSheet({ allCommands, onClose }: Props): ReactNode {
  const commands = allCommands().filter(({ shortcut }) => shortcut);
  return (
    <Dialog title={t('shortcuts')} size="lg" onClose={onClose}>
      <p className="text-muted">{t('shortcutsHint')}</p>
      <div className="columns-2 gap-10">
        {[...new Set(commands.map(({ group }) => group))].map((name) => (
          <section key={name} className="mb-4 break-inside-avoid">
            <h3 className="mb-1 text-sm font-medium text-faint">{name}</h3>
            <dl>
              {commands
                .filter(({ group }) => group === name)
                .map(({ id, label, shortcut }) => (
                  <div key={id} className="flex h-6.5 items-center justify-between gap-4">
                    <dt className="truncate">{label}</dt>
                    <dd className="flex">
                      <Kbd keys={shortcut!} />
                    </dd>
                  </div>
                ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
