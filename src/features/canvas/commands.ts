import {
  BetweenHorizontalStart,
  Cable,
  ClipboardPaste,
  Copy,
  CopyPlus,
  FolderInput,
  Group,
  Maximize,
  Maximize2,
  Minimize2,
  Network,
  Pencil,
  Plus,
  Redo2,
  Scissors,
  Search,
  SlidersHorizontal,
  StickyNote,
  Terminal,
  Trash2,
  Undo2,
  Ungroup,
  Unlink,
  Workflow,
  Wrench,
  ZoomIn,
  ZoomOut,
} from 'lucide-react';
import { isExtractable } from '../../core/flow/edits/cut.ts';
import { isGroup } from '../../core/flow/groups.ts';
import type { Position } from '../../core/flow/types.ts';
import { analysisStore } from '../../workspace/analysis.ts';
import { documentStore, redo, undo } from '../../workspace/document.ts';
import { reveal, select, viewStore } from '../../workspace/view.ts';
import type { Command } from '../editor/index.ts';
import { fitAll, menuPoint, zoomBy, zoomStep } from './camera.ts';
import { gravest } from './cards/status.tsx';
import { addNode, deleteNodes, disconnect } from './edits/actions.ts';
import { copy, duplicate, paste } from './edits/clipboard.ts';
import { tidy } from './edits/tidy.ts';
import { m } from './menu-messages.ts';
import { t } from './messages.ts';
import { edgeChoices, goToChoices, targetChoices } from './palette/choices.ts';
import { openCurlDialog, openNodePicker, openPicker, openToolPicker } from './popups.ts';
import { cardOf, currentScene } from './scene.ts';
import { useCanvas } from './state.ts';

/** Upstream first, each card followed by its chips. */
function selectNeighbour(step: 1 | -1): void {
  const { plan, cards } = currentScene();
  const chipsOf = (id: string): string[] => cards.get(id)?.chips.flatMap((chip) => (chip.linked ? [] : chip.id)) ?? [];
  const order = [
    ...new Set(
      [...plan.order, ...plan.nodes].flatMap(({ node: { id } }) => (cards.has(id) ? [id, ...chipsOf(id)] : [])),
    ),
  ];
  const current = order.indexOf(viewStore.getState().selection.at(-1) ?? '');
  const next = order.at(current < 0 && step < 0 ? -1 : (current + step) % order.length);
  if (!next) return;
  reveal(next);
  requestAnimationFrame(() =>
    document.querySelector<HTMLElement>(`[data-node="${next}"]`)?.focus({ preventScroll: true }),
  );
}

/** At the node's gravest problem, since that is what a new node needs filled in. */
function enterSettings(id: string): void {
  const problems = analysisStore.getState().problems.filter(({ nodeId }) => nodeId === id);
  reveal(id, gravest(problems)?.at ?? ['name']);
}

/** `anchor` and `position` are where a context menu was opened, on the screen and on the canvas. */
export function commands(anchor = menuPoint(), position?: Position): Command[] {
  const { plan, links, cards } = currentScene();
  const { past, future } = documentStore.getState();
  const selected = viewStore.getState().selection.flatMap((id) => plan.byId.get(id) ?? []);
  const ids = selected.map(({ node }) => node.id);
  const only = selected.length === 1 ? selected[0] : undefined;
  const id = only?.node.id ?? '';
  const edge = links.find(({ key }) => key === useCanvas.getState().edge)?.edge;
  const caller = [only, plan.byId.get(cardOf(id)?.id ?? '')].find(
    (planNode) => planNode?.kind?.uses && !isGroup(planNode),
  );
  const frame = only && isGroup(only) ? only : undefined;
  const groups = (): Promise<typeof import('./edits/groups.ts')> => import('./edits/groups.ts');
  const none = selected.length === 0;
  const edgeless = !only || only.incoming.length + only.outgoing.length === 0;
  const inGroup = (group: string, list: Omit<Command, 'group'>[]): Command[] =>
    list.map((command) => ({ ...command, id: `canvas.${command.id}`, group }));
  // prettier-ignore
  return [
    ...inGroup(t('canvas'), [
      { id: 'add', label: t('addNode'), icon: Plus, shortcut: 'N', run: () => openNodePicker(anchor, { position, into: edge }) },
      { id: 'tool', label: t(caller?.kind?.uses === 'body' ? 'chooseBody' : 'addTool'), icon: Wrench, shortcut: 'T', disabled: !caller,
        run: () => caller && openToolPicker(caller.node.id, anchor) },
      { id: 'note', label: m('addNote'), icon: StickyNote, shortcut: 'Shift+N', run: () => addNode('note', { position }) },
      { id: 'curl', label: m('fromCurl'), icon: Terminal, run: () => openCurlDialog({}) },
      { id: 'connect', label: m('connectTo'), icon: Cable, shortcut: 'C', disabled: !cards.has(id) || !!only?.kind?.inert,
        run: () => openPicker(anchor, targetChoices(id)) },
      { id: 'insert', label: m('insertAt'), icon: BetweenHorizontalStart, shortcut: 'I', disabled: edgeless,
        run: () => openPicker(anchor, edgeChoices(id, m('insertAt'), (into) => openNodePicker(anchor, { into }))) },
      { id: 'disconnect', label: m('disconnectFrom'), icon: Unlink, shortcut: 'Shift+C', disabled: edgeless,
        run: () => openPicker(anchor, edgeChoices(id, m('disconnectFrom'), disconnect)) },
      { id: 'group', label: m('group'), icon: Group, shortcut: 'Mod+G', disabled: !selected.some(isExtractable),
        run: async () => (await groups()).groupSelection(ids) },
      { id: 'ungroup', label: m('ungroup'), icon: Ungroup, shortcut: 'Mod+Shift+G', disabled: !frame,
        run: async () => (await groups()).dissolve(id) },
      { id: 'fold', label: m(frame?.node.folded ? 'unfold' : 'fold'), icon: frame?.node.folded ? Maximize2 : Minimize2, shortcut: 'F', disabled: !frame,
        run: async () => (await groups()).toggleFold(id) },
      { id: 'move', label: m('moveToGroup'), icon: FolderInput, shortcut: 'Shift+G', disabled: !ids.some((each) => cards.has(each)) || !plan.nodes.some((other) => isGroup(other) && other !== only),
        run: async () => openPicker(anchor, (await groups()).frameChoices(ids)) },
      { id: 'extract', label: m('extract'), icon: Workflow, shortcut: 'Shift+E', disabled: !selected.some(isExtractable),
        run: async () => (await import('./edits/extract.ts')).extractSelection(ids) },
      { id: 'tidy', label: t('tidy'), icon: Network, shortcut: 'Shift+T', disabled: cards.size === 0, run: tidy },
    ]),
    ...inGroup(m('edit'), [
      { id: 'settings', label: m('editSettings'), icon: SlidersHorizontal, shortcut: 'E', disabled: !only, run: () => enterSettings(id) },
      { id: 'rename', label: m('rename'), icon: Pencil, shortcut: 'F2', disabled: !only, run: () => reveal(id, ['name']) },
      { id: 'undo', label: t('undo'), icon: Undo2, shortcut: 'Mod+Z', disabled: past.length === 0, run: undo },
      { id: 'redo', label: t('redo'), icon: Redo2, shortcut: 'Mod+Shift+Z', otherShortcut: 'Mod+Y', disabled: future.length === 0, run: redo },
      { id: 'cut', label: m('cut'), icon: Scissors, shortcut: 'Mod+X', native: true, disabled: none, run: () => copy(true) },
      { id: 'copy', label: m('copy'), icon: Copy, shortcut: 'Mod+C', native: true, disabled: none, run: () => copy(false) },
      { id: 'paste', label: m('paste'), icon: ClipboardPaste, shortcut: 'Mod+V', native: true, run: () => paste(position) },
      { id: 'duplicate', label: m('duplicate'), icon: CopyPlus, shortcut: 'Mod+D', disabled: none, run: duplicate },
      { id: 'delete', label: m('delete'), icon: Trash2, shortcut: 'Delete', otherShortcut: 'Backspace', removes: true, disabled: none && !edge,
        run: () => (edge ? disconnect(edge) : deleteNodes(ids)) },
      { id: 'all', label: m('selectAll'), shortcut: 'Mod+A', run: () => select([...cards.keys()]) },
      { id: 'none', label: m('deselect'), shortcut: 'Escape', disabled: none && !edge, run: () => select([]) },
      { id: 'next', label: m('next'), shortcut: ']', run: () => selectNeighbour(1) },
      { id: 'previous', label: m('previous'), shortcut: '[', run: () => selectNeighbour(-1) },
    ]),
    ...inGroup(m('view'), [
      { id: 'go', label: m('goTo'), icon: Search, shortcut: 'G', run: () => openPicker(anchor, goToChoices()) },
      { id: 'fit', label: t('fit'), icon: Maximize, shortcut: '1', run: fitAll },
      { id: 'in', label: t('zoomIn'), icon: ZoomIn, shortcut: '=', run: () => zoomBy(zoomStep) },
      { id: 'out', label: t('zoomOut'), icon: ZoomOut, shortcut: '-', run: () => zoomBy(1 / zoomStep) },
    ]),
  ];
}
