import {
  ArrowRightFromLine,
  ArrowRightToLine,
  FastForward,
  History,
  PinOff,
  Play,
  Square,
  StepForward,
  TextCursorInput,
} from 'lucide-react';
import { currentProgram, planNodeOf } from '../../workspace/analysis.ts';
import { pinsStore, unpin } from '../../workspace/runs/pins.ts';
import { isAnythingRunning, runsStore } from '../../workspace/runs/store.ts';
import { showDrawer, viewStore } from '../../workspace/view.ts';
import type { Command } from '../editor/command.ts';
import { rerunFrom, runChanged, runFlowNow, runNode, runUpTo, stopRuns } from './actions.ts';
import { t } from './messages.ts';

export function commands(): Command[] {
  const { fields, startedBy } = currentProgram().main;
  const { selection } = viewStore.getState();
  const [id = ''] = selection;
  const disabled = selection.length !== 1 || !planNodeOf(id)?.active;
  const pinned = [...pinsStore.getState().keys()];
  const running = runsStore.getState().active.length > 0;
  const list: (Omit<Command, 'group'> | false)[] = [
    { id: 'run', label: t('run'), icon: Play, shortcut: 'Mod+Enter', disabled: running, run: () => runFlowNow() },
    { id: 'stop', label: t('stop'), icon: Square, shortcut: 'Mod+.', disabled: !isAnythingRunning(), run: stopRuns },
    fields.length > 0 &&
      startedBy !== 'chat' && {
        id: 'run-with-inputs',
        label: t('withInputs'),
        icon: TextCursorInput,
        run: () => runFlowNow(true),
      },
    { id: 'run-changed', label: t('changed'), icon: FastForward, shortcut: 'Mod+Shift+Enter', run: runChanged },
    { id: 'run-node', label: t('runNode'), icon: StepForward, disabled, run: () => runNode(id) },
    { id: 'run-up-to', label: t('runUpTo'), icon: ArrowRightToLine, disabled, run: () => runUpTo(id) },
    { id: 'run-from', label: t('rerunFrom'), icon: ArrowRightFromLine, disabled, run: () => rerunFrom(id) },
    pinned.length > 0 && { id: 'unpin-all', label: t('unpinAll'), icon: PinOff, run: () => unpin(...pinned) },
    { id: 'run-history', label: t('history'), icon: History, run: () => showDrawer('history') },
  ];
  return list.flatMap((command) => (command ? { ...command, group: t('run') } : []));
}
