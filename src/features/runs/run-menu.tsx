import type { ReactNode } from 'react';
import { ContextMenu } from '../../ui/overlays/menu.tsx';
import { attempt } from '../../workspace/notices.ts';
import { commands } from './commands.ts';
import { t } from './messages.ts';
import { describePart } from './repeats.ts';

/** The button itself has the first two, and a node's menu the others. */
const offeredElsewhere = ['run', 'stop', 'run-up-to', 'run-from'];

export function RunMenu({ anchor, onClose }: { anchor: Element; onClose: () => void }): ReactNode {
  const hints: Record<string, string | undefined> = {
    'run-with-inputs': t('sendsAll'),
    'run-changed': describePart({ kind: 'changed' }),
  };
  const items = commands()
    .filter(({ id }) => !offeredElsewhere.includes(id))
    .map(({ id, run, ...item }) => ({ ...item, hint: hints[id], onSelect: () => attempt(run) }));
  return <ContextMenu anchor={anchor} align="end" items={items} onClose={onClose} />;
}
