import type { ReactNode } from 'react';
import { Kbd } from '../../ui/kbd.tsx';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import type { Command } from '../editor/index.ts';
import { t } from './messages.ts';

export function ShortcutSheet({
  allCommands,
  onClose,
}: {
  allCommands: () => Command[];
  onClose: () => void;
}): ReactNode {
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
