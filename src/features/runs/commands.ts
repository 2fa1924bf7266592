import {
  ArrowRightFromLine,
  ArrowRightToLine,
  FastForward,
  History,
  PinOff,
  Play,
  Square,
  TextCursorInput,
} from 'lucide-react';
import { currentProgram, planNodeOf } from '../../workspace/analysis.ts';
import { runOpenFlow } from '../../workspace/runs/launch.ts';
import { pinsStore, unpin } from '../../workspace/runs/pins.ts';
import { runPart } from '../../workspace/runs/rerun.ts';
import { isAnythingRunning, runsStore, stopRuns } from '../../workspace/runs/store.ts';
import { showDrawer, viewStore } from '../../workspace/view.ts';
import type { Command } from '../editor/index.ts';
import { t } from './messages.ts';

export function commands(): Command[] {
  const { fields, startedBy } = currentProgram().main;
  const { selection } = viewStore.getState();
  const [nodeId = ''] = selection;
  const disabled = selection.length !== 1 || !planNodeOf(nodeId)?.active;
  const pinned = [...pinsStore.getState().keys()];
  const running = runsStore.getState().active.length > 0;
  const list: (Omit<Command, 'group'> | false)[] = [
    { id: 'run', label: t('run'), icon: Play, shortcut: 'Mod+Enter', disabled: running, run: () => runOpenFlow() },
    { id: 'stop', label: t('stop'), icon: Square, shortcut: 'Mod+.', disabled: !isAnythingRunning(), run: stopRuns },
    fields.length > 0 &&
      startedBy !== 'chat' && {
        id: 'run-with-inputs',
        label: t('withInputs'),
        icon: TextCursorInput,
        run: () => runOpenFlow(true),
      },
    {
      id: 'run-changed',
      label: t('changed'),
      icon: FastForward,
      shortcut: 'Mod+Shift+Enter',
      run: () => runPart({ kind: 'changed' }),
    },
    {
      id: 'run-up-to',
      label: t('runUpTo'),
      icon: ArrowRightToLine,
      disabled,
      run: () => runPart({ kind: 'upTo', nodeId }),
    },
    {
      id: 'run-from',
      label: t('rerunFrom'),
      icon: ArrowRightFromLine,
      disabled: disabled || !runsStore.getState().shown?.result,
      run: () => runPart({ kind: 'from', nodeId }),
    },
    pinned.length > 0 && { id: 'unpin-all', label: t('unpinAll'), icon: PinOff, run: () => unpin(...pinned) },
    { id: 'run-history', label: t('history'), icon: History, run: () => showDrawer('history') },
  ];
  return list.flatMap((command) => (command ? { ...command, group: t('run') } : []));
}
