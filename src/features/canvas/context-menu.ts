import { Plus, Trash2, Unlink } from 'lucide-react';
import type { Position } from '../../core/flow/types.ts';
import { ContextMenu, type MenuItem } from '../../ui/overlays/menu.tsx';
import { planNodeOf } from '../../workspace/analysis.ts';
import { attempt } from '../../workspace/notices.ts';
import { viewStore } from '../../workspace/view.ts';
import { openOverlay } from '../editor/index.ts';
import { nodeRunItems } from '../runs/index.ts';
import { commands } from './commands.ts';
import { disconnect, removeUse } from './edits/actions.ts';
import { m } from './menu-messages.ts';
import { openNodePicker } from './popups.ts';
import type { Target } from './target.ts';

function itemsFor({ id, callerId, edge }: Target, anchor: Position, position: Position): MenuItem[] {
  const all = commands(anchor, id ? undefined : position);
  const offer = (...names: string[]): MenuItem[] =>
    names.map((name) => {
      const { label, icon, shortcut, disabled, run } = all.find((command) => command.id === `canvas.${name}`)!;
      return !disabled && { label, icon, shortcut, danger: name === 'delete', onSelect: () => attempt(run) };
    });
  if (edge) {
    return [
      { label: m('insert'), icon: Plus, onSelect: () => openNodePicker(anchor, { into: edge }) },
      { label: m('disconnect'), icon: Trash2, danger: true, onSelect: () => disconnect(edge) },
    ];
  }
  if (!id) return [...offer('add', 'note', 'paste'), 'separator', ...offer('all', 'tidy', 'fit')];
  const alone = viewStore.getState().selection.length === 1;
  const caller = planNodeOf(callerId ?? '')?.node;
  return [
    ...(alone ? nodeRunItems(id) : []),
    'separator',
    ...(alone
      ? offer('tool', 'connect', 'fold', 'ungroup', 'group', 'move', 'extract')
      : offer('group', 'move', 'extract', 'tidy')),
    'separator',
    ...offer('rename', 'cut', 'copy', 'duplicate'),
    'separator',
    caller && { label: m('removeFrom', { name: caller.name }), icon: Unlink, onSelect: () => removeUse(caller.id, id) },
    ...offer('delete'),
  ];
}

export async function showMenu(target: Target, anchor: Position, position: Position): Promise<void> {
  await openOverlay(async () => ContextMenu, { anchor, items: itemsFor(target, anchor, position) });
}
